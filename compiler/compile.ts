// `compile`, over whatever files its host has.
import { resolve } from 'pathe';
import { Build, type CompileResult } from './build.js';
import { pipelineOptions, type BuildOptions } from './compiler.js';
import { memoryFileSystem, type FileSystem } from './front/workspace/file-system.js';
import { KERNEL_FILE } from './kernel-file.js';
import { findInputs, requireKernelFiles } from './tools/inputs.js';
import { assertToolOptions } from './tools/options.js';

/** What `compile` takes. */
export interface CompileOptions extends BuildOptions {
  /** Kernel files, and folders to search for them. Default: the kernel files in `files`, or else `root`. */
  readonly inputs?: readonly string[];
  /** Source text by path. These stand in front of the disk, and need not be on it. */
  readonly files?: Readonly<Record<string, string>>;
  /** What other paths, given or reported, are relative to. Default: the working directory. */
  readonly root?: string;
}

export async function compileOn(
  host: FileSystem,
  packageDirectory: string,
  options: CompileOptions,
): Promise<CompileResult> {
  assertToolOptions(options);
  const root = resolve(options.root ?? '.');
  const rootDirectory = host.directoryExists(root) ? host.realpath(root) : root;
  const files = new Map(
    Object.entries(options.files ?? {}).map(([name, text]) => [resolve(rootDirectory, name), text]),
  );
  const fileSystem = memoryFileSystem(files, host);
  const given = [...files.keys()].filter((path) => KERNEL_FILE.test(path));
  const inputs = options.inputs ?? (given.length > 0 ? given : ['.']);
  const found = findInputs(inputs, rootDirectory, fileSystem, given);
  const { baseDirectory } = found;
  const build = new Build(
    { rootDirectory, packageDirectory, baseDirectory, fileSystem },
    await pipelineOptions(options),
  );
  return build.run(requireKernelFiles(found, inputs));
}
