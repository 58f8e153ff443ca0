import { basename, dirname, resolve } from 'pathe';
import { ancestorsOf, type FileSystem } from '../front/workspace/file-system.js';
import { KERNEL_FILE } from '../kernel-file.js';

/** The files or folders that a build was given cannot be used. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

export interface Inputs {
  /** Absolute and sorted. */
  readonly kernelFiles: readonly string[];
  /** The folders among the inputs. */
  readonly folders: readonly string[];
  /** The deepest directory that holds every input. */
  readonly baseDirectory: string;
}

/** Finds the kernel files that some files and folders stand for. `inMemory` lists the files that are not on the disk. */
export function findInputs(
  inputs: readonly string[],
  rootDirectory: string,
  fileSystem: FileSystem,
  inMemory: readonly string[] = [],
): Inputs {
  const files: string[] = [];
  const folders: string[] = [];
  for (const input of inputs) {
    const path = resolve(rootDirectory, input);
    if (fileSystem.directoryExists(path)) folders.push(fileSystem.realpath(path));
    else if (!fileSystem.fileExists(path)) throw new InputError(`There is no file or folder "${input}".`);
    else if (KERNEL_FILE.test(path)) files.push(fileSystem.realpath(path));
    else throw new InputError(`"${input}" is not a kernel file: its name must end in .kernel.ts.`);
  }
  const found = folders.flatMap((cwd) => [
    ...(fileSystem.find?.(cwd, '**/*.kernel.{ts,mts}') ?? []),
    ...inMemory.filter((path) => KERNEL_FILE.test(path) && ancestorsOf(path).includes(cwd)),
  ]);
  const [first = rootDirectory, ...others] = [...folders, ...files.map((path) => dirname(path))];
  const holdsOthers = (directory: string): boolean =>
    others.every((other) => other === directory || ancestorsOf(other).includes(directory));
  return {
    kernelFiles: [...new Set([...files, ...found])].sort(),
    folders,
    baseDirectory: [first, ...ancestorsOf(first)].find(holdsOthers) ?? rootDirectory,
  };
}

export function requireKernelFiles({ kernelFiles }: Inputs, inputs: readonly string[]): readonly string[] {
  if (kernelFiles.length === 0) throw new InputError(`There is no *.kernel.ts file in ${inputs.join(', ')}.`);
  const twin = kernelFiles.find((path) => path.endsWith('.mts') && kernelFiles.includes(path.replace(/mts$/, 'ts')));
  if (twin)
    throw new InputError(`${basename(twin)} and the .ts file beside it would share one output folder. Rename one.`);
  return kernelFiles;
}
