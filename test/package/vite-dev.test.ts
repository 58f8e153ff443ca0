import { join } from 'pathe';
import { build, createServer, preview, type InlineConfig, type PreviewServer } from 'vite';
import { describe, expect, onTestFinished, test } from 'vitest';
import typekernel from '../../compiler/tools/bundlers/vite.js';
import { packageDirectory } from '../../compiler/tools/disk.js';
import { lacksChromium, launchChromium } from '../support/browser/chromium.js';
import { PATIENCE, Project } from '../support/project.js';
import { APP, BROKEN_FACTOR, factor, PRINTS, PRINTS_AFTER_EDIT } from './app.js';
import { examplesOf } from './examples.js';

test.skipIf(lacksChromium())(
  "Vite's dev server shows errors in its overlay, and follows edits to a helper",
  async () => {
    const project = new Project({
      ...APP,
      'src/factor.ts': BROKEN_FACTOR,
      'index.html': '<!doctype html><link rel="icon" href="data:,"><script type="module" src="/src/main.ts"></script>',
    });
    const server = await createServer({
      root: project.root,
      configFile: false,
      logLevel: 'silent',
      plugins: [typekernel()],
      server: { host: '127.0.0.1', port: 0, fs: { allow: [project.root, packageDirectory] } },
    });
    onTestFinished(() => server.close());
    await server.listen();
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const printed: string[] = [];
    page.on('console', (message) => printed.push(message.text()));
    // The page waits for the compiler to load.
    await page.goto(server.resolvedUrls!.local[0], { timeout: 0 });

    const overlay = page.locator('vite-error-overlay');
    expect(await overlay.locator('.file').innerText()).toMatch(/src\/factor\.ts:2:\d+$/);
    expect(await overlay.locator('.frame').innerText()).toContain('> 2 |   return x + Date.now();');
    expect(await overlay.locator('.message-body').innerText()).toMatch(/TK1\d{3}[^]*fix: /);

    project.write({ 'src/factor.ts': factor('x * 2') });
    await expect.poll(() => printed, PATIENCE).toContain(PRINTS);
    project.write({ 'src/factor.ts': factor('x * 10') });
    await expect.poll(() => printed, PATIENCE).toContain(PRINTS_AFTER_EDIT);
  },
);

const PAGE = '<!doctype html><link rel="icon" href="data:,"><script type="module" src="/main.ts"></script>';

/** A project that has the package as npm installs it, and the manual's config. */
function appOf(files: Record<string, string>): InlineConfig & { project: Project } {
  const project = new Project({ ...files, 'index.html': PAGE }, []);
  project.copyPackage();
  const address = { host: '127.0.0.1', port: 0 };
  const plugins = [typekernel()];
  return {
    project,
    root: project.root,
    configFile: false,
    logLevel: 'silent',
    plugins,
    server: address,
    preview: address,
  };
}

async function visit(server: Pick<PreviewServer, 'resolvedUrls' | 'close'>) {
  onTestFinished(() => server.close());
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const seen = { loads: 0, printed: [] as string[] };
  page.on('request', (request) => void (request.isNavigationRequest() && seen.loads++));
  page.on('console', (message) => seen.printed.push(message.text()));
  page.on('pageerror', (error) => seen.printed.push(error.message));
  await page.goto(server.resolvedUrls!.local[0]);
  return { page, seen };
}

describe.skipIf(lacksChromium())('with one line of config', () => {
  const IN_WORKERS = {
    ...APP,
    'src/inline.ts': APP['src/main.ts'],
    'main.ts': `import Inline from './src/inline.ts?worker&inline';
      new Inline();
      new Worker(new URL('./src/main.ts', import.meta.url), { type: 'module' });`,
  };
  const runs = (printed: string[]) => printed.filter((line) => !line.startsWith('[vite]'));

  test('kernels run in the workers of a built app', async () => {
    const config = appOf(IN_WORKERS);
    await build(config);
    const { seen } = await visit(await preview(config));
    await expect.poll(() => runs(seen.printed), PATIENCE).toEqual([PRINTS, PRINTS]);
  });

  test('a config that gives its workers the plugin too still builds', async () => {
    await build({ ...appOf(IN_WORKERS), worker: { plugins: () => [typekernel()] } });
  });

  test("the first start loads the page once, and the manual's hot reload keeps a buffer", async () => {
    const examples = Object.fromEntries(examplesOf('docs/build-tools.md').map(({ name, text }) => [name, text]));
    const kernels = examples['step.kernel.ts'];
    const main = `${examples['main-hot.ts']}\nconsole.log('ready');`;
    const config = appOf({ 'step.kernel.ts': kernels, 'main.ts': main });
    const { page, seen } = await visit(await (await createServer(config)).listen());
    const times = (text: string) =>
      expect.poll(() => seen.printed.filter((line) => line.includes(text)).length, PATIENCE);
    const clickGives = async (height: string) => {
      await page.evaluate(() => document.body.click());
      await expect.poll(() => page.title(), PATIENCE).toBe(height);
    };

    await times('ready').toBe(1);
    await clickGives('1');
    config.project.write({ 'step.kernel.ts': kernels.replace('+= 1', '+= 10') });
    await times('hot updated').toBe(1);
    await clickGives('11');
    config.project.write({ 'step.kernel.ts': kernels.replace('+= 1', '+= Date.now()') });
    await page.locator('vite-error-overlay .frame').waitFor();
    await clickGives('21');
    config.project.write({
      'factor.ts': factor('x * 100'),
      'step.kernel.ts': `import { factor } from './factor.js';\n${kernels.replace('+= 1', '+= factor(1)')}`,
    });
    await times('hot updated').toBe(3);
    await clickGives('121');
    config.project.write({ 'factor.ts': factor('x * 1000') });
    await times('hot updated').toBe(4);
    await clickGives('1121');
    expect(seen.loads).toBe(1);
  });
});

test("vitest's watch mode reruns a kernel's test after an edit to a helper", async () => {
  const project = new Project(
    {
      ...APP,
      'vitest.config.js': `import typekernel from 'typekernel/vite';\nexport default { plugins: [typekernel()] };`,
      'src/scale.test.ts': `import { test } from 'vitest';\ntest('runs', { timeout: 30_000 }, () => import('./main.js'));`,
    },
    ['typekernel', 'vitest'],
  );
  const cli = join(packageDirectory, 'node_modules/vitest/vitest.mjs');
  const vitest = project.start(process.execPath, [cli, '--watch', '--reporter=default']);
  const idle = (text: string) => new RegExp(`${text}[^]*(Waiting|Watching) for file changes`);

  await expect.poll(() => vitest.stdout, PATIENCE).toMatch(idle(PRINTS));
  project.write({ 'src/factor.ts': BROKEN_FACTOR });
  await expect.poll(() => vitest.stderr, PATIENCE).toMatch(/factor\.ts:2:\d+: error TK1/);
  await expect.poll(() => vitest.stdout, PATIENCE).toMatch(idle('1 failed'));
  project.write({ 'src/factor.ts': factor('x * 10') });
  await expect.poll(() => vitest.stdout, PATIENCE).toMatch(idle(PRINTS_AFTER_EDIT));
  await vitest.stop();
});
