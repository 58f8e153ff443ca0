import { expect, onTestFinished, test } from 'vitest';
import { APP, BROKEN_FACTOR, factor } from '../package/app.js';
import { examplesOf } from '../package/examples.js';
import { lacksChromium, launchChromium } from '../support/browser/chromium.js';
import { PATIENCE } from '../support/project.js';
import { installed, tool } from './installed.js';

const NEXT = tool('next/dist/bin/next');
const ENVIRONMENT = { NEXT_TELEMETRY_DISABLED: '1', NEXT_IGNORE_INCORRECT_LOCKFILE: '1', CI: 'true' };

const { 'src/main.ts': _, ...kernels } = APP;
const config = examplesOf('docs/build-tools.md').find(({ name }) => name === 'next.config.js')!;

/** The server runs the kernel as it renders. It also renders the client's component, which then runs it in the browser. */
const project = installed(
  {
    ...kernels,
    'src/helper.ts': APP['src/helper.ts'].replace('./factor.js', './factor'),
    'src/scale.kernel.ts': APP['src/scale.kernel.ts'].replace('./helper.js', './helper'),
    // Without a check of types, which is slow, or of newer versions, which asks the registry.
    'next.config.js': `${config.text}
    Object.assign(config, { typescript: { ignoreBuildErrors: true }, experimental: { agentUpgrade: false } });`,
    'src/run.js': `import { createDevice, f32 } from 'typekernel';
    import { scale } from './scale.kernel';
    export async function run() {
      const device = await createDevice({ backend: 'cpu' });
      const values = device.buffer(f32, [1, 2, 3]);
      device.run(scale, { threads: 3 }, values);
      return (await values.read()).join();
    }`,
    'app/layout.jsx': 'export default ({ children }) => <html><body>{children}</body></html>;',
    'app/page.jsx': `import { run } from '../src/run';
    import Client from './client';
    export const dynamic = 'force-dynamic';
    export default async function Page() {
      return <><p>{'server ' + (await run())}</p><Client /></>;
    }`,
    'app/client.jsx': `'use client';
    import { useEffect, useState } from 'react';
    import { run } from '../src/run';
    import { scale } from '../src/scale.kernel';
    export default function Client() {
      const [result, setResult] = useState(scale.name);
      useEffect(() => void run().then(setResult), []);
      return <output>{'client ' + result}</output>;
    }`,
  },
  // Turbopack panics on a path that is not ASCII.
  'next app ',
);

async function serve(command: string): Promise<string> {
  const server = project.start(
    process.execPath,
    [NEXT, command, '--hostname', '127.0.0.1', '--port', '0'],
    ENVIRONMENT,
  );
  onTestFinished(async () => void (await server.stop()));
  await expect.poll(() => server.stdout + server.stderr, PATIENCE).toContain('Ready');
  return /http:\/\/127\.0\.0\.1:\d+/.exec(server.stdout)![0];
}

const textOf = async (url: string) => (await fetch(url)).text();

test.skipIf(lacksChromium())(
  'an app that Turbopack built runs a kernel on the server and in the browser',
  { timeout: 300_000 },
  async () => {
    expect(await project.output(process.execPath, [NEXT, 'build'], ENVIRONMENT)).toContain('Turbopack');
    const url = await serve('start');
    expect(await textOf(url)).toMatch(/server 3,5,7.*client scale/);
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto(url);
    await expect.poll(() => page.locator('output').innerText(), PATIENCE).toBe('client 3,5,7');
  },
);

test('the dev server shows a mistake in a helper, and follows its mending', { timeout: 300_000 }, async () => {
  project.write({ 'src/factor.ts': BROKEN_FACTOR });
  const url = await serve('dev');
  expect(await textOf(url)).toMatch(/factor\.ts:2:\d+: error TK1/);
  project.write({ 'src/factor.ts': factor('x * 10') });
  await expect.poll(() => textOf(url), PATIENCE).toContain('server 11,21,31');
});
