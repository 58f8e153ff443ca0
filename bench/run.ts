import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { createDevice } from 'typekernel';
import { create, globals } from 'webgpu';
import { Bench, type Suite } from './harness.js';
import { summaryLine, tableOf } from './table.js';

/** Runs the suites that the command line names, or all. A wrong result fails the process; a missed target does not. */
export async function runSuites(suites: Readonly<Record<string, () => Promise<{ default: Suite }>>>): Promise<never> {
  const options = { small: { type: 'boolean' }, json: { type: 'string' }, jobs: { type: 'string' } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  const unknown = positionals.find((name) => !Object.hasOwn(suites, name));
  if (unknown) throw new Error(`There is no suite "${unknown}". The suites are ${Object.keys(suites).join(', ')}.`);
  const jobs = Number(values.jobs ?? 1);
  if (!Number.isInteger(jobs) || jobs < 1) throw new Error(`--jobs takes a number of processes, not "${values.jobs}".`);

  // NVIDIA's driver would otherwise find an earlier run's pipelines on disk.
  process.env.__GL_SHADER_DISK_CACHE = '0';
  // The peers look for WebGPU where a browser has it.
  const dawn = create(['disable-dawn-features=timestamp_quantization']);
  Object.assign(globalThis, globals);
  Object.defineProperty(globalThis, 'navigator', { value: { gpu: dawn, userAgent: 'Node.js' }, configurable: true });

  const gpu = await createDevice({ backend: 'webgpu' });
  const raw = gpu.raw as GPUDevice;
  const { description, device, isFallbackAdapter } = raw.adapterInfo;
  const bench = new Bench(gpu, values.small ?? isFallbackAdapter, jobs);
  const adapter = `${device} (${description})`;
  console.log(`${adapter}${bench.small ? ': small sizes, which check the results but are too small to time' : ''}`);

  let failed = false;
  const fail = (what: string, error: unknown): void => {
    failed = true;
    console.error(`${what} failed:`, error);
  };
  raw.addEventListener('uncapturederror', ({ error }) => {
    fail('WebGPU', error.message);
    // A worker has no table to finish, and its parent must hear of it.
    if (process.connected) process.exit(1);
  });
  for (const name of positionals.length > 0 ? positionals : Object.keys(suites)) {
    const start = performance.now();
    await suites[name]()
      .then((suite) => suite.default(bench))
      .catch((error: unknown) => fail(name, error));
    console.log(`${name}: ${((performance.now() - start) / 1000).toFixed(1)} s`);
  }
  console.log(`\n${tableOf(bench.rows)}`);
  for (const summary of bench.summaries) console.log(summaryLine(summary));
  if (values.json)
    writeFileSync(
      values.json,
      `${JSON.stringify({ version: 1, adapter, rows: bench.rows, summaries: bench.summaries }, null, 2)}\n`,
    );
  // Dawn keeps the event loop alive.
  process.exit(failed ? 1 : 0);
}
