import { hashU32, u32, type Device } from 'typekernel';
import { check } from '../check.js';
import { countBytes } from './histogram.kernel.js';

export async function countWithAtomics(gpu: Device): Promise<string> {
  const values = Uint32Array.from({ length: 500_000 }, (_, i) => hashU32(i));

  const bins = gpu.buffer(u32, 256);
  gpu.run(countBytes, { threads: values.length }, gpu.buffer(u32, values), bins);

  const counts = new Uint32Array(256);
  for (const value of values) counts[value & 255]++;
  check('bins', await bins.read(), counts);
  return `counted ${values.length} values into 256 bins`;
}
