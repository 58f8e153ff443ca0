import { compile } from '../../index.js';
import { buildOptions, EXIT, type Flags } from './flags.js';
import { count, printErrors, refusalLines } from './messages.js';

const JSON_VERSION = 1;

export async function check(inputs: string[], flags: Flags): Promise<number> {
  const { errors, kernels } = await compile({ inputs, ...buildOptions(flags) });
  if (flags.json) {
    const summaries = kernels.map(({ reflection: { name, source, targets, refusals } }) => ({
      name,
      source,
      targets: Object.keys(targets),
      refusals,
    }));
    console.log(JSON.stringify({ version: JSON_VERSION, errors, kernels: summaries }, undefined, 2));
  } else if (errors.length > 0) {
    printErrors(errors);
  } else {
    for (const kernel of kernels) for (const line of refusalLines(kernel)) console.log(`${kernel.name}: ${line}`);
    console.log(`No errors in ${count(kernels.length, 'kernel')}.`);
  }
  return errors.length > 0 ? EXIT.errors : EXIT.success;
}
