import type { CompiledFile } from '../compiler.js';
import { reflectionOf, type Reflection } from './reflection.js';

/** One kernel's shaders and reflection data. */
export interface KernelOutput {
  readonly name: string;
  readonly reflection: Reflection;
  /** The text of each shader and of the reflection JSON, by file name. */
  readonly files: Readonly<Record<string, string>>;
}

const LONGEST_STEM = 60;

export function kernelOutputs({ kernels }: CompiledFile): KernelOutput[] {
  const taken = new Set<string>();
  return kernels.map((emitted) => {
    const { name } = emitted.kernel;
    const stem = fileStem(name, taken);
    const reflection = reflectionOf(emitted, stem);
    const shaders = [...emitted.outputs.values()].flatMap(({ files }) => files);
    const files = [...shaders, { suffix: '.json', text: `${JSON.stringify(reflection, undefined, 2)}\n` }];
    return { name, reflection, files: Object.fromEntries(files.map(({ suffix, text }) => [stem + suffix, text])) };
  });
}

/** A name that is one harmless path segment, and differs from the others even where file names ignore case. */
function fileStem(name: string, taken: Set<string>): string {
  const words = name.match(/[\p{L}\p{N}_$]+/gu) ?? ['kernel'];
  const wanted = [...words.join('-')].slice(0, LONGEST_STEM).join('');
  let stem = wanted;
  for (let count = 2; taken.has(stem.toLowerCase()); count++) stem = `${wanted}-${count}`;
  taken.add(stem.toLowerCase());
  return stem;
}
