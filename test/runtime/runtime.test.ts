import { describe } from 'vitest';
import { findBackend } from '../support/backends.js';
import { runtimeTests } from './suites/index.js';

for (const name of ['cpu', 'webgpu', 'webgpu-compatibility'] as const) {
  const open = await findBackend(name);
  describe.skipIf(!open)(name, () => runtimeTests(open!));
}
