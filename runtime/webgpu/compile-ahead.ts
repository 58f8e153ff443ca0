import type { CompiledKernel, ShaderVariant } from '../core/format.js';
import type { Dispatcher } from './dispatcher.js';
import type { Program } from './program.js';
import { watch } from './tracked.js';

/** Compiles every variant that some launch gets. */
export async function compileAhead(dispatcher: Dispatcher, kernel: CompiledKernel): Promise<void> {
  const program = dispatcher.programOf(kernel);
  const variants = new Set(Array.from({ length: 31 }, (_, power) => dispatcher.variantFor(program, 2 ** power)));
  await Promise.all([...variants].map((variant) => compileVariant(dispatcher.device, program, variant)));
}

export function compileVariant(
  device: GPUDevice,
  program: Program,
  { code, specialised, shifted }: ShaderVariant,
): Promise<unknown> {
  return Promise.all([code, specialised, shifted].map((text) => text && compile(device, program, text)));
}

async function compile(device: GPUDevice, program: Program, code: string): Promise<void> {
  let compiling: Promise<GPUComputePipeline | undefined> | undefined;
  if (!program.pipelines.has(code)) {
    // After a failure, the synchronous way is taken, which gives the compiler's own message.
    void watch(
      device,
      () => (compiling = device.createComputePipelineAsync(program.describe(code)).catch(() => undefined)),
    );
  }
  const error = await program.pipeline(code, await compiling).created;
  if (error) throw error;
}
