import { describe } from 'vitest';
import { findBackend, openWithFirstVariants } from '../support/backends.js';
import { bufferTests } from './suites/buffers.js';
import { runtimeTests } from './suites/index.js';
import { launchTests } from './suites/launches.js';

for (const name of ['cpu', 'webgpu', 'webgpu-compatibility'] as const) {
  const open = await findBackend(name);
  describe.skipIf(!open)(name, () => runtimeTests(open!));
  if (name !== 'webgpu') continue;
  describe.skipIf(!open)("webgpu's variants for large launches", () => {
    bufferTests(openWithFirstVariants);
    launchTests(openWithFirstVariants);
  });
}
