// Node's module hooks for kernel files. They run in the loader's own thread.
import { writeSync } from 'node:fs';
import type { LoadHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { BuildOptions } from '../../compiler.js';
import { CompileError, formatReport, onceEach } from '../../diagnostics/report.js';
import { KERNEL_FILE } from '../disk.js';
import { ModuleBuilder, moduleOf } from '../module-builder.js';
import { withInlineMap } from '../inline-map.js';

let builder: ModuleBuilder;
const isNew = onceEach();

export function initialize(options: BuildOptions = {}): void {
  builder = new ModuleBuilder(process.cwd(), options);
}

export const load: LoadHook = async (url, context, next) => {
  if (!url.startsWith('file:') || !KERNEL_FILE.test(new URL(url).pathname)) return next(url, context);
  const { code, map, errors, warnings } = moduleOf(await builder.compile(fileURLToPath(url)), 'js');
  // What this thread gives to the console is lost if the program ends soon after.
  for (const warning of warnings.filter(isNew)) writeSync(2, `${formatReport(warning)}\n\n`);
  if (code === undefined) throw new Error(new CompileError(errors).message);
  return { format: 'module', source: withInlineMap(code, JSON.stringify(map)), shortCircuit: true };
};
