// The CPU backend. Memory is ArrayBuffers, and each call has done its work when it returns.
import type { Backend, ByteRange, Dispatch, Limits } from '../core/backend.js';
import { assertWithin, TypekernelError } from '../core/errors.js';
import { LAUNCH_OFFSETS, MAX_LOG_LINES, MAX_THREADS, type CompiledKernel, type Triple } from '../core/format.js';
import { droppedLine, logLine, printLine } from '../core/log.js';
import type { DeviceOptions } from '../core/options.js';
import { programOf } from '../core/programs.js';
import { wrongArgument } from '../core/scalars.js';
import { loadCpuImages } from '../images/load.js';
import type { CpuImage, CpuRun } from './program.js';

/** Generated code works out offsets as i32. */
const MAX_BYTES = 2 ** 31 - 4;
const LIMITS: Limits = {
  maxBufferSize: MAX_BYTES,
  maxBindingSize: MAX_BYTES,
  maxImageSize2D: 16384,
  maxImageSize3D: 2048,
};

/** Which of a kernel's programs runs, and how. */
export interface Engine {
  readonly subgroupSize: number;
  /** Throws if the kernel lacks that program. */
  assertSupports(kernel: CompiledKernel): void;
  load(kernel: CompiledKernel): (run: CpuRun) => void;
  /** What rejects every read, once a run has gone wrong. */
  fault?(): Error | undefined;
}

const FAST: Engine = {
  subgroupSize: 32,
  assertSupports: (kernel) => programOf(kernel, 'cpu'),
  load: (kernel) => programOf(kernel, 'cpu').load(),
};

const bytesOf = ({ memory, offset, size }: ByteRange<ArrayBuffer>): Uint8Array => new Uint8Array(memory, offset, size);

function allocate(size: number): ArrayBuffer {
  assertWithin('The size in bytes', size, 'maxBufferSize', MAX_BYTES);
  try {
    return new ArrayBuffer(size);
  } catch (cause) {
    throw new TypekernelError('out-of-memory', `There is no room for ${size} more bytes`, { cause });
  }
}

function threadsOf({ kernel, grid }: Dispatch<ArrayBuffer, CpuImage>): Triple {
  if (grid.kind === 'threads') return grid.threads;
  const { memory, offset, size } = grid.counts;
  const [x, y = 1, z = 1] = new Uint32Array(memory, offset, size / 4);
  const [width, height, depth] = grid.kind === 'indirectWorkgroups' ? kernel.workgroupSize! : [1, 1, 1];
  const threads = [x * width, y * height, z * depth] as const;
  assertWithin('The number of threads along one axis', Math.max(...threads), 'maxThreads', MAX_THREADS);
  return threads;
}

export async function createBackend({
  check,
  log = printLine,
}: DeviceOptions): Promise<Backend<ArrayBuffer, CpuImage>> {
  const engine = check ? (await import('./check/index.js')).checkingEngine(check === true ? {} : check, log) : FAST;
  const loaded = new WeakMap<CompiledKernel, (run: CpuRun) => void>();
  const load = (kernel: CompiledKernel): ((run: CpuRun) => void) => {
    if (!loaded.has(kernel)) loaded.set(kernel, engine.load(kernel));
    return loaded.get(kernel)!;
  };
  const read = async (memory: ArrayBuffer, start?: number, end?: number): Promise<ArrayBuffer> => {
    const fault = engine.fault?.();
    if (fault) throw fault;
    // A wrapped buffer may be shared, and its slice would be too.
    return new Uint8Array(memory).slice(start, end).buffer;
  };

  const backend: Omit<Backend<ArrayBuffer, CpuImage>, 'images'> = {
    name: 'cpu',
    limits: LIMITS,
    features: ['f16', 'subgroups'],
    assertSupports: engine.assertSupports,
    prepare: async (kernel) => void load(kernel),
    dispatch(dispatch) {
      const { kernel, uniforms, resources } = dispatch;
      const threads = threadsOf(dispatch);
      if (threads.includes(0) || dispatch.gate?.skips!()) return;
      threads.forEach((count, axis) => {
        uniforms[LAUNCH_OFFSETS.threads / 4 + axis] = count;
        const side = kernel.wholeWorkgroups ? kernel.workgroupSize![axis] : 1;
        uniforms[LAUNCH_OFFSETS.workgroups / 4 + axis] = Math.ceil(count / side);
      });
      let lines = 0;
      load(kernel)({
        uniforms,
        resources,
        subgroupSize: engine.subgroupSize,
        log(site, thread, scalars) {
          let next = 0;
          if (lines++ < MAX_LOG_LINES) log(logLine(kernel, site, thread, () => scalars[next++]));
        },
      });
      if (lines > MAX_LOG_LINES) log(droppedLine(kernel, lines - MAX_LOG_LINES));
    },

    createBuffer: allocate,
    destroyBuffer() {},
    write: (to, bytes) => bytesOf(to).set(bytes),
    read: ({ memory, offset, size }) => read(memory, offset, offset + size),
    copy: (from, to) => bytesOf(to).set(bytesOf(from)),
    clear: (range) => bytesOf(range).fill(0),
    expose: (memory) => memory,
    wrap: (memory: ArrayBuffer) =>
      /ArrayBuffer]$/.test({}.toString.call(memory))
        ? { memory, offset: 0, size: memory.byteLength }
        : wrongArgument('handle', 'an ArrayBuffer', memory),

    lost: new Promise(() => {}),
    dispose() {},
  };
  const complete = backend as Backend<ArrayBuffer, CpuImage>;
  (await loadCpuImages())(complete);
  return complete;
}
