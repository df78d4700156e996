// Checks that the browser can play, and only then downloads the game.

import { reportError } from './notice.js';

async function start(): Promise<void> {
  if (typeof WebAssembly !== 'object') {
    throw new Error('The playground needs WebAssembly, which this browser lacks or has switched off.');
  }
  if (!document.createElement('canvas').getContext('webgl2')) {
    throw new Error('The playground needs WebGL 2, which this browser lacks or has switched off.');
  }
  const { play } = await import('./play.js');
  await play();
}

start().catch(reportError);
