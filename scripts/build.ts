// Builds dist/: tsc's output, with the package's own kernel files compiled, so that its users need no plugin for them.
import './v8-flags.cjs';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'pathe';
import { globSync } from 'tinyglobby';
import { Compiler, withTargets, type CompiledFile } from '../compiler/compiler.js';
import { CompileError, reportOf } from '../compiler/diagnostics/report.js';
import { javaScriptModule } from '../compiler/output/module.js';
import { emitKernel } from '../compiler/pipeline.js';
import { loadTargets, RUNTIME_TARGETS } from '../compiler/targets/index.js';
import { cpu } from '../compiler/targets/js/index.js';
import type { Target, TargetOutput } from '../compiler/targets/target.js';
import { uncheckedTwin } from '../compiler/tools/bundlers/modules.js';
import { disk, packageDirectory } from '../compiler/tools/disk.js';
import type { KernelInterface } from '../runtime/core/format.js';
import { hashOfSources } from './hashes.js';
import { languageSourcesModule } from './language-sources.js';
import { minifyGlsl } from './minify-glsl.js';

async function runTsc(outDir: string): Promise<void> {
  const manifest = createRequire(import.meta.url).resolve('typescript-7/package.json');
  const args = [join(manifest, '../bin/tsc'), '-p', 'tsconfig.build.json', '--outDir', outDir];
  const [status] = await once(spawn(process.execPath, args, { cwd: packageDirectory, stdio: 'inherit' }), 'close');
  if (status !== 0) throw new Error('tsc failed');
}

/** The file as `checkable: false` would give it. Only the CPU's code differs. */
function unchecked(file: CompiledFile): CompiledFile {
  const options = withTargets([cpu], { checkable: false });
  const kernels = file.kernels.map((emitted) => {
    const output = emitted.outputs.has('cpu') && emitKernel(emitted.kernel, options, [])!.outputs.get('cpu');
    return output ? { ...emitted, outputs: new Map(emitted.outputs).set('cpu', output) } : emitted;
  });
  return { ...file, kernels };
}

/** By the routes of primitives/route.ts. The programs that no device runs would be most of an app's bundle. */
function isRun({ name, sharedSize }: KernelInterface, target: string): boolean {
  if (sharedSize > 0 || /^(zeroWords|gates)|_(roomy|workgroups)/.test(name)) return target === 'wgsl';
  if (name === 'mergeRuns') return target === 'webgl2';
  if (name === 'joinByGathering') return target !== 'cpu';
  return !name.includes('_serial') || target !== 'webgl2';
}

const NOTHING: TargetOutput = { files: [], reflection: {} };

const onlyWhereRun = (target: Target): Target => ({
  ...target,
  emit: (kernel, described, options) =>
    isRun(described, target.name) ? target.emit(kernel, described, options) : NOTHING,
});

function withoutUnusedPrograms(file: CompiledFile): CompiledFile {
  const kernels = file.kernels.map((emitted) => ({
    ...emitted,
    outputs: new Map([...emitted.outputs].filter(([, output]) => output !== NOTHING)),
  }));
  return { ...file, kernels };
}

async function compileKernels(): Promise<Map<string, string>> {
  const compiler = new Compiler({ rootDirectory: packageDirectory, packageDirectory });
  const modules = new Map<string, string>();
  for (const name of globSync('{compiler,runtime}/**/*.kernel.ts', { cwd: packageDirectory })) {
    // The WebGPU backend's own kernels run nowhere else.
    const targets = await loadTargets(name.startsWith('runtime/webgpu/') ? ['wgsl'] : RUNTIME_TARGETS);
    const options = withTargets(targets.map(onlyWhereRun), {});
    const [file] = compiler.compile([join(packageDirectory, name)], disk, options).map(withoutUnusedPrograms);
    if (file.diagnostics.length > 0) throw new CompileError(file.diagnostics.map(reportOf));
    const script = name.replace(/\.ts$/, '.js');
    modules.set(script, javaScriptModule(file).code);
    if (name.startsWith('runtime/primitives/'))
      modules.set(uncheckedTwin(script), javaScriptModule(unchecked(file)).code);
  }
  return modules;
}

const dist = join(packageDirectory, 'dist');
const [STAMP, sources] = ['.sources', hashOfSources()];
// An install from git asks for the build twice, and so does CI.
if (disk.readFile(join(dist, STAMP)) === sources) process.exit(0);

// dist/ is replaced only by a build that is whole.
const staging = join(packageDirectory, `out/dist-${process.pid}`);
const tsc = runTsc(staging);
try {
  const [modules] = await Promise.all([compileKernels(), tsc]);
  for (const [name, code] of modules) writeFileSync(join(staging, name), code);
  for (const shaders of globSync('runtime/webgl2/*shaders.js', { cwd: staging, absolute: true }))
    writeFileSync(shaders, minifyGlsl(readFileSync(shaders, 'utf8')));
  writeFileSync(join(staging, 'compiler/language-sources.js'), languageSourcesModule());
  chmodSync(join(staging, 'compiler/tools/cli/main.js'), 0o755);
  writeFileSync(join(staging, STAMP), sources);
  rmSync(dist, { recursive: true, force: true });
  renameSync(staging, dist);
} finally {
  await Promise.allSettled([tsc]);
  rmSync(staging, { recursive: true, force: true });
}
