// For running the suite on a device of which nothing is known beforehand.
import type { Device } from '../../runtime/index.js';
import { runCase, type Case } from './case.js';

export interface Verdict {
  readonly status: 'passed' | 'refused' | 'failed';
  readonly reason?: string;
}

/** A refusal is an answer only where `supports` foretold it. */
export function verdictOf(device: Device, item: Case): Promise<Verdict> {
  return runCase(device, item).then(
    () => ({ status: 'passed' }),
    (error) => ({
      status: error?.code === 'unsupported' && !device.supports(item.kernel) ? 'refused' : 'failed',
      reason: String(error),
    }),
  );
}
