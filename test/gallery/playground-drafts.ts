// Nothing that is typed gets lost. None of this needs the compiler, which takes seconds to load, so a stand-in stays silent.
import type { BrowserContext, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { choose, retype, sourceOf } from './playground-driver.js';
import { PHONE, type Site } from './site.js';

export function draftTests(site: () => Site) {
  let tabs: BrowserContext;
  let page: Page;
  const expectSource = (source: string, tab = page) =>
    expect.poll(() => sourceOf(tab), { timeout: 30_000 }).toBe(source);

  async function openTab(address: string, prepare?: () => void) {
    const tab = await tabs.newPage();
    if (prepare) await tab.addInitScript(prepare);
    await tab.goto(address);
    return tab;
  }

  beforeAll(async () => {
    tabs = await site().newContext(PHONE);
    await tabs.route('**/compiler.worker.ts*', (route) => route.fulfill({ contentType: 'text/javascript', body: '' }));
    await tabs.route(/\/$/, (route) =>
      route.request().url().includes('playground')
        ? route.fallback()
        : route.fulfill({ contentType: 'text/html', body: '<a href="playground/">Playground</a>' }),
    );
    page = await openTab('playground/');
  });
  afterAll(() => tabs.close());

  test('undo on a new page, and the arrow keys in the examples, leave the source', async () => {
    const source = await sourceOf(page);
    await page.press('#editor .cm-content', 'ControlOrMeta+z');
    await page.press('#examples', 'ArrowDown');
    await page.keyboard.press('ArrowDown');
    expect([await sourceOf(page), source]).toEqual([source, expect.stringContaining('const fall')]);
    await page.keyboard.press('Enter');
    expect(await sourceOf(page)).toContain('const reverse');
  });

  test('edits made after Share outlast a visit to the gallery', async () => {
    await retype(page, '// shared');
    await page.click('#share');
    await retype(page, '// mine');
    await expect.poll(() => page.url(), { timeout: 30_000 }).not.toContain('#');
    await page.click('a:text-is("Gallery")');
    await page.click('a:text-is("Playground")');
    await expectSource('// mine');
  });

  test('a draft outlasts a link and an example, through Back, Forward and the menu', async () => {
    await page.goto('playground/#source=%2F%2F+theirs');
    await expectSource('// theirs');
    await page.goBack();
    await expectSource('// mine');
    await page.goForward();
    await retype(page, '// theirs, edited');
    await choose(page, '#examples', 'Logging');
    await page.goBack();
    await expectSource('// theirs, edited');
    await choose(page, '#drafts', '// mine');
    await expectSource('// mine');
  });

  test('two tabs keep a draft each, also once they are closed', async () => {
    const other = await openTab('playground/');
    await expectSource('// theirs, edited', other);
    await retype(other, '// second tab');
    await other.close();
    await page.click('#drafts');
    expect(await page.textContent('.menu:popover-open')).toMatch(/second tab.*theirs, edited.*mine/);
    await page.close();
  });

  test.each([
    [
      'full',
      () =>
        (Storage.prototype.setItem = () => {
          throw new DOMException('', 'QuotaExceededError');
        }),
    ],
    [
      'blocked',
      () =>
        ['localStorage', 'sessionStorage'].forEach((name) =>
          Object.defineProperty(window, name, {
            get() {
              throw new DOMException('', 'SecurityError');
            },
          }),
        ),
    ],
  ])('with %s storage it says so, and still outlasts a reload', async (kind, prepare) => {
    page = await openTab('playground/', prepare);
    await retype(page, `// ${kind}`);
    expect(await page.isVisible('#unsaved')).toBe(true);
    await page.reload();
    await expectSource(`// ${kind}`);
    await page.close();
  });
}
