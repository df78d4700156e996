import { defineConfig } from 'vitest/config';

/** Tests that load the WebAssembly of one entry point. */
function project(entry, include) {
  return { extends: true, test: { name: entry, env: { ENTRY: entry }, include } };
}

// The limits only stop a hang: a test may have to compile the command line, or draw in software.
export default defineConfig({
  test: {
    testTimeout: 600_000,
    hookTimeout: 600_000,
    fileParallelism: false,
    expect: { poll: { timeout: 120_000, interval: 100 } },
    server: { deps: { external: [/\/dist\//] } },
    projects: [
      project('surefoot', ['test/{character,three,native}.test.js']),
      project('surefoot/net', ['test/!(character|three).test.js']),
    ],
  },
});
