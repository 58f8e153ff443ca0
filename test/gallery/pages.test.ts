import { afterAll, beforeAll, describe } from 'vitest';
import { lacksChromium } from '../support/browser/chromium.js';
import { checkTests } from './check-page.js';
import { galleryTests } from './gallery-pages.js';
import { shellTests } from './gallery-shell.js';
import { draftTests } from './playground-drafts.js';
import { playgroundTests } from './playground-page.js';
import { openSite, type Site } from './site.js';

describe.skipIf(lacksChromium())('in Chromium', () => {
  let site: Site;
  beforeAll(async () => void (site = await openSite()));
  afterAll(() => site.close());

  describe('the gallery', () => galleryTests(() => site));
  describe("the gallery's page", () => shellTests(() => site));
  describe('the playground', () => playgroundTests(() => site));
  describe("the playground's drafts", () => draftTests(() => site));
  describe('the check', () => checkTests(() => site));
});
