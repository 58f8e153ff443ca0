// How long `typekernel build` takes for all targets, beside TypeScript's own work. Run `npm run build` first.
import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { createInterface } from 'node:readline';
import { join } from 'pathe';
import { packageDirectory } from '../../compiler/tools/disk.js';
import { SETTLE_MS } from '../../compiler/tools/cli/watch.js';
import { HELPER, kernelFile, KERNELS_PER_FILE } from './kernels.js';

const REPEATS = 5;
const CLI = join(packageDirectory, 'dist/compiler/tools/cli/main.js');

const TYPE_CHECK = `import { Project } from 'ts-morph';
const project = new Project({ tsConfigFilePath: 'tsconfig.json' });
const errors = project.getPreEmitDiagnostics();
if (errors.length > 0) throw new Error(project.formatDiagnosticsWithColorAndContext(errors));`;

const root = mkdtempSync(join(tmpdir(), 'typekernel-bench-'));
const write = (name: string, text: string): void => writeFileSync(join(root, name), text);

function makeProject(): void {
  mkdirSync(join(root, 'node_modules'));
  symlinkSync(packageDirectory, join(root, 'node_modules/typekernel'), 'junction');
  symlinkSync(join(packageDirectory, 'node_modules/ts-morph'), join(root, 'node_modules/ts-morph'), 'junction');
  const compilerOptions = { module: 'nodenext', strict: true, skipLibCheck: true, types: [] };
  write('package.json', '{ "type": "module" }');
  write('tsconfig.json', JSON.stringify({ compilerOptions, include: ['20'] }));
  write('check.js', TYPE_CHECK);
  for (const count of [20, 200]) {
    mkdirSync(join(root, String(count)));
    write(`${count}/helper.ts`, HELPER);
    for (let file = 0; file < count / KERNELS_PER_FILE; file++) write(`${count}/k${file}.kernel.ts`, kernelFile(file));
  }
}

function timeNode(args: string[], expected = ''): number {
  rmSync(join(root, 'out'), { recursive: true, force: true });
  const start = performance.now();
  const output = execFileSync(process.execPath, args, { cwd: root, encoding: 'utf8' });
  if (!output.includes(expected)) throw new Error(`Expected "${expected}" in:\n${output}`);
  return performance.now() - start;
}

/** From saving a file to the end of the build that follows, less the watcher's wait for further saves. */
async function timeRebuilds(): Promise<Record<'kernel' | 'file' | 'helper', number[]>> {
  const watcher = spawn(process.execPath, [CLI, 'build', '20', '--watch'], {
    cwd: root,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const lines = createInterface({ input: watcher.stdout })[Symbol.asyncIterator]();
  const idle = async (): Promise<void> => {
    while (!(await lines.next()).value.startsWith('Watching'));
  };
  const edit = async (name: string, text: string, marker: number): Promise<number> => {
    await new Promise((resolve) => setTimeout(resolve, 500));
    const start = performance.now();
    write(name, text);
    await idle();
    const time = performance.now() - start - SETTLE_MS;
    if (!readFileSync(join(root, 'out/k0/advance.wgsl'), 'utf8').includes(String(marker)))
      throw new Error('Stale output');
    return time;
  };
  const times = { kernel: [] as number[], file: [] as number[], helper: [] as number[] };
  try {
    await idle();
    for (let n = 6001; n <= 6000 + REPEATS; n++)
      times.kernel.push(await edit('20/k0.kernel.ts', kernelFile(0).replace('y < 0', `y < ${n}`), n));
    for (let n = 7001; n <= 7000 + REPEATS; n++) times.file.push(await edit('20/k0.kernel.ts', kernelFile(n), n));
    for (let n = 8001; n <= 8000 + REPEATS; n++)
      times.helper.push(await edit('20/helper.ts', HELPER.replace('0.01', `${n}`), n));
  } finally {
    watcher.kill();
  }
  return times;
}

const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1];

try {
  makeProject();
  const rounds = Array.from({ length: REPEATS }, () => [
    timeNode(['check.js']),
    timeNode([CLI, 'build', '20'], 'Wrote 20 kernels'),
    timeNode([CLI, 'build', '200'], 'Wrote 200 kernels'),
  ]);
  const [check, cold, large] = [0, 1, 2].map((column) => median(rounds.map((round) => round[column])));
  const rebuilds = await timeRebuilds();
  const row = (ms: number, base: number, of: string): object => ({
    ms: Math.round(ms),
    ratio: `${(ms / base).toFixed(2)} x ${of}`,
  });
  console.log(`${cpus()[0].model}, ${cpus().length} cores, Node ${process.versions.node}; medians of ${REPEATS}`);
  console.table({
    'load ts-morph, type-check 20 kernels': { ms: Math.round(check) },
    'cold build, 20 kernels in 5 files': row(cold, check, 'type check'),
    'cold build, 200 kernels in 50 files': row(large, cold, 'cold build'),
    'rebuild, one kernel edited': row(median(rebuilds.kernel), cold, 'cold build'),
    'rebuild, the 4 kernels of a file edited': row(median(rebuilds.file), cold, 'cold build'),
    'rebuild, a helper of 10 kernels edited': row(median(rebuilds.helper), cold, 'cold build'),
  });
} finally {
  rmSync(root, { recursive: true, force: true });
}
