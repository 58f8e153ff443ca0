import type { ModulePage } from '../test/support/browser/page.js';

/** Milliseconds of all the browser's processes. With a software renderer this is the cost, whatever else the machine is doing. */
export async function processorClock({ page }: ModulePage): Promise<() => Promise<number>> {
  const session = await page.context().browser()!.newBrowserCDPSession();
  return async () => {
    const { processInfo } = await session.send('SystemInfo.getProcessInfo');
    return 1000 * processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  };
}
