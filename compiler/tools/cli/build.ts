import { relative, resolve } from 'pathe';
import { Build, type BuiltKernel } from '../../build.js';
import { pipelineOptions } from '../../compiler.js';
import { disk, packageDirectory } from '../disk.js';
import { findInputs, requireKernelFiles } from '../inputs.js';
import { buildOptions, EXIT, type Flags } from './flags.js';
import { andWarnings, count, methodOf, printReports, refusalLines } from './messages.js';
import { ObservedDisk } from './observed-disk.js';
import { watch } from './watch.js';
import { writeOutput } from './write.js';

export async function build(inputs: string[], flags: Flags): Promise<number> {
  const rootDirectory = disk.realpath('.');
  const out = resolve(rootDirectory, flags.out);
  const { baseDirectory, folders } = findInputs(inputs, rootDirectory, disk);
  const observed = new ObservedDisk();
  const fileSystem = flags.watch ? observed.fileSystem : disk;
  const options = { rootDirectory, packageDirectory, baseDirectory, fileSystem };
  const builder = new Build(options, await pipelineOptions(buildOptions(flags)));
  const announced = new WeakSet<BuiltKernel>();
  let written: readonly string[] = [];

  const run = (): number => {
    const result = builder.run(requireKernelFiles(findInputs(inputs, rootDirectory, fileSystem), inputs));
    printReports(result);
    if (result.errors.length > 0) {
      console.error('Nothing was written.');
      return EXIT.errors;
    }
    written = writeOutput(result, out, builder.sources, written);
    for (const kernel of result.kernels) {
      if (!announced.has(kernel)) console.log(summaryOf(kernel));
      announced.add(kernel);
    }
    console.log(
      `Wrote ${count(result.kernels.length, 'kernel')} to ${relative(rootDirectory, out) || '.'}${andWarnings(result.warnings)}`,
    );
    return EXIT.success;
  };

  if (!flags.watch) return run();
  watch(builder, observed, folders, run);
  return EXIT.success;
}

function summaryOf(kernel: BuiltKernel): string {
  const targets = Object.entries(kernel.reflection.targets);
  const methods = targets.flatMap(([name, target]) => (methodOf(target) ? [`${name} uses ${methodOf(target)}`] : []));
  const title = `${kernel.directory}/${kernel.name}: ${targets.map(([name]) => name).join(', ')}`;
  return [title, ...methods, ...refusalLines(kernel)].join('\n  ');
}
