// Runs a program's own source as plain JavaScript. Neither the compiler nor the runtime has a part in it.
import { transformSync } from 'esbuild';
import type { Argument, Program } from './programs.js';

const saturate = (low: number, high: number) => (x: number) => Math.min(Math.max(Math.trunc(Number(x)), low), high);

const LIBRARY = {
  array: (length: number) => new Array(length).fill(0),
  clamp: (x: number, low: number, high: number) => Math.min(Math.max(x, low), high),
  copy: structuredClone,
  countOneBits: (x: number) => (x >>> 0).toString(2).replaceAll('0', '').length,
  i32: saturate(-(2 ** 31), 2 ** 31 - 1),
  u32: saturate(0, 2 ** 32 - 1),
  kernel: (body: unknown) => body,
};

function atomics(words: Int32Array) {
  return Array.from(words, (_, k) => ({
    add: (x: number) => void (words[k] += x),
    sub: (x: number) => void (words[k] -= x),
    min: (x: number) => void (words[k] = Math.min(words[k], x)),
    max: (x: number) => void (words[k] = Math.max(words[k], x)),
  }));
}

function memoryOf(arg: Argument): any {
  if ('value' in arg) return arg.value;
  if (arg.element === 'Item') return structuredClone(arg.data);
  return arg.element === 'i32' ? Int32Array.from(arg.data) : Uint32Array.from(arg.data);
}

/** The one change to the source: a kernel with barriers becomes a generator that yields at each. */
function yieldingAtBarriers(source: string): string {
  return source
    .replace(/kernel\(\{.*?\}, (\(.*\)) => \{/, 'kernel(function* $1 {')
    .replaceAll('workgroupBarrier()', 'yield')
    .replace(/workgroupUniformLoad\(tile, (\d+)\)/g, 'tile[$1]');
}

/** The contents of the writable buffers afterwards, by position. */
export function runAsJavaScript({ source, threads, workgroupSize, args }: Program): Record<number, unknown[]> {
  const library: any = { ...LIBRARY, globalId: { x: 0 } };
  const module = { exports: {} as any };
  const { code } = transformSync(yieldingAtBarriers(source), { loader: 'ts', format: 'cjs' });
  new Function('module', 'require', code)(module, () => library);

  const memory = args.map(memoryOf);
  const values = memory.map((each, k) => (args[k].declared.startsWith('Atomic') ? atomics(each) : each));
  const size = workgroupSize ?? 1;
  for (let first = 0; first < threads; first += size) {
    let tile: Int32Array | undefined;
    library.shared = (length: number) => (tile ??= new Int32Array(length));
    const enter = (localIndex: number) => Object.assign(library, { localIndex, globalId: { x: first + localIndex } });
    const running = Array.from({ length: size }, (_, k) => (enter(k), module.exports.main(...values)));
    let waiting = workgroupSize !== undefined;
    while (waiting) waiting = running.map((thread, k) => (enter(k), !thread.next().done)).includes(true);
  }
  const isOutput = (arg: Argument) => 'data' in arg && !arg.declared.startsWith('readonly');
  // JSON has no negative zero, and neither have integers.
  return Object.fromEntries(
    args.flatMap((arg, k) => (isOutput(arg) ? [[k, JSON.parse(JSON.stringify([...memory[k]]))]] : [])),
  );
}
