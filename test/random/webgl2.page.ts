// Runs in the browser.
import { createDevice } from 'typekernel';
import { runCase } from '../conformance/case.js';
import { caseOf, evaluateKernel } from './trial.js';

const device = createDevice({ backend: 'webgl2' });

export async function run(kernel: string, trial: string): Promise<void> {
  await runCase(await device, caseOf(evaluateKernel(kernel), JSON.parse(trial)));
}
