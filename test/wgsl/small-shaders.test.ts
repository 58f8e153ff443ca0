import { describe, test } from 'vitest';
import { withoutSpaces } from '../../compiler/tools/bundlers/plan/small-shaders.js';
import { loadCases } from '../conformance/all-cases.js';
import { runCase } from '../conformance/case.js';
import { findBackend } from '../support/backends.js';

const device = await (await findBackend('webgpu'))?.();
const cases = (await loadCases()).filter(({ id }) => /^(language|numbers|atomics)\//.test(id));

describe.skipIf(!device)('a shader means the same without its spaces', () => {
  test.each(cases)('$id', (item) => {
    const { programs } = item.kernel as any;
    const variants = programs.wgsl.variants.map((variant: any) => ({
      ...variant,
      code: withoutSpaces(variant.code),
      specialised: variant.specialised && withoutSpaces(variant.specialised),
    }));
    return runCase(device!, {
      ...item,
      kernel: { ...item.kernel, programs: { wgsl: { ...programs.wgsl, variants } } },
    });
  });
});
