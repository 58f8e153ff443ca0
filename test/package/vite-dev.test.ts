import { join } from 'pathe';
import { createServer } from 'vite';
import { expect, onTestFinished, test } from 'vitest';
import typekernel from '../../compiler/tools/bundlers/vite.js';
import { packageDirectory } from '../../compiler/tools/disk.js';
import { lacksChromium, launchChromium } from '../support/browser/chromium.js';
import { PATIENCE, Project } from '../support/project.js';
import { APP, BROKEN_FACTOR, factor, PRINTS, PRINTS_AFTER_EDIT } from './app.js';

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
    await page.goto(server.resolvedUrls!.local[0]);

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
