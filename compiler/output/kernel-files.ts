import type { CompiledFile } from '../compiler.js';
import { reflectionOf, type Reflection } from './reflection.js';

/** One kernel's shaders and reflection data. */
export interface KernelOutput {
  readonly name: string;
  readonly reflection: Reflection;
  /** The text of each shader and of the reflection JSON, by file name. */
  readonly files: Readonly<Record<string, string>>;
}

/** The front end gives kernels names that are fit for files, and differ even where case is ignored. */
export function kernelOutputs({ kernels }: CompiledFile): KernelOutput[] {
  return kernels.map((emitted) => {
    const { name } = emitted.kernel;
    const reflection = reflectionOf(emitted);
    const shaders = [...emitted.outputs.values()].flatMap(({ files }) => files);
    const files = [...shaders, { suffix: '.json', text: `${JSON.stringify(reflection, undefined, 2)}\n` }];
    return { name, reflection, files: Object.fromEntries(files.map(({ suffix, text }) => [name + suffix, text])) };
  });
}
