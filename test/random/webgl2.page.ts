// Runs in the browser.
import { createDevice } from 'typekernel';
import { evaluateKernel, parseTrial, runTrial } from './trial.js';

const device = createDevice({ backend: 'webgl2' });

export async function run(kernel: string, trial: string): Promise<void> {
  await runTrial(await device, evaluateKernel(kernel), parseTrial(trial));
}
