// Builds dist/: tsc's output, with the package's own kernel files compiled, so that its users need no plugin for them.
import { spawnSync } from 'node:child_process';
import { chmodSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'pathe';
import { globSync } from 'tinyglobby';
import { Compiler, pipelineOptions } from '../compiler/compiler.js';
import { CompileError, reportOf } from '../compiler/diagnostics/report.js';
import { javaScriptModule } from '../compiler/output/module.js';
import { RUNTIME_TARGETS } from '../compiler/targets/index.js';
import { disk, packageDirectory } from '../compiler/tools/disk.js';

const dist = join(packageDirectory, 'dist');
rmSync(dist, { recursive: true, force: true });

const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');
const { status } = spawnSync(process.execPath, [tsc, '-p', 'tsconfig.build.json'], {
  cwd: packageDirectory,
  stdio: 'inherit',
});
if (status !== 0) process.exit(1);

const compiler = new Compiler({ rootDirectory: packageDirectory, packageDirectory });
for (const name of globSync('{compiler,runtime}/**/*.kernel.ts', { cwd: packageDirectory })) {
  // The WebGPU backend's own kernels run nowhere else.
  const options = await pipelineOptions({ targets: name.startsWith('runtime/webgpu/') ? ['wgsl'] : RUNTIME_TARGETS });
  const [file] = compiler.compile([join(packageDirectory, name)], disk, options);
  if (file.diagnostics.length > 0) throw new CompileError(file.diagnostics.map(reportOf));
  writeFileSync(join(dist, name.replace(/\.ts$/, '.js')), javaScriptModule(file).code);
}
chmodSync(join(dist, 'compiler/tools/cli/main.js'), 0o755);
