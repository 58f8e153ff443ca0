import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { SAMPLES } from '../../samples/gallery/samples.js';
import { coverage, difference, drawFrames, holdFrames, look, release } from './frames.js';
import { overflowOf, PHONE, type Site, type Visit } from './site.js';

const BACKENDS = ['CPU', 'WebGPU', 'WebGL2'];
/** Reduced motion keeps the camera still, so that only a simulation can change a picture. */
const STILL = { ...PHONE, reducedMotion: 'reduce' } as const;

/** Does something that ends the running sample, which notices at its next frame. */
async function switchBy(page: Page, action: () => Promise<unknown>) {
  await action();
  await release(page);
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
  };
  afterEach(() => expect(visit.problems.splice(0)).toEqual([]));
  afterAll(() => page.close());

  describe('each sample', () => {
    beforeAll(async () => {
      await open('backend=cpu&scale=0.015');
      await drawFrames(page, 0);
    });

    describe.each(Object.entries(SAMPLES))('%s', (name, { title, sources }) => {
      let onCpu: number[];

      test.each(BACKENDS)('moves on %s, and looks as it does on the CPU', async (backend) => {
        await chooseBackend(page, backend);
        if (backend === 'CPU') await chooseSample(page, title);
        await page.evaluate('readbacks = 0');
        // These two start from rest.
        const picture = await expectLivePicture(page, backend, ['cloth', 'waves'].includes(name) ? 14 : 4);
        if (backend === 'CPU') onCpu = picture;
        expect(difference(onCpu, picture)).toBeLessThan(0.1);
        expect(await page.textContent('#frame-time')).toBe('250.0 ms');
        // The filters read their histogram, and culling its timings.
        if (!['filters', 'culling'].includes(name)) expect(await page.evaluate('readbacks')).toBe(0);
        if (name === 'culling')
          expect(await page.textContent('.graph')).toMatch(/flagVisible\d+\.\d{3}.*writeDrawArguments/);
      });

      test('shows its source beside its shaders, and fits a phone', async () => {
        await page.waitForSelector(`#source option:text-is("${sources[0]}")`, { state: 'attached' });
        expect(await page.textContent('#source .cm-content')).toContain('import');
        for (const [target, text] of [
          ['GLSL 4.30', '#version 430'],
          ['WebGL2', '#version 300 es'],
          ['WGSL', 'struct '],
        ]) {
          await page.click(`#generated button:text-is("${target}")`);
          expect(await page.textContent('#generated .cm-content')).toContain(text);
        }
        expect(await overflowOf(page)).toBe(0);
      });
    });

    test("the filters take the user's own picture, and say so when a file is none", async () => {
      await chooseSample(page, 'Image filters');
      await drawFrames(page, 1);
      const upload = (name: string, buffer: Buffer) =>
        page.setInputFiles('[type=file]', { name, mimeType: 'image/png', buffer });
      await upload('<b>notes.png', Buffer.from('no picture'));
      await page.waitForSelector(':text("<b>notes.png is not a picture")');

      const red = await page.evaluate(() => {
        const canvas = Object.assign(document.createElement('canvas'), { width: 31, height: 17 });
        Object.assign(canvas.getContext('2d')!, { fillStyle: '#c80000' }).fillRect(0, 0, 31, 17);
        return canvas.toDataURL().split(',')[1];
      });
      await page.uncheck('text=Auto-exposure');
      await page.check('label:has-text("Grayscale")');
      await upload('red.png', Buffer.from(red, 'base64'));
      while ((await page.textContent('#caption')) !== '31 × 17 pixels') await drawFrames(page, 1);
      await drawFrames(page, 1);
      await page.evaluate('scrollTo(0, 0)');
      const levels = (await look(page)).map(Math.round);
      const colors = levels.flatMap((_, k) => (k % 3 ? [] : levels.slice(k, k + 3).join()));
      expect(colors).toEqual(expect.arrayContaining(['200,0,0', '60,60,60']));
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
      await open('');
      await drawFrames(page, 0);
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
      await expect(drawFrames(page, 1)).rejects.toThrow('navigator.gpu is missing');
    });
  });

  test.each([
    ['sample=__proto__', 'sample must be one of flow,'],
    ['backend=<img src=x>', 'not "<img src=x>"'],
    ['scale=1e9', 'scale must be a number from 0.005 to 4'],
  ])('the address ?%s is refused', async (query, message) => {
    await page.evaluate((search) => {
      history.pushState(null, '', `?${search}`);
      dispatchEvent(new Event('popstate'));
    }, query);
    await expect(drawFrames(page, 1)).rejects.toThrow(message);
  });
}
