import { defineConfig } from 'vite';

export default defineConfig({
  // Relative addresses, so that the folder works at any path of any host.
  base: './',
  build: { chunkSizeWarningLimit: 1000 },
  server: { fs: { allow: ['..', '../../../crates/surefoot-scene/src'] } },
});
