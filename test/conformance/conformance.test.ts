import { findBackend, openWithFirstVariants } from '../support/backends.js';
import { conformanceTests } from './suite.js';

// `BACKEND=cpu` in the environment narrows the run.
const backends = (['cpu', 'webgpu', 'webgpu-compatibility'] as const).filter(
  (name) => process.env.BACKEND?.split(',').includes(name) ?? true,
);

for (const name of backends) {
  const open = await findBackend(name);
  await conformanceTests(name, await open?.());
  if (name !== 'webgpu' || !open) continue;
  const device = await openWithFirstVariants();
  await conformanceTests(
    "webgpu's variants for large launches",
    device,
    {},
    ({ programs }) => programs.wgsl?.variants[0].hardwareOnly,
  );
}
