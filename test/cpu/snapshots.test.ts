// None of these kernels races, so the loads that the compiler adds to keep a reference's old value must not either.
import { createDevice } from 'typekernel';
import { afterAll, test } from 'vitest';
import { nameCases, runCase } from '../conformance/case.js';
import cases from '../conformance/ownership.cases.js';

const device = await createDevice({ check: { outOfRange: false } });
afterAll(() => device.dispose());

test.each(nameCases('ownership', cases))('$id has no race', (item) => runCase(device, item));
