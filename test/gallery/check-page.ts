import { expect, test } from 'vitest';
import { overflowOf, PHONE, type Site } from './site.js';

export function checkTests(site: () => Site) {
  async function runCheck(topics: string, ...prepare: (() => void)[]) {
    const { page } = await site().visit(
      `check/?topics=${topics}`,
      { ...PHONE, permissions: ['clipboard-read', 'clipboard-write'] },
      ...prepare,
    );
    await page.click('#run');
    await page.locator('#status', { hasText: /^(Done|Stopped|Nothing)/ }).waitFor();
    return { page, status: await page.textContent('#status'), report: await page.inputValue('#report') };
  }

  test('runs on both backends, and gives a report that can be copied and outlives the page', async () => {
    const { page, status, report } = await runCheck('angles,subgroups');
    expect(status).toMatch(/^Done: [1-9]\d* passed, 0 failed/);
    expect(report).toMatch(
      /^webgpu: [1-9]\d* passed.*\nGPU: .*swiftshader[^]*^webgl2: [1-9][^]*^REFUSED subgroups\//im,
    );
    expect(await overflowOf(page)).toBe(0);
    await page.click('#copy');
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(report);
    await page.reload();
    await expect.poll(() => page.inputValue('#report')).toBe(report);
    await page.close();
  });

  test('names a backend that is missing, and the cases that a faulty one gets wrong', async () => {
    const { page, status, report } = await runCheck('angles', () => {
      Object.defineProperty(navigator, 'gpu', { value: undefined });
      WebGL2RenderingContext.prototype.drawArrays = () => {};
    });
    expect(status).toMatch(/^Done: 0 passed, [1-9]\d* failed/);
    expect(report).toMatch(/Could not run: [^]*navigator\.gpu is missing[^]*^FAILED angles\/.*wrong results/m);
    await page.close();
  });
}
