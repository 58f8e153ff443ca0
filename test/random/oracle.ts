// Runs a program's own source as plain JavaScript, with the library's JavaScript bodies. The compiler has no part in it.
import * as glMatrix from 'gl-matrix';
import * as three from 'three';
import { ts } from 'ts-morph';
import * as lang from '../../runtime/lang/index.js';
import { imageModel } from './image-model.js';
import type { Argument, BufferArgument, Program, Triple } from './programs.js';

const ARRAYS = {
  i32: Int32Array,
  u32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
  u8: Uint8Array,
  i8: Int8Array,
  u16: Uint16Array,
  i16: Int16Array,
};
const PACKAGES: Record<string, object> = { 'gl-matrix': glMatrix, three };

function atomics(words: Int32Array) {
  return Array.from(words, (_, k) => ({
    ...Object.fromEntries(
      (['load', 'add', 'sub', 'and', 'or', 'xor', 'exchange', 'compareExchange'] as const).map((name) => [
        name,
        (...operands: number[]) => Reflect.apply(Atomics[name], Atomics, [words, k, ...operands]),
      ]),
    ),
    min: (x: number) => Atomics.exchange(words, k, Math.min(words[k], x)),
    max: (x: number) => Atomics.exchange(words, k, Math.max(words[k], x)),
  }));
}

/** Like a typed array, it drops a write past its end. */
const ofFixedLength = (items: unknown[]) =>
  new Proxy(items, { set: (_, key, value) => !Object.hasOwn(items, key) || Reflect.set(items, key, value) });

function memoryOf(arg: Argument): any {
  if ('value' in arg) return arg.value;
  if ('image' in arg) return imageModel(arg);
  if (arg.declared === 'Uint8ClampedArray') return new Uint8ClampedArray(arg.data);
  return arg.element === 'Item' ? structuredClone(arg.data) : new ARRAYS[arg.element](arg.data);
}

export const isOutput = (arg: Argument): arg is BufferArgument =>
  'data' in arg && !/^(readonly|Texture)/i.test(arg.declared);

/** The one change to the source: a kernel with barriers becomes a generator that yields at each. */
function yieldingAtBarriers(source: string): string {
  return source
    .replace(/kernel\(\{.*?\}, (\(.*\)) => \{/, 'kernel(function* $1 {')
    .replaceAll('workgroupBarrier()', 'yield')
    .replace(/workgroupUniformLoad\(tile, (\d+)\)/g, 'tile[$1]');
}

/** The body of the kernel `main`. It sees later changes to `library`. */
export function loadKernel(
  source: string,
  library: object,
  globals: object = {},
  ...before: ts.TransformerFactory<ts.SourceFile>[]
): (...args: unknown[]) => any {
  const compilerOptions = { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 };
  const { outputText } = ts.transpileModule(source, { compilerOptions, transformers: { before } });
  const exports: any = {};
  const names = {
    ...globals,
    exports,
    require: (name: string) => PACKAGES[name] ?? Object.assign(library, { kernel: (body: unknown) => body }),
  };
  new Function(...Object.keys(names), outputText)(...Object.values(names));
  return exports.main;
}

/** Counted along x, then y, then z. */
const pointsOf = ([width, height, depth]: Triple) =>
  Array.from({ length: width * height * depth }, (_, k) =>
    lang.vec3i(k % width, Math.floor(k / width) % height, Math.floor(k / width / height)),
  );

/** The contents of the writable buffers afterwards, by position. */
export function runAsJavaScript({ source, threads, workgroupSize, args }: Program): Record<number, unknown[]> {
  const library: any = { ...lang, threadCount: lang.vec3i(...threads) };
  const main = loadKernel(yieldingAtBarriers(source), library);
  const memory = args.map(memoryOf);
  const values = memory.map((each, k) => (args[k].declared.startsWith('Atomic') ? atomics(each) : each));
  const size = workgroupSize ?? [1, 1, 1];
  const localIds = pointsOf(size);
  const workgroups = [threads[0] / size[0], threads[1] / size[1], threads[2] / size[2]] as const;
  library.numWorkgroups = lang.vec3i(...workgroups);
  for (const workgroupId of pointsOf(workgroups)) {
    // No two shared arrays of a program have one length.
    const tiles: Record<number, unknown[]> = {};
    library.shared = (length: number) => (tiles[length] ??= ofFixedLength(lang.array(length)));
    const enter = (localIndex: number) => {
      const localId = localIds[localIndex];
      const globalId = workgroupId.mul(lang.vec3i(...size)).add(localId);
      Object.assign(library, { localIndex, localId, workgroupId, globalId });
    };
    const running = localIds.map((_, k) => (enter(k), main(...values)));
    let waiting = workgroupSize !== undefined;
    while (waiting) waiting = running.map((thread, k) => (enter(k), !thread.next().done)).includes(true);
  }
  return Object.fromEntries(args.flatMap((arg, k) => (isOutput(arg) ? [[k, [...memory[k]]]] : [])));
}
