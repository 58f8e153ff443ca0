// Builds dist/: tsc's output, with the package's own kernel files compiled, so that its users need no plugin for them.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'pathe';
import { globSync } from 'tinyglobby';
import { Compiler, pipelineOptions, type CompiledFile } from '../compiler/compiler.js';
import { CompileError, reportOf } from '../compiler/diagnostics/report.js';
import { javaScriptModule } from '../compiler/output/module.js';
import { RUNTIME_TARGETS } from '../compiler/targets/index.js';
import { cpu } from '../compiler/targets/js/index.js';
import { uncheckedTwin } from '../compiler/tools/bundlers/modules.js';
import { disk, packageDirectory } from '../compiler/tools/disk.js';
import type { KernelInterface } from '../runtime/core/format.js';
import { languageSourcesModule } from './language-sources.js';
import { minifyGlsl } from './minify-glsl.js';

async function runTsc(outDir: string): Promise<void> {
  const args = [
    createRequire(import.meta.url).resolve('typescript/bin/tsc'),
    '-p',
    'tsconfig.build.json',
    '--outDir',
    outDir,
  ];
  const [status] = await once(spawn(process.execPath, args, { cwd: packageDirectory, stdio: 'inherit' }), 'close');
  if (status !== 0) throw new Error('tsc failed');
}

/** The file as `checkable: false` would give it. Only the CPU's code differs. */
function unchecked(file: CompiledFile): CompiledFile {
  const kernels = file.kernels.map((emitted) => {
    const output = cpu.emit(emitted.kernel, emitted.described, { optimize: true, checkable: false });
    return { ...emitted, outputs: new Map(emitted.outputs).set('cpu', output) };
  });
  return { ...file, kernels };
}

/** By the routes of primitives/route.ts. The programs that no device runs would be most of an app's bundle. */
function isRun({ name, sharedSize }: KernelInterface, target: string): boolean {
  if (sharedSize > 0 || /^(zeroWords|gates)|_(roomy|workgroups)/.test(name)) return target === 'wgsl';
  if (name === 'mergeRuns') return target === 'webgl2';
  if (/^(joinByGathering|copyWords|copyBytes)$/.test(name)) return target !== 'cpu';
  return !name.includes('_serial') || target !== 'webgl2';
}

function withoutUnusedPrograms(file: CompiledFile): CompiledFile {
  const kernels = file.kernels.map((emitted) => ({
    ...emitted,
    outputs: new Map([...emitted.outputs].filter(([target]) => isRun(emitted.described, target))),
  }));
  return { ...file, kernels };
}

async function compileKernels(): Promise<Map<string, string>> {
  const compiler = new Compiler({ rootDirectory: packageDirectory, packageDirectory });
  const modules = new Map<string, string>();
  for (const name of globSync('{compiler,runtime}/**/*.kernel.ts', { cwd: packageDirectory })) {
    // The WebGPU backend's own kernels run nowhere else.
    const options = await pipelineOptions({ targets: name.startsWith('runtime/webgpu/') ? ['wgsl'] : RUNTIME_TARGETS });
    const [file] = compiler.compile([join(packageDirectory, name)], disk, options);
    if (file.diagnostics.length > 0) throw new CompileError(file.diagnostics.map(reportOf));
    const script = name.replace(/\.ts$/, '.js');
    modules.set(script, javaScriptModule(withoutUnusedPrograms(file)).code);
    if (name.startsWith('runtime/primitives/'))
      modules.set(uncheckedTwin(script), javaScriptModule(withoutUnusedPrograms(unchecked(file))).code);
  }
  return modules;
}

// dist/ is replaced only by a build that is whole.
const staging = join(packageDirectory, `out/dist-${process.pid}`);
const dist = join(packageDirectory, 'dist');
const tsc = runTsc(staging);
try {
  const [modules] = await Promise.all([compileKernels(), tsc]);
  for (const [name, code] of modules) writeFileSync(join(staging, name), code);
  for (const shaders of globSync('runtime/webgl2/*shaders.js', { cwd: staging, absolute: true }))
    writeFileSync(shaders, minifyGlsl(readFileSync(shaders, 'utf8')));
  writeFileSync(join(staging, 'compiler/language-sources.js'), languageSourcesModule());
  chmodSync(join(staging, 'compiler/tools/cli/main.js'), 0o755);
  rmSync(dist, { recursive: true, force: true });
  renameSync(staging, dist);
} finally {
  await Promise.allSettled([tsc]);
  rmSync(staging, { recursive: true, force: true });
}
