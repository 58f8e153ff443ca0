/** A TypeGPU pipeline of one workgroup, which adds a uniform to each of that many totals. */
export function prepareTinyRuns(
  device: GPUDevice,
  threads: number,
): { run(amount: number): void; read(): Promise<number[]> };
