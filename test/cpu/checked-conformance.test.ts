// The instrumented code gives the same results. The cases go out of range, and some race, on purpose.
import { createDevice } from 'typekernel';
import { conformanceTests } from '../conformance/suite.js';

await conformanceTests('the checked CPU', await createDevice({ check: { races: false, outOfRange: false } }));
