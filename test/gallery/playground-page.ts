import type { Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { choose, compiled, field, resultsOf, retype, sourceOf } from './playground-driver.js';
import { focusOf, overflowOf, PHONE, type Site, type Visit } from './site.js';

const IMPORTS =
  "import { globalId, kernel, subgroupAdd, type f32, type i32, type u32, type Atomic } from 'typekernel';\n";

export function playgroundTests(site: () => Site) {
  let visit: Visit;
  let page: Page;
  const diagnostics = async () => (await compiled(page)).textContent();

  async function type(source: string) {
    await retype(page, source);
    await compiled(page);
  }

  async function run(backend = 'checked-cpu') {
    await page.selectOption('#backend', backend);
    await page.click('#run');
    return resultsOf(page);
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
    await compiled(page);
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
    expect(await page.$eval('#views', (tabs) => tabs.scrollWidth - tabs.clientWidth)).toBe(0);
  });

  test('the shader pane stays where it is as the source is typed', async () => {
    const pane = page.locator('#output .cm-scroller');
    const topLine = () =>
      pane.evaluate(async (scroller) => {
        await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
        const numbers = [...scroller.querySelectorAll('.cm-lineNumbers > *')];
        return numbers.find((each) => each.getBoundingClientRect().top >= scroller.getBoundingClientRect().top)!
          .textContent;
      });
    await page.setViewportSize({ width: 1000, height: 600 });
    await pane.evaluate((scroller) => (scroller.scrollTop = 150));
    const line = await topLine();
    expect(Number(line)).toBeGreaterThan(3);
    const source = await sourceOf(page);
    for (const gravity of ['-1', '-12', '-10']) {
      await type(source.replace('-10', gravity));
      expect(await topLine()).toBe(line);
    }
    await page.setViewportSize(PHONE.viewport);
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
    await field(page, 'particles').fill('[{ "pos": 1 }]');
    expect(await run()).toMatch(/^particles\[0\]\.pos must be/);
    await page.fill('#threads', '1e9');
    expect(await run()).toContain('at most 1048576 threads');
  });

  test('Ctrl+Enter runs what was just typed, the focus stays, and results are marked once they are old', async () => {
    await page.fill('#threads', '1,024');
    const source = `${IMPORTS}export const k = kernel((out: f32[], x: f32) => { out[globalId.x] = 1234566.5 + x; });`;
    await retype(page, source);
    await page.keyboard.press('Control+Enter');
    expect(await resultsOf(page)).toMatch(/with 1024 threads.*out1234567\.5, /);
    expect([await focusOf(page), await sourceOf(page)]).toEqual(['Kernel source', source]);
    expect(await page.isVisible('#outdated')).toBe(false);

    await retype(page, `${source} `);
    await field(page, 'x: f32').focus();
    await compiled(page);
    await page.keyboard.type('2');
    expect(await page.isVisible('#outdated')).toBe(true);
    await page.press('#run', 'Enter');
    expect(await resultsOf(page)).toContain('1234568.5');
    expect([await focusOf(page), await page.isVisible('#outdated')]).toEqual(['run', false]);
  });

  test('makes up arguments for objects of buffers, columns, bigints and unions, in a kernel that throws', async () => {
    await type(`import { globalId, kernel, type Columns, type f32, type u64 } from 'typekernel';
      interface Point { x: f32; y: f32 }
      export const k = kernel((io: { ids: u64[]; by: u64 }, points: Columns<Point>, mode: 'add' | 'cut') => {
        if (mode === 'cut') throw new Error('no cuts');
        io.ids[globalId.x] += io.by;
        points[globalId.x].y += 10;
      });`);
    await page.fill('#threads', '2');
    await field(page, 'io.by').fill('"9007199254740993"');
    expect(await run()).toMatch(/9007199254740993, 9007199254740994.*\{ x: 1, y: 11 \}/s);
  });

  test("shows tsc's errors, types on hover, and completions that import", async () => {
    await type(`${IMPORTS}const name: string = 1;\nexport const k = kernel((out: f32[]) => { out[globalId.x] = 1; });`);
    expect(await diagnostics()).toBe("Line 2: TS2322: Type 'number' is not assignable to type 'string'.");
    expect(await page.isDisabled('#run')).toBe(false);
    await page.locator('#editor .cm-line').last().getByText('out', { exact: true }).first().hover();
    expect(await page.textContent('.cm-tooltip .description')).toBe('(parameter) out: f32[]');

    await page.keyboard.press('ControlOrMeta+End');
    await page.keyboard.type('\nglobalId.');
    await page.waitForSelector('.cm-completionLabel:text-is("xy")');
    await page.keyboard.type('x; smoothste');
    await page.waitForSelector('.cm-completionInfo:has-text("smoothstep")');
    await page.click('.cm-completionLabel:has-text("smoothstep")');
    expect(await sourceOf(page)).toMatch(/^import \{ smoothstep, globalId,[^]*globalId\.x; smoothstep$/);
  });

  test('reports a race with both of its lines, and the results once it is mended', async () => {
    await choose(page, '#examples', 'A race');
    expect(await run()).toMatch(
      /race[^]*main\.kernel\.ts:8:[^]*main\.kernel\.ts:6:|race[^]*main\.kernel\.ts:6:[^]*main\.kernel\.ts:8:/,
    );
    await page.click('.cm-line:has-text("// workgroupBarrier")');
    await page.keyboard.press('ControlOrMeta+/');
    expect(await run()).toContain('15, 14, 13, 12');
  });

  test('shows images and logs', async () => {
    await choose(page, '#examples', 'Mandelbrot');
    expect(await diagnostics()).toBe('No errors.');
    await page.fill('#threads', '24, 24');
    await run();
    const colors = await page.$eval(
      'canvas',
      (canvas) => new Set(new Uint32Array(canvas.getContext('2d')!.getImageData(0, 0, 24, 24).data.buffer)).size,
    );
    expect(colors).toBeGreaterThan(10);
    await choose(page, '#examples', 'Logging');
    expect(await diagnostics()).toBe('No errors.');
    expect(await run()).toMatch(/0, 1, 7, 2, 5, 8, 16, 3.*thread 6, 0, 0: starting from 7 takes 16/s);
  });

  test('marks an error as it is typed, and will not run until it is mended', async () => {
    await type(`${IMPORTS}export const k = kernel((out: i32[]) => { out[globalId.x] = globalId.x / 2; });`);
    expect(await diagnostics()).toMatch(/^Line 2: TK1\d{3}: .*i32/);
    expect((await page.locator('.cm-lintRange-error').allTextContents()).join('')).toBe('out[globalId.x]');
    expect(await page.isDisabled('#run')).toBe(true);
    await type('');
    await page.reload();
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

  test('stops an endless loop and keeps its logs, and does not send one to the GPU', async () => {
    await type(
      `${IMPORTS}export const k = kernel((out: f32[]) => { console.log('in'); while (out[0] >= 0) out[0] += 1; });`,
    );
    await page.selectOption('#backend', 'cpu');
    const [worker] = await Promise.all([page.waitForEvent('worker'), page.click('#run')]);
    await page.waitForSelector('#logs pre');
    expect(await page.textContent('#outcome')).toBe('Running…');
    await Promise.all([worker.waitForEvent('close'), page.click('#stop')]);
    expect(await resultsOf(page)).toBe('Stopped.consolethread 0, 0, 0: in\n');
    expect(await run('webgpu')).toMatch(/^Not sent to the GPU.*main\.kernel\.ts:2.*0: in/s);
  });

  test('says that a shader on the GPU runs on after Stop', async () => {
    // The read never ends, as behind an endless shader.
    await type(
      `${IMPORTS}(globalThis as any).GPUBuffer.prototype.mapAsync = () => new Promise(() => {});
      export const k = kernel((out: f32[]) => { out[globalId.x] = 1; });`,
    );
    await page.click('#run');
    await page.waitForSelector('#outcome :text("Running on WebGPU")');
    await page.click('#stop');
    expect(await resultsOf(page)).toContain('the shader still runs');
  });

  test('a link and a reload bring all the work back, as text, and run nothing until asked', async () => {
    const markup = '<img src=x onerror=alert(1)> größe 100% & a+b #';
    const source = `${IMPORTS}new BroadcastChannel('ran').postMessage(1);\nconst first = kernel(() => {});\nconst k = kernel((n: i32) => console.log('${markup}', n));`;
    await type(source);
    await page.selectOption('#kernel', 'k');
    await field(page, 'n: i32').fill('41');
    await page.fill('#threads', '3');
    await page.selectOption('#backend', 'cpu');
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
    expect(await sourceOf(page)).toBe(source);
    expect(await field(page, 'n: i32').inputValue()).toBe('41');
    await field(page, 'n: i32').fill('42');
    await page.reload();
    await compiled(page);
    expect([await page.evaluate('runs'), page.workers().length]).toEqual([0, 1]);

    await page.click('#run');
    expect(await resultsOf(page)).toContain(`Ran on CPU, with 3 threads.consolethread 0, 0, 0: ${markup} 42`);
    await page.waitForFunction('runs === 1');
    expect(await page.locator('img').count()).toBe(0);
  });

  test('refuses a source that is too long', async () => {
    await page.evaluate(() => (location.hash = `source=${'%0A'.repeat(100_001)}`));
    await page.waitForSelector('#diagnostics :text("the playground takes 100000")');
    expect(await page.isDisabled('#run')).toBe(true);
  });
}
