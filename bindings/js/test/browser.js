// Drives headless Chromium. CHROMIUM names the browser, if it is not `chromium` on the PATH.

import { execFileSync } from 'node:child_process';

import { chromium } from 'playwright-core';
import { afterAll, expect, onTestFinished } from 'vitest';

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim(),
  args: ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'],
});
afterAll(() => browser.close());

/** A page that lasts for one test, which fails if the page throws or asks for anything from another origin. */
export async function openPage(url, { before, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 700, height: 520 }, ...options });
  context.setDefaultTimeout(120_000);
  const [page, faults] = [await context.newPage(), []];
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on('request', (request) => {
    const asked = new URL(request.url());
    if (asked.protocol !== 'data:' && asked.protocol !== 'blob:' && asked.origin !== new URL(url).origin) {
      faults.push(`it asked for ${asked}`);
    }
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  if (before) await page.addInitScript(before);
  await page.goto(url);
  return page;
}

/** Waits for an element's text. Software rendering is slow, so no test waits for a time. */
export function untilText(page, selector, pattern) {
  return expect.poll(() => page.textContent(selector)).toMatch(pattern);
}
