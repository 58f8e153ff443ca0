import { afterAll, describe, expect, test } from 'vitest';
import type { Device } from '../../runtime/index.js';
import { loadCases } from './all-cases.js';
import { runCase } from './case.js';

/**
 * Runs every case on a device, or skips loudly without one. A case that needs a feature which the device lacks must be
 * refused for that reason; so must those in `refused`, by id, with the reason given there. All others must pass.
 */
export async function conformanceTests(
  name: string,
  device: Device | undefined,
  refused: Readonly<Record<string, RegExp>> = {},
): Promise<void> {
  if (!device) return void test.skip(`conformance on ${name}`);
  const cases = await loadCases();
  describe(`conformance on ${name}`, () => {
    afterAll(() => device.dispose());
    for (const item of cases) {
      const { features } = item.kernel as unknown as { features: Device['features'] };
      const lacking = features.find((feature) => !device.features.includes(feature));
      const reason = refused[item.id] ?? (lacking && new RegExp(lacking));
      if (!reason) test(item.id, () => runCase(device, item));
      else {
        test(`${item.id} is refused`, () =>
          expect(runCase(device, item)).rejects.toMatchObject({
            code: 'unsupported',
            message: expect.stringMatching(reason),
          }));
      }
    }
  });
}
