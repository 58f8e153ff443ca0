// The gallery as `npm run gallery` serves it, in Chromium.
import type { BrowserContextOptions, Page } from 'playwright-core';
import { createServer, loadConfigFromFile, type Plugin } from 'vite';
import { cachingVitePlugin } from '../../scripts/kernel-cache.js';
import { launchChromium } from '../support/browser/chromium.js';

export interface Visit {
  readonly page: Page;
  /** Uncaught errors and the console's errors and warnings, so far. */
  readonly problems: string[];
}

/** What Chromium says when a context is given up on purpose, and when a screenshot reads a canvas. */
const HARMLESS = /CONTEXT_LOST_WEBGL: loseContext|GPU stall due to ReadPixels/;

const PATIENCE = 110_000;

export async function openSite() {
  const { config } = (await loadConfigFromFile(
    { command: 'serve', mode: 'development' },
    'samples/gallery/vite.config.ts',
  ))!;
  const server = await createServer({
    ...config,
    configFile: false,
    plugins: (config.plugins as Plugin[]).map((plugin) =>
      plugin.name === 'typekernel' ? { ...plugin, ...cachingVitePlugin() } : plugin,
    ),
    logLevel: 'error',
    server: { host: '127.0.0.1', port: 0, watch: null },
  });
  const [browser] = await Promise.all([launchChromium(), server.listen()]);
  const baseURL = server.resolvedUrls!.local[0];
  return {
    /** For several tabs that share their storage. */
    async newContext(options: BrowserContextOptions) {
      const context = await browser.newContext({ baseURL, ...options });
      context.setDefaultTimeout(PATIENCE);
      return context;
    },
    /** `prepare` runs in the page before its own scripts. */
    async visit(address: string, options: BrowserContextOptions = {}, ...prepare: (() => void)[]): Promise<Visit> {
      const page = await browser.newPage({ baseURL, ...options });
      const problems: string[] = [];
      page.setDefaultTimeout(PATIENCE);
      page.on('pageerror', (error) => problems.push(error.stack ?? error.message));
      page.on('console', (message) => {
        if (['error', 'warning'].includes(message.type()) && !HARMLESS.test(message.text()))
          problems.push(message.text());
      });
      for (const script of prepare) await page.addInitScript(script);
      await page.goto(address);
      return { page, problems };
    },
    close: () => Promise.all([browser.close(), server.close()]),
  };
}

export type Site = Awaited<ReturnType<typeof openSite>>;

export const PHONE = { viewport: { width: 360, height: 740 } };

export const overflowOf = (page: Page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);

/** The id of the element that has the focus, or else its label or its text. */
export const focusOf = (page: Page) =>
  page.evaluate(() => {
    const focused = document.activeElement!;
    return focused.id || focused.ariaLabel || focused.textContent;
  });
