import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { SAMPLES } from '../../samples/gallery/samples.js';
import { coverage, difference, drawFrames, holdFrames, look } from './frames.js';
import { overflowOf, PHONE, type Site, type Visit } from './site.js';

const BACKENDS = ['CPU', 'WebGPU', 'WebGL2'];
/** Reduced motion keeps the camera still, so that only a simulation can change a picture. */
const STILL = { ...PHONE, reducedMotion: 'reduce' } as const;

/** Does something that ends the running sample, and goes back to the stage. */
async function switchBy(page: Page, action: () => Promise<unknown>) {
  await action();
  await page.evaluate('scrollTo(0, 0)');
}

const chooseBackend = (page: Page, name: string) => switchBy(page, () => page.click(`#backends :text-is("${name}")`));
const chooseSample = (page: Page, title: string) => switchBy(page, () => page.click(`nav :text-is("${title}")`));

async function expectLivePicture(page: Page, backend: string, frames = 4) {
  await drawFrames(page, 2);
  const first = await look(page);
  await drawFrames(page, frames);
  const second = await look(page);
  expect(await page.textContent('#backend')).toBe(backend);
  expect(coverage(second)).toBeGreaterThan(0.02);
  expect(difference(second, first)).toBeGreaterThan(0.01);
  return second;
}

export function galleryTests(site: () => Site) {
  let visit: Visit;
  let page: Page;
  const open = async (query: string, ...prepare: (() => void)[]) => {
    await visit?.page.close();
    ({ page } = visit = await site().visit(`?${query}`, STILL, holdFrames, ...prepare));
    await drawFrames(page, 0);
    await page.click('#pause:text-is("Play")');
  };
  afterEach(() => expect(visit.problems.splice(0)).toEqual([]));
  afterAll(() => page.close());

  describe('each sample', () => {
    beforeAll(async () => {
      await open('sample=cloth&backend=cpu&scale=0.015');
    });

    describe.each(Object.entries(SAMPLES))('%s', (name, { title, sources }) => {
      let onCpu: number[];
      // These two start from rest.
      const framesToMove = ['cloth', 'waves'].includes(name) ? 14 : 4;

      test.each(BACKENDS)('moves on %s, and looks as it does on the CPU', async (backend) => {
        await chooseBackend(page, backend);
        if (backend === 'CPU') await chooseSample(page, title);
        await page.evaluate('readbacks = 0');
        const picture = await expectLivePicture(page, backend, framesToMove);
        if (backend === 'CPU') onCpu = picture;
        expect(difference(onCpu, picture)).toBeLessThan(0.1);
        expect(await page.textContent('#frame-time')).toBe('250.0 ms');
        // The filters read their histogram, and culling its timings.
        if (!['filters', 'culling'].includes(name)) expect(await page.evaluate('readbacks')).toBe(0);
        if (name === 'culling')
          expect(await page.textContent('.graph')).toMatch(/flagVisible\d+\.\d{3}.*writeDrawArguments/);
      });

      test('follows its first slider', async () => {
        await chooseBackend(page, 'CPU');
        const setting = page.locator('#controls [type=range]').first();
        const usual = await setting.inputValue();
        await setting.fill((await setting.getAttribute('max'))!);
        await drawFrames(page, 2 + framesToMove);
        await page.evaluate('scrollTo(0, 0)');
        expect(difference(onCpu, await look(page))).toBeGreaterThan(0.001);
        await setting.fill(usual);
      });

      test("shows each kernel's source beside its shaders, and fits a phone", async () => {
        await page.waitForSelector(`#source option:text-is("${sources[0]}")`, { state: 'attached' });
        for (const kernel of (await page.locator('[aria-label=Kernel] option').allTextContents()).reverse()) {
          await page.selectOption('[aria-label=Kernel]', kernel);
          await page.waitForSelector(`#source .cm-activeLine:has-text("const ${kernel} = kernel(")`);
        }
        for (const [target, text] of [
          ['GLSL 4.30', '#version 430'],
          ['WebGL2', '#version 300 es'],
          ['WGSL', 'struct '],
        ]) {
          await page.click(`#generated button:text-is("${target}")`);
          expect(await page.textContent('#generated .cm-content')).toContain(text);
        }
        expect(await overflowOf(page)).toBe(0);
        expect(await page.$eval('#generated .cm-scroller', (pane) => pane.scrollWidth - pane.clientWidth)).toBe(0);
      });
    });

    describe("a picture of one's own", () => {
      const upload = (name: string, mimeType: string, buffer: Buffer) =>
        page.setInputFiles('[type=file]', { name, mimeType, buffer });
      async function uploadRed(width: number, height: number) {
        const address = await page.evaluate(
          (size) => {
            const canvas = Object.assign(document.createElement('canvas'), size);
            Object.assign(canvas.getContext('2d')!, { fillStyle: '#c80000' }).fillRect(0, 0, size.width, size.height);
            return canvas.toDataURL();
          },
          { width, height },
        );
        await upload('red.png', 'image/png', Buffer.from(address.split(',')[1], 'base64'));
      }
      async function expectRedAndGray(size: string) {
        await page.waitForSelector(`#caption:text-is("${size} pixels")`);
        await drawFrames(page, 1);
        await page.evaluate('scrollTo(0, 0)');
        const levels = (await look(page)).map(Math.round);
        const colors = levels.flatMap((_, k) => (k % 3 ? [] : levels.slice(k, k + 3).join()));
        expect(colors).toEqual(expect.arrayContaining(['200,0,0', '60,60,60']));
      }

      test('is filtered, and a file that is none is named', async () => {
        await chooseSample(page, 'Image filters');
        await drawFrames(page, 1);
        await upload('<b>notes.png', 'image/png', Buffer.from('no picture'));
        await page.waitForSelector(':text("<b>notes.png is not a picture")');
        await page.uncheck('text=Auto-exposure');
        await page.check('label:has-text("Grayscale")');
        await page.focus('[type=file]');
        await uploadRed(31, 17);
        await expectRedAndGray('31 × 17');
        expect(await page.locator('[type=file]:focus').count()).toBe(1);
      });

      test('follows the scale', async () => {
        await uploadRed(600, 600);
        await expectRedAndGray('150 × 150');
        await page.selectOption('#size', '3%');
        await expectRedAndGray('212 × 212');
        await page.goBack();
        await expectRedAndGray('150 × 150');
      });

      test('may be an SVG', async () => {
        const svg =
          '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 1"><path d="M0 0h4v1H0" fill="#c80000"/></svg>';
        await upload('red.svg', 'image/svg+xml', Buffer.from(svg));
        await expectRedAndGray('300 × 75');
      });
    });

    test('the variant in sight is the one that runs, and the others are in a menu', async () => {
      await chooseSample(page, 'N-body');
      await drawFrames(page, 0);
      await chooseBackend(page, 'WebGL2');
      await page.waitForSelector('[aria-label=Variant]:has-text(".vert (runs)")');
      await chooseBackend(page, 'WebGPU');
      await drawFrames(page, 1);
      await page.selectOption('[aria-label=Kernel]', 'move');
      expect(await page.textContent('[aria-label=Variant] :checked')).toBe('move.wgsl (runs)');
      await page.selectOption('[aria-label=Variant]', 'move.compat.wgsl');
      await page.locator('#generated').scrollIntoViewIfNeeded();
      await page.waitForSelector('#generated .cm-line:has-text("workgroup_size(128")');
    });

    test("the fluid is a three.js material's map, with no readback", async () => {
      await chooseSample(page, 'Fluid');
      await drawFrames(page, 0);
      await switchBy(page, () => page.check('text=As the map of a three.js material'));
      const pictures: number[][] = [];
      for (const backend of BACKENDS) {
        await chooseBackend(page, backend);
        await page.evaluate('readbacks = 0');
        pictures.push(await expectLivePicture(page, backend));
        expect(difference(pictures[0], pictures.at(-1)!)).toBeLessThan(0.1);
        expect(await page.evaluate('readbacks')).toBe(0);
      }
    });
  });

  describe('the flow field', () => {
    test('has 500,000 particles on WebGPU, and recovers from a lost device', async () => {
      await open('skip=0');
      expect(await page.textContent('#caption')).toBe('500,000 particles');
      await switchBy(page, () =>
        page.evaluate(`history.pushState(null, '', '?scale=0.015'); dispatchEvent(new Event('popstate'))`),
      );
      await drawFrames(page, 1);
      await switchBy(page, () =>
        page.$eval('canvas', (canvas) => canvas.getContext('webgpu')!.getConfiguration()!.device.destroy()),
      );
      while (!(await page.textContent('#notice'))?.includes('lost')) await drawFrames(page, 1);
      await expectLivePicture(page, 'WebGPU');
    });

    test('falls back to WebGL2 by itself, and recovers from a lost context', async () => {
      await open('scale=0.015', () => delete (Navigator.prototype as any).gpu);
      await expectLivePicture(page, 'WebGL2');
      expect(await page.textContent('#notice')).toContain('WebGPU was passed over');
      await switchBy(page, () =>
        page.$eval('canvas', (canvas) =>
          canvas.getContext('webgl2')!.getExtension('WEBGL_lose_context')!.loseContext(),
        ),
      );
      while (!(await page.textContent('#notice'))?.includes('lost')) await drawFrames(page, 1);
      await expectLivePicture(page, 'WebGL2');
    });

    test('says why a backend that was asked for cannot be had', async () => {
      await chooseBackend(page, 'WebGPU');
      await page.waitForSelector('.remedy');
      expect(await page.textContent('#stage')).toMatch(/navigator\.gpu is missing.*It works on WebGL2 CPU$/);
    });
  });

  test.each([
    ['sample=__proto__&scale=0.01', 'sample must be one of flow,'],
    ['backend=<img src=x>&scale=0.01', 'not "<img src=x>"'],
    ['scale=1e9&backend=cpu', 'scale must be a number from 0.005 to 4'],
  ])('the address ?%s leaves a working page', async (query, message) => {
    await page.evaluate((search) => {
      history.pushState(null, '', `?${search}`);
      dispatchEvent(new Event('popstate'));
    }, query);
    await drawFrames(page, 0);
    expect(await page.textContent('#notice')).toContain(message);
    expect(await page.textContent('#caption')).toContain('particles');
  });
}
