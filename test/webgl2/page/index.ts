import { createDevice, type DeviceOptions } from 'typekernel';
import { describe, test } from 'vitest';
import type { CompiledKernel } from '../../../runtime/core/format.js';
import { loadCases } from '../../conformance/all-cases.js';
import { runCase } from '../../conformance/case.js';
import { conformanceTests } from '../../conformance/suite.js';
import { primitiveTests } from '../../primitives/suite.js';
import { logTests } from '../../runtime/suites/logs.js';
import { runtimeTests } from '../../runtime/suites/index.js';
import { choiceTests } from './choice.js';
import { fragmentTests, openWithStage } from './fragments.js';
import { textureTests } from './textures.js';
import { interopTests } from './interop.js';
import { lifetimeTests } from './lifetime.js';
import { limitTests } from './limits.js';
import { methodTests } from './methods.js';
import { requestTests } from './requests.js';
import { sampleTests } from './samples.js';
import { leastContext } from './watched-context.js';

const cases = await loadCases();

/** `reason: id`, in order. */
export function refusedCases(): string[] {
  const refused = cases.flatMap(({ id, kernel }) => {
    const { refusals, features } = kernel as any;
    return refusals.webgl2 ? `${features[0]}: ${id.replace(/#\d+$/, '')}` : [];
  });
  return [...new Set(refused)].sort();
}

async function someTopics(name: string, options: DeviceOptions, topics: RegExp) {
  const device = await createDevice(options);
  describe(`conformance on ${name}`, () => {
    for (const item of cases) if (topics.test(item.id)) test(item.id, () => runCase(device, item));
  });
}

await conformanceTests('webgl2', await createDevice({ backend: 'webgl2' }));
// Unasked, a kernel that can run as fragments does so only if it has images, since the cases are small.
const hasImages = ({ parameters }: CompiledKernel) => parameters.some(({ kind }) => kind === 'image');
for (const stage of ['vertex', 'fragment'] as const) {
  const isOtherWay = (kernel: CompiledKernel) =>
    kernel.programs.webgl2?.fragments && hasImages(kernel) === (stage === 'vertex');
  await conformanceTests(`webgl2's ${stage} shaders`, await openWithStage(stage), {}, isOtherWay);
}
// These are the topics that use many attributes, varyings and textures, or that blend.
await someTopics(
  'webgl2 at the minimum limits, with no extension',
  { context: leastContext() },
  /^(own-index|scatter|phases|atomics|narrow|large)\//,
);
// All topics run on WebGPU in Node, through the same implementation.
await someTopics("the browser's webgpu", { backend: 'webgpu' }, /^(language|phases)\//);

describe('webgl2', () => {
  runtimeTests((options) => createDevice({ backend: 'webgl2', ...options }));
  logTests((options) => createDevice({ backend: 'webgl2', ...options }));
  for (const suite of [
    methodTests,
    fragmentTests,
    requestTests,
    limitTests,
    interopTests,
    textureTests,
    lifetimeTests,
    choiceTests,
    sampleTests,
  ])
    suite();
});

// Firefox runs them with its own limits and extensions.
describe('primitives on webgl2 at the minimum limits, with no extension', () =>
  primitiveTests(() => createDevice({ context: leastContext() }), 'gather'));
