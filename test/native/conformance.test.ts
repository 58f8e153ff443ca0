import { globSync } from 'tinyglobby';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { KERNEL_FILE } from '../../compiler/tools/disk.js';
import { loadCases } from '../conformance/all-cases.js';
import { lacksOpenGl } from './available.js';
import { glslangErrors } from './glslang.js';
import { APIS, NativeHost, withDefinitions, type BuiltKernel } from './host.js';
import { buildShaders } from './shaders.js';
import { NativeSuite } from './suite.js';

// Mesa would otherwise give its latest versions, and with them more than a minimal device has.
process.env.MESA_GL_VERSION_OVERRIDE = '4.3';
process.env.MESA_GLES_VERSION_OVERRIDE = '3.1';
// No other test makes GLSL of all these kernels.
process.env.TYPEKERNEL_VALIDATE ??= 'lists';

const cases = await loadCases();

describe.skipIf(lacksOpenGl())('GLSL', () => {
  let built: BuiltKernel[];
  let suite: NativeSuite;
  beforeAll(async () => {
    const topics = new Set(cases.map(({ id }) => `test/conformance/${id.split('/')[0]}.kernel.ts`));
    const sources = cases.map(({ kernel }) => (kernel as any).source.file).filter((file) => KERNEL_FILE.test(file));
    const others = process.env.TOPIC ? [] : ['samples/**/*.kernel.ts', 'runtime/primitives/**/*.kernel.ts'];
    built = await buildShaders(globSync([...new Set([...topics, ...sources]), ...others]));
    suite = new NativeSuite(built);
  });

  test('glslangValidator accepts every shader of the suite, the samples and the primitives', () => {
    const shaders = built.flatMap(({ files, json }) => {
      const reflection = JSON.parse(json);
      const fours = reflection.parameters.map(() => ({ value: 4 }));
      return Object.entries(files)
        .filter(([name]) => name.endsWith('.comp'))
        .map(([name, text]) => [name, withDefinitions(text, reflection, fours)] as const);
    });
    expect(glslangErrors(shaders)).toEqual([]);
  });

  describe.each(APIS)('%s', (api) => {
    let host: NativeHost;
    beforeAll(() => void (host = new NativeHost(api)));
    afterAll(() => host.dispose());
    for (const item of cases) test(item.id, () => void suite.check(host, item));
  });
});
