import { asKernel } from './arguments.js';
import type { Backend } from './backend.js';
import type { CompiledKernel } from './format.js';

export async function prepareKernels(backend: Backend, kernels: CompiledKernel[]): Promise<void> {
  for (const kernel of kernels) {
    backend.assertSupports(asKernel(kernel));
    const twin = kernel.twin?.();
    if (twin) kernels.push(twin);
  }
  await Promise.all(kernels.map((kernel) => backend.prepare(kernel)));
}
