import { afterAll, describe, expect, test } from 'vitest';
import type { CompiledKernel } from '../../runtime/core/format.js';
import type { Device } from '../../runtime/index.js';
import { loadCases } from './all-cases.js';
import { runCase, type Case } from './case.js';

const compiledOf = (item: Case) => item.kernel as unknown as CompiledKernel;

/**
 * Runs every case on a device, or skips loudly without one. A case that needs a feature which the device lacks must be
 * refused for that reason; so must those in `refused`, by id, with the reason given there. All others must pass.
 */
export async function conformanceTests(
  name: string,
  device: Device | undefined,
  refused: Readonly<Record<string, RegExp>> = {},
  select: (kernel: CompiledKernel) => unknown = () => true,
): Promise<void> {
  if (!device) return void test.skip(`conformance on ${name}`);
  const cases = (await loadCases()).filter((item) => select(compiledOf(item)));
  // A narrowed run may leave none.
  if (cases.length === 0 && globalThis.process?.env.TOPIC) return device.dispose();
  describe(`conformance on ${name}`, () => {
    afterAll(() => device.dispose());
    for (const item of cases) {
      const { features } = compiledOf(item);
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
