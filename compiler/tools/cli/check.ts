import { compile } from '../../index.js';
import { buildOptions, EXIT, type Flags } from './flags.js';
import { andWarnings, count, printReports, refusalLines } from './messages.js';

const JSON_VERSION = 1;

export async function check(inputs: string[], flags: Flags): Promise<number> {
  const result = await compile({ inputs, ...buildOptions(flags) });
  const { errors, warnings, kernels } = result;
  if (!flags.json) printReports(result);
  if (flags.json) {
    const summaries = kernels.map(({ reflection: { name, source, targets, refusals } }) => ({
      name,
      source,
      targets: Object.keys(targets),
      refusals,
    }));
    console.log(JSON.stringify({ version: JSON_VERSION, errors, warnings, kernels: summaries }, undefined, 2));
  } else if (errors.length === 0) {
    for (const kernel of kernels) for (const line of refusalLines(kernel)) console.log(`${kernel.name}: ${line}`);
    console.log(`No errors in ${count(kernels.length, 'kernel')}${andWarnings(warnings)}.`);
  }
  return errors.length > 0 ? EXIT.errors : EXIT.success;
}
