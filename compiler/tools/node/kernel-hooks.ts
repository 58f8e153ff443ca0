// Node's module hooks for kernel files. They run in the loader's own thread.
import { writeSync } from 'node:fs';
import type { LoadHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { BuildOptions } from '../../compiler.js';
import { formatReport, onceEach, warningOf } from '../../diagnostics/report.js';
import { KERNEL_FILE } from '../disk.js';
import { CompileError, javaScriptModule, ModuleBuilder, reportOf } from '../module-builder.js';
import { withInlineMap } from '../inline-map.js';

let builder: ModuleBuilder;
const isNew = onceEach();

export function initialize(options: BuildOptions = {}): void {
  builder = new ModuleBuilder(process.cwd(), options);
}

export const load: LoadHook = async (url, context, next) => {
  if (!url.startsWith('file:') || !KERNEL_FILE.test(new URL(url).pathname)) return next(url, context);
  const file = await builder.compile(fileURLToPath(url));
  // What this thread gives to the console is lost if the program ends soon after.
  for (const warning of file.warnings.map(warningOf).filter(isNew)) writeSync(2, `${formatReport(warning)}\n\n`);
  if (file.diagnostics.length > 0) throw new Error(new CompileError(file.diagnostics.map(reportOf)).message);
  const { code, map } = javaScriptModule(file);
  return { format: 'module', source: withInlineMap(code, JSON.stringify(map)), shortCircuit: true };
};
