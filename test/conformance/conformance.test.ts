import { findBackend } from '../support/backends.js';
import { conformanceTests } from './suite.js';

// `BACKEND=cpu` in the environment narrows the run.
const backends = (['cpu', 'webgpu', 'webgpu-compatibility'] as const).filter(
  (name) => process.env.BACKEND?.split(',').includes(name) ?? true,
);

for (const name of backends) await conformanceTests(name, await (await findBackend(name))?.());
