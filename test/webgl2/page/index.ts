import { createDevice } from 'typekernel';
import { describe } from 'vitest';
import { conformanceTests } from '../../conformance/suite.js';
import { runtimeTests } from '../../runtime/suites/index.js';
import { REFUSED_CASES } from '../refused-cases.js';
import { choiceTests } from './choice.js';
import { interopTests } from './interop.js';
import { lifetimeTests } from './lifetime.js';
import { limitTests } from './limits.js';
import { methodTests } from './methods.js';
import { sampleTests } from './samples.js';
import { watchedContext } from './watched-context.js';

await conformanceTests('webgl2', await createDevice({ backend: 'webgl2' }), REFUSED_CASES);
await conformanceTests(
  'webgl2 at the minimum limits',
  await createDevice({ context: watchedContext({ side: 2048 }).gl }),
  REFUSED_CASES,
);
describe('webgl2', () => {
  runtimeTests((options) => createDevice({ backend: 'webgl2', ...options }));
  for (const suite of [methodTests, limitTests, interopTests, lifetimeTests, choiceTests, sampleTests]) suite();
});
