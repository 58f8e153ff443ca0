import { createDevice } from 'typekernel';
import { afterAll, describe } from 'vitest';
import { findBackend } from '../support/backends.js';
import { simulationTests } from './simulations.js';

// The checked CPU also shows that no kernel has a race, goes out of range or makes a number that is not finite.
const checked = await createDevice({ check: { notFinite: true } });
const webgpu = await (await findBackend('webgpu'))?.();

describe('on the checked CPU', () => simulationTests(checked));
describe.skipIf(!webgpu)('on WebGPU', () => simulationTests(webgpu!));
afterAll(() => [checked, webgpu].forEach((device) => device?.dispose()));
