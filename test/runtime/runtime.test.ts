import { runInNewContext } from 'node:vm';
import { describe } from 'vitest';
import { findBackend, openWithFirstVariants } from '../support/backends.js';
import { bufferTests } from './suites/buffers.js';
import { runtimeTests } from './suites/index.js';
import { launchTests } from './suites/launches.js';
import { memoryKindTests } from './suites/memory-kinds.js';

for (const name of ['cpu', 'webgpu', 'webgpu-compatibility'] as const) {
  const open = await findBackend(name);
  describe.skipIf(!open)(name, () => {
    runtimeTests(open!);
    memoryKindTests(open!, { "another realm's": () => runInNewContext('new ArrayBuffer(64)') });
  });
  if (name !== 'webgpu') continue;
  describe.skipIf(!open)("webgpu's variants for large launches", () => {
    bufferTests(openWithFirstVariants);
    launchTests(openWithFirstVariants);
  });
}
