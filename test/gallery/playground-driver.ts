// The playground, as a user handles it.
import type { Page } from 'playwright-core';

export const compiled = (page: Page) => page.waitForSelector('#diagnostics[aria-busy=false]');
export const sourceOf = async (page: Page) => (await page.locator('#editor .cm-line').allTextContents()).join('\n');
export const field = (page: Page, label: string) => page.locator(`#arguments label:has-text("${label}") input`);

/** Replaces the source, and does not wait for the compiler. */
export async function retype(page: Page, source: string) {
  await page.focus('#editor .cm-content');
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.insertText(source);
}

export async function choose(page: Page, menu: '#examples' | '#drafts', text: string) {
  await page.click(menu);
  await page.locator('.menu:popover-open button', { hasText: text }).first().click();
}

export async function resultsOf(page: Page) {
  await page.waitForSelector('#stop[aria-disabled=true]');
  return (await page.locator('#results > *').allTextContents()).join('');
}
