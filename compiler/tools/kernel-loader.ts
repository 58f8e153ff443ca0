import { writeSync } from 'node:fs';
import type { BuildOptions } from '../compiler.js';
import { CompileError, formatReport, onceEach } from '../diagnostics/report.js';
import type { MappedCode } from '../output/mapped-text.js';
import { ModuleBuilder, moduleOf, type Loaded } from './module-builder.js';

/** For a host that has no way to show reports: errors are thrown, and each warning is printed once. */
export function reporter(): (loaded: Loaded) => MappedCode {
  const isNew = onceEach();
  return ({ code, map, errors, warnings }) => {
    // What a loader's thread gives to the console is lost if the program ends soon after.
    for (const warning of warnings.filter(isNew)) writeSync(2, `${formatReport(warning)}\n\n`);
    if (code === undefined || !map) throw new Error(new CompileError(errors).message);
    return { code, map };
  };
}

/** Gives a kernel file's module to such a host. */
export function kernelLoader(root: string, options: BuildOptions): (path: string) => MappedCode {
  const [builder, reported] = [new ModuleBuilder(root, options), reporter()];
  return (path) => reported(moduleOf(builder.compile(path), 'js'));
}
