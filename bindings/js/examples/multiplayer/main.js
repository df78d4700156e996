// Serves the page and runs the game: node main.js [--host ADDRESS] [--port NUMBER]

import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

import { build, preview } from 'vite';

import { host } from './server.js';

const { values } = parseArgs({
  options: { host: { type: 'string', default: '127.0.0.1' }, port: { type: 'string', default: '8080' } },
});
const root = fileURLToPath(new URL('.', import.meta.url));
await build({ root, logLevel: 'error' });
const site = await preview({ root, preview: { host: values.host, port: Number(values.port) } });
await host(site.httpServer);
const [url] = [...(site.resolvedUrls?.local ?? []), ...(site.resolvedUrls?.network ?? [])];
console.log(`Open ${url} in two windows.`);
