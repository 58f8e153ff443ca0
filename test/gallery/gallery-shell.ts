// The page around the samples: its controls, its address, and what it does when something is missing.
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { difference, drawFrames, holdFrames, look } from './frames.js';
import { focusOf, PHONE, type Site, type Visit } from './site.js';

function removeGpus() {
  delete (Navigator.prototype as any).gpu;
  const prototype = HTMLCanvasElement.prototype as any;
  const { getContext } = prototype;
  prototype.getContext = function (kind: string, options: unknown) {
    return kind.startsWith('webgl') ? null : getContext.call(this, kind, options);
  };
}

export function shellTests(site: () => Site) {
  let visit: Visit;
  let page: Page;
  const link = (title: string) => page.locator(`nav :text-is("${title}")`);
  const picture = async () => {
    await drawFrames(page, 1);
    await page.evaluate('scrollTo(0, 0)');
    return look(page);
  };

  beforeAll(async () => {
    const options = { ...PHONE, reducedMotion: 'reduce' } as const;
    ({ page } = visit = await site().visit('?Sample=GALAXIES&scale=0.015&skip=<b>', options, holdFrames, removeGpus));
  });
  afterAll(() => page.close());

  test('takes an address in any letter case, and names a wrong parameter beside a working sample', async () => {
    await drawFrames(page, 1);
    expect(await page.textContent('#caption')).toBe('246 bodies');
    expect(await page.textContent('#notice')).toContain('skip must be a number from 0 to 30, not "<b>"');
  });

  test('starts paused for reduced motion, turns by keys while paused, and resumes', async () => {
    const still = await picture();
    expect(difference(still, await picture())).toBe(0);
    expect(await page.textContent('#frame-time')).toBe('Paused');
    expect(await page.isVisible('#hint')).toBe(true);
    await page.press('#stage', 'ArrowLeft');
    const turned = await picture();
    expect(difference(still, turned)).toBeGreaterThan(0.05);
    await page.click('#pause:text-is("Play")');
    expect(difference(turned, await picture())).toBeGreaterThan(0.01);
    await page.click('#pause:text-is("Pause")');
  });

  test('keeps the focus on what was chosen, and adds one history entry for each change', async () => {
    const entries = await page.evaluate<number>('history.length');
    for (const [control, focus] of [
      [link('Flow field'), 'Flow field'],
      [page.locator('#backends :text-is("CPU")'), 'CPU'],
    ] as const) {
      await control.press('Enter');
      await drawFrames(page, 0);
      await page.keyboard.press('Enter');
      expect(await focusOf(page)).toBe(focus);
    }
    await page.press('#size', 'ArrowUp');
    await drawFrames(page, 0);
    expect([await page.textContent('#caption'), await focusOf(page)]).toEqual(['5,000 particles', 'size']);
    expect(await page.evaluate('history.length')).toBe(entries + 3);
    await page.goBack();
    await expect.poll(() => page.textContent('#caption'), { timeout: 30_000 }).toBe('7,500 particles');
    expect(await page.inputValue('#size')).toBe('0.015');
  });

  test('shows an error in the stage, in sight and without a jump, and names the backends that work', async () => {
    await page.$eval('#backends', (tabs) => tabs.scrollIntoView({ block: 'end' }));
    await page.evaluate('scrollBy(0, 250)');
    const scrolled = await page.evaluate('scrollY');
    await page.click('#backends :text-is("WebGPU")');
    await page.waitForSelector('#stage .remedy');
    expect(await page.textContent('#stage')).toMatch(/cannot run on WebGPU.*navigator\.gpu is missing.*works on CPU$/);
    expect(await page.evaluate('scrollY')).toBe(scrolled);
    expect((await page.locator('#failure').boundingBox())!.y).toBeGreaterThanOrEqual(0);
    await page.click('.remedy button');
    await drawFrames(page, 0);
    expect([await page.textContent('#backend'), await focusOf(page)]).toEqual(['CPU', 'CPU']);
  });

  test('says that three.js needs WebGL', async () => {
    await link('three.js').click();
    await page.waitForSelector('#stage :text("No other backend")');
    expect(await page.textContent('#stage')).toContain('this browser has no WebGL');
    expect(visit.problems).toEqual([]);
  });

  test('a slow or failed download blocks no other sample, and leaves no code of the last one', async () => {
    const code = () => page.locator('.cm-content').allTextContents();
    await page.route('**/cloth/scene.ts*', () => {});
    await page.route('**/boids/scene.ts*', (route) => route.abort());
    await link('Cloth').click();
    expect(await code()).toEqual(['Loading…', '']);
    await link('Boids').click();
    await page.waitForSelector('#stage :text("Boids could not be downloaded")');
    expect(await code()).toEqual([expect.stringContaining('could not be downloaded'), '']);
    await link('N-body').click();
    await drawFrames(page, 1);
    expect(await page.textContent('#caption')).toBe('246 bodies');
  });
}
