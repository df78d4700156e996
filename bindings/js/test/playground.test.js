// Plays the built page with real keys and touches. SCREENSHOTS names a folder to leave pictures in.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { settings } from 'surefoot';
import { build, preview } from 'vite';
import { afterAll, expect, test } from 'vitest';

import { readConfig } from '../playground/src/config-file.ts';
import { openPage, untilText } from './browser.js';
import { floorGlb, travelling } from './glb.js';
import { inPackage, scratch } from './support.js';

// It is served below a path, as a host of many sites would.
const project = { root: inPackage('playground'), logLevel: 'error', build: { outDir: scratch() } };
await build(project);
const site = await preview({ ...project, base: '/games/surefoot/', preview: { host: '127.0.0.1', port: 0 } });
afterAll(() => site.close());
const [address] = site.resolvedUrls.local;

async function play(options, url = `${address}?plain`) {
  const page = await openPage(url, options);
  await page.waitForSelector('body.playing');
  return page;
}

/** Presses a control without waiting for several slow frames to show that it is still. */
const press = (page, selector) => page.click(selector, { force: true });
const tab = (page, name) => press(page, `[aria-controls=${name}]`);
const number = async (page, selector) => parseFloat(await page.textContent(selector));
const feet = async (page) => (await page.textContent('#place')).split(',').map(Number);
const along = (page, axis) => expect.poll(async () => (await feet(page))['xyz'.indexOf(axis)]);
const give = (page, name, bytes) => page.setInputFiles('#file', { name, mimeType: '', buffer: Buffer.from(bytes) });

async function picture(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}

async function setSetting(page, key, text) {
  await page.fill('#search', key);
  const box = page.locator(`#all-settings [data-key="${key}"] input`).first();
  await box.fill(text);
  await box.press('Enter');
}

test('the first screen says how to play, and keys walk, fly, turn and restart', async () => {
  const page = await play({ viewport: { width: 480, height: 360 } }, address);
  expect(await page.innerText('#help')).toMatch(/move[^]*jump/);
  expect(await feet(page)).toEqual([0, 0, 14]);
  await picture(page, 'first-screen');
  await page.keyboard.press('KeyF');
  await untilText(page, '#mode', 'flying');
  await page.keyboard.down('Space');
  await along(page, 'y').toBeGreaterThan(3);
  await page.keyboard.up('Space');
  await page.keyboard.press('KeyR');
  await untilText(page, '#base', 'on ground');
  await page.keyboard.down('KeyW');
  await along(page, 'z').toBeLessThan(11);
  expect((await feet(page))[0]).toBeCloseTo(0);
  await page.keyboard.down('ArrowLeft');
  await along(page, 'x').toBeLessThan(-0.1);
});

test('each rule of riding keeps the player on the ring, and its lack does not', async () => {
  const page = await play();
  await tab(page, 'ride');
  await press(page, '#try-carry');
  await untilText(page, '#base', 'on turntable');
  const [x, , z] = await feet(page);
  await expect.poll(() => feet(page).then((now) => Math.hypot(now[0] - x, now[2] - z))).toBeGreaterThan(1.5);
  expect(await number(page, '#drift')).toBeLessThan(0.1);
  await press(page, '#rule-carry');
  await expect.poll(() => number(page, '#drift')).toBeGreaterThan(1);
  await picture(page, 'riding');

  for (const control of ['#rule-carry', '#rule-find']) await press(page, control);
  await untilText(page, '#base', 'no base');
  await press(page, '#rule-find');
  await press(page, '#rule-inherit');
  await press(page, '#try-inherit');
  await untilText(page, '#base', 'on shuttle');
  const jump = () => page.keyboard.press('Space').then(() => number(page, '#drift'));
  await expect.poll(jump).toBeGreaterThan(1);
});

test('a slide down the hill is measured and plotted', async () => {
  const page = await play();
  await tab(page, 'slide');
  await page.keyboard.down('KeyW');
  // On a machine that stalls, a run may end before the slide is pressed, so it is tried until it works.
  async function attempt() {
    await page.keyboard.up('KeyC');
    await press(page, '#try-slide');
    await page.waitForTimeout(700);
    await page.keyboard.down('KeyC');
    await page.waitForTimeout(1000);
    return page.textContent('#last-slide');
  }
  await expect.poll(attempt).toMatch(/top 1\d\.\d m\/s/);
  const orange = () =>
    page.$eval('#plot', (plot) => {
      const { data } = plot.getContext('2d').getImageData(0, plot.height - 2, plot.width, 1);
      return data.some((red, at) => at % 4 === 0 && red === 0xff && data[at + 2] === 0x3c);
    });
  await expect.poll(orange).toBe(true);
  await picture(page, 'slide');
});

test('settings are live, refuse bad values, and are saved as a file and as a link', async () => {
  const page = await play();
  await tab(page, 'settings');
  expect(await page.locator('#all-settings .setting').count()).toBe(settings().length);
  await press(page, '#presets >> text=quake');
  await setSetting(page, 'radius', '-1');
  await untilText(page, '#notice.error', '`radius`');
  await setSetting(page, 'walk.speed', '0.7');
  await picture(page, 'settings');
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, '#save')]);
  const saved = readFileSync(await download.path(), 'utf8');
  expect(readConfig(saved)).toMatchObject({ walk: { speed: 0.7, model: 'quake' }, dash: { enabled: true } });

  await press(page, '#share');
  await untilText(page, '#notice', 'The link is');
  await page.reload();
  await page.waitForSelector('body.playing');
  expect(await page.inputValue('[data-key="walk.speed"] [type=number]')).toBe('0.7');
  await give(page, 'mine.toml', '\ufeffformat = 1\r\nshape = "box"\r\nwalk.speed = 0.4\r\n');
  await untilText(page, '#notice', 'Loaded the settings in mine.toml');
  expect(await page.isChecked('#outline')).toBe(true);
  await page.keyboard.down('KeyW');
  await untilText(page, '#speed', '0.4');
  await page.goto(`${address}?plain#config=gravity`);
  await untilText(page, '#notice.error', "The link's settings were not used");
});

test('a server in the page corrects a shove, and is waited for without prediction', async () => {
  const page = await play();
  await tab(page, 'lag');
  await press(page, '#online');
  await expect.poll(() => number(page, '#measured')).toBeGreaterThan(190);
  const before = await number(page, '#corrections');
  await press(page, '#shove');
  await along(page, 'x').toBeGreaterThan(1);
  expect(await number(page, '#corrections')).toBeGreaterThan(before);
  await page.fill('#round-trip', '600');
  await press(page, '#predict');
  await expect.poll(() => number(page, '#measured')).toBeGreaterThan(550);
  await page.keyboard.press('KeyF');
  await untilText(page, '#mode', 'flying');
  await page.keyboard.down('Space');
  await along(page, 'y').toBeGreaterThan(2);
  await page.keyboard.up('Space');
  await picture(page, 'lag');
  await press(page, '#online');
  await untilText(page, '#corrections', '–');
  expect(await page.textContent('#mode')).toBe('flying');
});

test("a player's own level opens, and a bad one is explained", async () => {
  const page = await play();
  const markup = '<img src=x onerror=alert(1)>';
  const bad = [
    ['level.fbx', 'x', 'not a .glb'],
    ['empty.glb', '', 'it is empty'],
    [`${markup}.glb`, 'hello', `${markup}.glb: it does not start as a glTF`],
    ['half.glb', floorGlb().subarray(0, 200), 'cut short'],
    ['pointer.glb', 'version https://git-lfs.github.com/spec/v1', 'Git LFS'],
    ['split.glb', floorGlb((file) => (file.buffers[0].uri = 'level.bin')), 'needs another file, level.bin'],
    ['cycle.glb', floorGlb((file) => (file.nodes[0].children = [0])), 'its own ancestor'],
    [
      'huge.glb',
      floorGlb((file) => (file.accessors[0] = { componentType: 5126, type: 'VEC3', count: 1e9 })),
      'more than',
    ],
    ['words.obj', 'Dear reader', 'no triangles'],
    ['index.obj', 'v 0 0 0\nf 1 2 3', 'NaN'],
    ['wall.obj', 'v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3', 'no flat floor'],
  ];
  for (const [name, bytes, message] of bad) {
    await give(page, name, bytes);
    await untilText(page, '#notice.error', message);
  }
  expect(await page.textContent('#base')).toBe('on ground');

  const obj = '\ufeffo slab\r\nv -9 5 -9\r\nv -9 5 9\r\nv 9 5 9\r\nv 9 5 -9\r\nf 1 2 3 4\r\nl 1 3\r\n';
  await give(page, 'SLAB.OBJ', Buffer.from(obj, 'utf16le'));
  await untilText(page, '#base', 'on slab');
  await along(page, 'y').toBeCloseTo(5);

  const glb = floorGlb((file) => {
    file.nodes[0].name = markup;
    travelling(file);
  });
  const dropped = (bytes) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], 'raft.glb'));
    document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
  };
  await page.evaluate(dropped, [...glb]);
  await untilText(page, '#base', `on ${markup}`);
  await along(page, 'x').toBeGreaterThan(1);
  expect(await page.locator('img[src=x]').count()).toBe(0);

  await tab(page, 'lag');
  await press(page, '#online');
  await untilText(page, '#measured', 'ms');
  await along(page, 'x').toBeGreaterThan((await feet(page))[0] + 1);
  await tab(page, 'level');
  await press(page, '#course');
  await untilText(page, '#base', 'on ground');
});

test('a phone fits it all, and plays by touch and by gamepad', async () => {
  const viewport = { width: 360, height: 640 };
  const page = await play({ viewport, hasTouch: true, isMobile: true });
  await picture(page, 'phone');
  for (const name of ['tour', 'ride', 'slide', 'lag', 'level', 'settings']) {
    await page.tap(`[aria-controls=${name}]`, { force: true });
    expect(await page.$eval(`#${name}`, (panel) => !panel.hidden && panel.scrollWidth <= panel.clientWidth)).toBe(true);
  }
  await picture(page, 'phone-panel');
  for (const part of ['header', 'nav', '#settings', '#help', '#stick', '#buttons']) {
    const { x, y, width, height } = await page.locator(part).boundingBox();
    expect(Math.min(x, y, viewport.width - x - width, viewport.height - y - height), part).toBeGreaterThanOrEqual(0);
  }
  await page.tap('[data-button=fly]', { force: true });
  await untilText(page, '#mode', 'flying');
  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => screen.send('Input.dispatchTouchEvent', { type, touchPoints });
  await touch('touchStart', { x: 80, y: 560 });
  await touch('touchMove', { x: 80, y: 520 });
  await along(page, 'z').toBeLessThan(12);
  await touch('touchEnd');
  await untilText(page, '#speed', /^0\.0$/);

  // Chromium cannot be given a gamepad from outside.
  await page.evaluate(() => {
    navigator.getGamepads = () => [null, { mapping: 'standard', axes: [-1, 0, 0.05, 0], buttons: [{ pressed: true }] }];
  });
  await along(page, 'x').toBeLessThan(-1);
  await along(page, 'y').toBeGreaterThan(1);
  // An open panel hides the help on a phone.
  await page.$eval('[aria-controls=settings]', (tab) => tab.click());
  await expect.poll(() => page.innerText('#help')).toContain('Sticks');
});

test.each([
  ['WebAssembly', () => delete window.WebAssembly],
  ['WebGL', () => (HTMLCanvasElement.prototype.getContext = () => null)],
])('it says so when %s is missing', async (name, before) => {
  await untilText(await openPage(address, { before }), '#notice.error', `needs ${name}`);
});
