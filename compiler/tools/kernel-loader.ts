import { writeSync } from 'node:fs';
import type { BuildOptions } from '../compiler.js';
import { CompileError, formatReport, onceEach } from '../diagnostics/report.js';
import type { MappedCode } from '../output/mapped-text.js';
import { ModuleBuilder, moduleOf } from './module-builder.js';

/** Gives a kernel file's module to a host that has no way to show reports: errors are thrown, and warnings printed. */
export function kernelLoader(root: string, options: BuildOptions): (path: string) => MappedCode {
  const builder = new ModuleBuilder(root, options);
  const isNew = onceEach();
  return (path) => {
    const { code, map, errors, warnings } = moduleOf(builder.compile(path), 'js');
    // What a loader's thread gives to the console is lost if the program ends soon after.
    for (const warning of warnings.filter(isNew)) writeSync(2, `${formatReport(warning)}\n\n`);
    if (code === undefined || !map) throw new Error(new CompileError(errors).message);
    return { code, map };
  };
}
