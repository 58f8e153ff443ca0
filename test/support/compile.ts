// Compiles kernels from strings. All calls in a test file share one compiler.
import { transformSync } from 'esbuild';
import { createRequire } from 'node:module';
import { dirname, join } from 'pathe';
import { Compiler, pipelineOptions, type BuildOptions, type CompiledFile } from '../../compiler/compiler.js';
import { CompileError, reportOf, warningOf, type Report } from '../../compiler/diagnostics/report.js';
import { memoryFileSystem } from '../../compiler/front/workspace/file-system.js';
import type { Kernel } from '../../compiler/ir/nodes.js';
import { kernelOutputs } from '../../compiler/output/kernel-files.js';
import { typeScriptModule } from '../../compiler/output/module.js';
import { RUNTIME_TARGETS, TARGET_NAMES } from '../../compiler/targets/index.js';
import { disk, KERNEL_FILE, packageDirectory } from '../../compiler/tools/disk.js';
import { chosenTargets } from '../../scripts/targets.js';

/** The text of main.kernel.ts; or files by relative path, of which the first kernel file is the one meant. */
export type Source = string | Record<string, string>;

const ROOT = '/project';
const compiler = new Compiler({ rootDirectory: ROOT, packageDirectory });

function filesOf(source: Source) {
  const named = typeof source === 'string' ? { 'main.kernel.ts': source } : source;
  return new Map(Object.entries(named).map(([name, text]) => [join(ROOT, name), text]));
}

async function compileAll(source: Source, options: BuildOptions, fallback = TARGET_NAMES): Promise<CompiledFile[]> {
  const files = filesOf(source);
  const targets = options.targets ?? fallback.filter((name) => chosenTargets?.includes(name) ?? true);
  const paths = [...files.keys()].filter((path) => KERNEL_FILE.test(path));
  return compiler.compile(paths, memoryFileSystem(files, disk), await pipelineOptions({ ...options, targets }));
}

function checked(files: CompiledFile[]): CompiledFile[] {
  const diagnostics = files.flatMap((file) => file.diagnostics);
  if (diagnostics.length > 0) throw new CompileError(diagnostics.map(reportOf));
  return files;
}

/** The errors in a source. No target is built unless the options name it; `require` makes a refusal an error. */
export async function diagnosticsOf(source: Source, options: BuildOptions = {}): Promise<Report[]> {
  const [file] = await compileAll(source, options, []);
  return file.diagnostics.map(reportOf);
}

/** The warnings in a source, which must have no errors. No target is built unless the options name it. */
export async function warningsOf(source: Source, options: BuildOptions = {}): Promise<Report[]> {
  const [file] = checked(await compileAll(source, options, []));
  return file.warnings.map(warningOf);
}

/** The front end's IR of each kernel, by name. */
export async function lowerKernels(source: Source): Promise<Record<string, Kernel>> {
  const [file] = checked(await compileAll(source, {}, []));
  return Object.fromEntries(file.kernels.map(({ kernel }) => [kernel.name, kernel]));
}

/** `files` has every shader and reflection JSON by file name, and `reflection` each kernel's by its name. */
export async function compileSource(source: Source, options: BuildOptions = {}) {
  const [file] = checked(await compileAll(source, options));
  const kernels = kernelOutputs(file);
  return {
    files: Object.assign({}, ...kernels.map(({ files }) => files)) as Record<string, string>,
    reflection: Object.fromEntries(kernels.map(({ name, reflection }) => [name, reflection])),
    module: typeScriptModule(file),
  };
}

const RUNTIME: Record<string, () => Promise<unknown>> = {
  typekernel: () => import('typekernel'),
  'typekernel/compiled': () => import('typekernel/compiled'),
  'typekernel/primitives': () => import('typekernel/primitives'),
};

/** The exports of the compiled kernel file, using the same runtime as the test. */
export async function loadKernels(source: Source, options: BuildOptions = {}): Promise<Record<string, any>> {
  const compiled = checked(await compileAll(source, options, RUNTIME_TARGETS));
  const texts = filesOf(source);
  for (const file of compiled) texts.set(file.source.path, typeScriptModule(file).code);

  const scripts = new Map<string, string>();
  const modules = new Map<string, { exports: any }>();
  for (const [path, text] of texts) {
    if (!/\.[jt]s$/.test(path)) continue;
    const { code } = transformSync(text, { loader: 'ts', format: 'cjs', target: 'es2022' });
    scripts.set(path, code);
    for (const [name, load] of Object.entries(RUNTIME)) {
      if (code.includes(`require("${name}")`)) modules.set(name, { exports: await load() });
    }
  }

  const evaluate = (path: string): any => {
    if (!modules.has(path)) {
      const module = { exports: {} };
      modules.set(path, module);
      const require = (specifier: string) => {
        if (specifier in RUNTIME) return evaluate(specifier);
        if (!specifier.startsWith('.')) return createRequire(path)(specifier);
        const stem = join(dirname(path), specifier).replace(/\.[jt]s$/, '');
        const found = [`${stem}.ts`, `${stem}.js`, `${stem}/index.ts`].find((candidate) => scripts.has(candidate));
        if (!found) throw new Error(`loadKernels cannot find ${specifier}`);
        return evaluate(found);
      };
      new Function('module', 'require', `'use strict';${scripts.get(path)}`)(module, require);
    }
    return modules.get(path)!.exports;
  };
  return evaluate(compiled[0].source.path);
}
