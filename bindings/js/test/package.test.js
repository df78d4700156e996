// What `npm pack` makes, installed in an empty folder, running the examples of the manual.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

import { build, createServer, preview } from 'vite';
import { expect, onTestFinished, test } from 'vitest';

import { openPage, untilText } from './browser.js';
import { floorGlb } from './glb.js';
import { inPackage, inRepository, scratch } from './support.js';

const root = scratch();
const run = (command, ...words) => execFileSync(command, words, { cwd: root, encoding: 'utf8' });
const write = (name, content) => writeFileSync(join(root, name), content);

const [packed] = JSON.parse(run('npm', 'pack', '--json', '--ignore-scripts', inPackage('')));
write('package.json', '{ "type": "module" }');
run('npm', 'install', '--offline', '--no-audit', `./${packed.filename}`);

const manual = readFileSync(inRepository('docs/web.md'), 'utf8');
const examples = [...manual.matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);
const [inBrowser, inNode] = [true, false].map((wanted) =>
  examples.filter((code) => code.includes("'three") === wanted),
);

test('it holds its readme, its licences and both builds, and no sources', () => {
  const others = packed.files.map(({ path }) => path).filter((path) => !/^dist\/.*\.(js|d\.ts)$/.test(path));
  const builds = ['dist/surefoot-net.wasm', 'dist/surefoot.wasm'];
  expect(others.sort()).toEqual(['LICENSE-APACHE', 'LICENSE-MIT', 'README.md', ...builds, 'package.json']);
});

test('the examples for Node print what their comments say', () => {
  expect(inNode.length).toBeGreaterThan(0);
  for (const code of inNode) {
    write('example.js', code);
    const promised = [...code.matchAll(/console\.log.*\/\/ (.*)/g)].map(([, line]) => `${line}\n`);
    expect(run(process.execPath, 'example.js')).toBe(promised.join(''));
  }
});

test('networking says so if the smaller build was loaded first', () => {
  write(
    'late.js',
    "await (await import('surefoot')).init();\nawait (await import('surefoot/net')).init().catch(console.log);",
  );
  expect(run(process.execPath, 'late.js')).toContain("call the `init` of 'surefoot/net' first");
});

test('its types pass the examples, and catch a misspelt setting', () => {
  inNode.forEach((code, at) => write(`example-${at}.ts`, code));
  write('wrong.ts', "import { makeConfig } from 'surefoot';\n// @ts-expect-error\nmakeConfig({ walk: { sped: 1 } });");
  write('tsconfig.json', '{ "compilerOptions": { "strict": true, "module": "NodeNext", "noEmit": true } }');
  expect(run(process.execPath, inPackage('node_modules/typescript/bin/tsc'))).toBe('');
});

test('the glTF example walks in a Vite project, in development and when built', async () => {
  symlinkSync(inPackage('node_modules/three'), join(root, 'node_modules/three'));
  mkdirSync(join(root, 'public'));
  write('public/level.glb', floorGlb());
  const report = 'setInterval(() => (document.title = `${hero.mode} ${hero.position.z < -1}`), 50);';
  write('main.js', inBrowser[0] + report);
  write('index.html', '<title></title><script type="module" src="main.js"></script>');
  const local = { host: '127.0.0.1', port: 0 };
  const project = { root, logLevel: 'error', server: local, preview: local };
  await build(project);
  for (const site of [await (await createServer(project)).listen(), await preview(project)]) {
    onTestFinished(() => site.close());
    const page = await openPage(site.resolvedUrls.local[0], { viewport: { width: 160, height: 120 } });
    await untilText(page, 'title', 'walking false');
    await page.keyboard.down('KeyW');
    await untilText(page, 'title', 'true');
    await page.close();
  }
});

test('two browsers play together on the example server', async () => {
  const server = spawn(process.execPath, [inPackage('examples/multiplayer/main.js'), '--port', '0']);
  onTestFinished(() => server.kill());
  const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(await once(server.stdout, 'data'));
  const small = { viewport: { width: 200, height: 150 } };
  const [one, other] = [await openPage(url, small), await openPage(url, small)];
  await untilText(one, 'output', /playing: z 4, others 1/);
  await one.keyboard.down('KeyS');
  await untilText(one, 'output', /playing: z (-|[5-9]|\d\d)/);
  await one.close();
  await untilText(other, 'output', /playing: z 4, others 0/);
});
