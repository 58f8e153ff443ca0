import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { overflowOf, PHONE, type Site, type Visit } from './site.js';

const IMPORTS =
  "import { globalId, kernel, subgroupAdd, type f32, type i32, type u32, type Atomic } from 'typekernel';\n";

export function playgroundTests(site: () => Site) {
  let visit: Visit;
  let page: Page;
  const compiled = () => page.waitForSelector('#diagnostics[aria-busy=false]');
  const diagnostics = async () => (await compiled()).textContent();

  async function type(source: string) {
    await page.click('#editor .cm-content');
    await page.keyboard.press('ControlOrMeta+a');
    await page.keyboard.insertText(source);
    await compiled();
  }

  async function run(backend = 'checked-cpu') {
    await page.selectOption('#backend', backend);
    await page.click('#run');
    await page.waitForSelector('#stop:disabled');
    return page.textContent('#results');
  }

  async function output(view: string) {
    await page.click(`#views :text-is("${view}")`);
    return page.innerText('#output > :not(.bar):visible');
  }

  beforeAll(async () => {
    ({ page } = visit = await site().visit('playground/', {
      ...PHONE,
      permissions: ['clipboard-read', 'clipboard-write'],
    }));
    await compiled();
  });
  afterEach(() => expect(visit.problems.splice(0)).toEqual([]));
  afterAll(() => page.close());

  test("compiles in a worker, and shows every target's output and the layouts", async () => {
    expect(await diagnostics()).toBe('No errors.');
    expect(page.workers().map((worker) => worker.url())).toEqual([expect.stringContaining('compiler.worker')]);
    expect(await output('GLSL 4.30')).toContain('#version 430');
    expect(await output('ES 3.10')).toContain('#version 310 es');
    expect(await output('WebGL2')).toContain('#version 300 es');
    expect(await output('CPU')).toMatch(/=>|function/);
    expect(await output('Layouts')).toMatch(
      /Particle: 32 bytes, aligned to 16[^]*12\s+4\s+\(padding\)\s+16\s+12\s+vel: vec3f/,
    );
    expect(await output('WGSL')).toContain('struct ');
    expect(await overflowOf(page)).toBe(0);
  });

  test.each(['checked-cpu', 'cpu', 'webgpu', 'webgl2'])('runs on %s', async (backend) => {
    await page.fill('label:has-text("dt: f32") input', '0.5');
    expect(await run(backend)).toContain('{ pos: [3, 0.5, 3], vel: [2, -3, 2], life: 1.5 }');
  });

  test('names a wrong argument or launch', async () => {
    await page.fill('label:has-text("dt: f32") input', 'half');
    expect(await run()).toContain('dt must be JSON');
    await page.fill('label:has-text("dt: f32") input', '[1, 2]');
    expect(await run()).toMatch(/dt.* must be/);
    await page.fill('#threads', '1e9');
    expect(await run()).toContain('at most 1048576 threads');
  });

  test('reports a race with both of its lines, and the results once it is mended', async () => {
    await page.selectOption('#examples', 'A race');
    expect(await run()).toMatch(
      /race[^]*main\.kernel\.ts:8:[^]*main\.kernel\.ts:6:|race[^]*main\.kernel\.ts:6:[^]*main\.kernel\.ts:8:/,
    );
    await page.click('.cm-line:has-text("// workgroupBarrier")');
    await page.keyboard.press('ControlOrMeta+/');
    expect(await run()).toContain('15, 14, 13, 12');
  });

  test('shows images and logs', async () => {
    await page.selectOption('#examples', 'Mandelbrot');
    await page.fill('#threads', '24, 24');
    await run();
    const colors = await page.$eval(
      'canvas',
      (canvas) => new Set(new Uint32Array(canvas.getContext('2d')!.getImageData(0, 0, 24, 24).data.buffer)).size,
    );
    expect(colors).toBeGreaterThan(10);
    await page.selectOption('#examples', 'Logging');
    expect(await run()).toMatch(/0, 1, 7, 2, 5, 8, 16, 3.*thread 6, 0, 0: starting from 7 takes 16/s);
  });

  test('marks an error as it is typed, and will not run until it is mended', async () => {
    await type(`${IMPORTS}export const k = kernel((out: i32[]) => { out[globalId.x] = globalId.x / 2; });`);
    expect(await diagnostics()).toMatch(/^Line 2: TK1\d{3}: .*i32/);
    expect((await page.locator('.cm-lintRange-error').allTextContents()).join('')).toBe('out[globalId.x]');
    expect(await page.isDisabled('#run')).toBe(true);
    await type('');
    expect(await diagnostics()).toBe('No errors, and no kernel yet.');
  });

  test('marks a warning, and still runs the kernel', async () => {
    await type(
      `import { kernel, vec2u, type Image2D } from 'typekernel';
      export const k = kernel((image: Image2D<'rgba8unorm'>) => { for (;;) image.store(vec2u(0), image.load(vec2u(1))); });`,
    );
    expect(await diagnostics()).toMatch(/^Line 2: warning TK3003: /);
    expect(await page.locator('.cm-lintRange-warning').count()).toBeGreaterThan(0);
    expect(await page.isDisabled('#run')).toBe(false);
  });

  test('says why a target refuses a kernel', async () => {
    await type(
      `${IMPORTS}const k = kernel({ workgroupSize: 8 }, (out: u32[]) => { out[globalId.x] = subgroupAdd(out[0]); });`,
    );
    expect(await output('WebGL2')).toContain('Refused at line 2, with TK3202');
    expect(await run('webgl2')).toContain('main.kernel.ts:2');
  });

  test('stops an endless loop', async () => {
    await type(`${IMPORTS}export const k = kernel((out: f32[]) => { while (out[0] >= 0) out[0] += 1; });`);
    await page.selectOption('#backend', 'cpu');
    const [worker] = await Promise.all([page.waitForEvent('worker'), page.click('#run')]);
    await page.waitForTimeout(1500);
    expect(await page.textContent('#results')).toBe('Running…');
    await Promise.all([worker.waitForEvent('close'), page.click('#stop')]);
    expect(await page.textContent('#results')).toBe('Stopped.');
  });

  test('a link brings the source back as text, and runs nothing until asked', async () => {
    const markup = '<img src=x onerror=alert(1)> größe 100% & a+b #';
    const source = `${IMPORTS}new BroadcastChannel('ran').postMessage(1);\nexport const k = kernel(() => console.log('${markup}'));`;
    await type(source);
    await page.click('#share');
    await page.waitForSelector('#share:text("Link copied")');
    const link = await page.evaluate(() => navigator.clipboard.readText());

    expect(visit.problems).toEqual([]);
    await page.close();
    const countRuns = () => {
      const counts = Object.assign(window, { runs: 0, channel: new BroadcastChannel('ran') });
      counts.channel.onmessage = () => counts.runs++;
    };
    ({ page } = visit = await site().visit(link, PHONE, countRuns));
    expect(await diagnostics()).toBe('No errors.');
    expect((await page.locator('#editor .cm-line').allTextContents()).join('\n')).toBe(source);
    expect([await page.evaluate('runs'), page.workers().length]).toEqual([0, 1]);

    expect(await run()).toContain(markup);
    await page.waitForFunction('runs === 1');
    expect(await page.locator('img').count()).toBe(0);
  });

  test('refuses a source that is too long', async () => {
    await page.evaluate(() => (location.hash = `source=${'%0A'.repeat(100_001)}`));
    await page.waitForSelector('#diagnostics :text("the playground takes 100000")');
    expect(await page.isDisabled('#run')).toBe(true);
  });
}
