// Runs a module of this repository in a page of real Chromium.
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { build, type BuildOptions } from 'esbuild';
import type { Page } from 'playwright-core';
import { cachingEsbuildPlugin } from '../../../scripts/kernel-cache.js';
import { sourceAliases } from '../../../scripts/source-aliases.js';
import { launchChromium } from './chromium.js';

/** A file's path, or TypeScript source whose imports are relative to the repository. */
export type Entry = string | { source: string };

/** One ES module for the browser, with its kernel files compiled. */
export async function bundle(entry: Entry, options: BuildOptions = {}): Promise<string> {
  const { outputFiles } = await build({
    ...(typeof entry === 'string'
      ? { entryPoints: [entry] }
      : { stdin: { contents: entry.source, loader: 'ts', resolveDir: process.cwd() } }),
    bundle: true,
    format: 'esm',
    target: 'es2022',
    logLevel: 'silent',
    ...options,
    plugins: [...(options.plugins ?? []), cachingEsbuildPlugin()],
    alias: { ...sourceAliases, ...options.alias },
    write: false,
  });
  return outputFiles[0].text;
}

export interface ModulePage {
  readonly page: Page;
  /** What the server on 127.0.0.1 gives out, by path. Add to it for workers and dynamic imports. */
  readonly files: Map<string, string>;
  /** Uncaught errors and the console's errors and warnings (WebGL's among them), so far. */
  readonly problems: string[];
  /** Calls an export of the module. Arguments and result may be plain data and typed arrays. */
  call<T = any>(name: string, ...args: unknown[]): Promise<T>;
  close(): Promise<void>;
}

/** Starts a browser, a server and a page for a bundled module. */
export async function openModule(code: string, options: { hardware?: boolean } = {}): Promise<ModulePage> {
  const files = new Map([
    ['/', '<!doctype html><link rel="icon" href="data:,"><body></body>'],
    ['/main.js', code],
  ]);
  const browser = await launchChromium(options);
  const server = createServer(({ url = '/' }, response) => {
    const type = url.endsWith('.js') ? 'text/javascript' : 'text/html';
    response.writeHead(files.has(url) ? 200 : 404, { 'content-type': `${type}; charset=utf-8` }).end(files.get(url));
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));

  const page = await browser.newPage();
  const problems: string[] = [];
  page.on('pageerror', (error) => problems.push(error.stack ?? error.message));
  page.on('console', (message) => {
    if (message.type() === 'error' || message.type() === 'warning') problems.push(message.text());
    else if (message.type() === 'log') console.log(message.text());
  });
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  // As text, since the test runner rewrites the `import` in a function.
  await page.evaluate('void (globalThis.loadMain = () => import("/main.js"))');

  return {
    page,
    files,
    problems,
    call: (name, ...args) =>
      page.evaluate(async ([key, values]) => (await (globalThis as any).loadMain())[key](...values), [
        name,
        args,
      ] as const),
    async close() {
      await browser.close();
      server.closeAllConnections();
      server.close();
    },
  };
}
