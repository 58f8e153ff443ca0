// On WebGPU, each shader of a loop's body first looks at the loop's gate, and returns if that is closed. Indirect
// dispatches could do the same, but WebGPU validates each with a dispatch of its own, which costs far more.
import { asBuffer } from '../core/buffer.js';
import type { RuntimeDevice } from '../core/device.js';
import type { CompiledKernel } from '../core/format.js';
import { memoize } from '../core/layout.js';
import type { CheckingRecorder, Commands } from '../core/recorder.js';
import type { WebGpuBackend } from '../webgpu/backend.js';
import { COMPUTE_STAGE } from '../webgpu/flags.js';
import type { Stream } from '../webgpu/stream.js';
import type { Memory } from '../webgpu/tracked.js';
import type { Words } from './operands.js';
import { recorderOf } from './tape.js';

const GATE = 'typekernel_gate';

/** The gate is a uniform, so that barriers may follow it, and a kernel keeps all its storage buffers. */
const gatedCode = (code: string): string =>
  `${code.replace(/@compute[^{]*\{/, `$&if (${GATE} == 0u) { return; }`)}\n@group(1) @binding(0) var<uniform> ${GATE}: u32;`;

const gatingOf = memoize(({ raw, dispatcher }: WebGpuBackend) => {
  const layout = raw.createBindGroupLayout({ entries: [{ binding: 0, visibility: COMPUTE_STAGE, buffer: {} }] });
  return {
    /** A copy, which has pipelines of its own. */
    kernelFor: memoize((kernel: CompiledKernel): CompiledKernel => {
      const gated = { ...kernel };
      const program = dispatcher.programOf(gated);
      const describe = program.describe.bind(program);
      program.describe = (code) => describe(gatedCode(code), layout);
      return gated;
    }),
    groupFor: memoize(({ handle }: Memory) =>
      raw.createBindGroup({ layout, entries: [{ binding: 0, resource: { buffer: handle, size: 4 } }] }),
    ),
  };
});

/** Hands runs on to `commands`, for use within `withGate`. */
export function gatedRecorder(device: RuntimeDevice, commands: Commands): CheckingRecorder {
  const { kernelFor } = gatingOf(device.heap.backend as WebGpuBackend);
  return recorderOf(device, {
    dispatch: (run) => commands.dispatch({ ...run, kernel: kernelFor(run.kernel) }),
    // A run copies only to keep its subarrays apart. That is there and back, which changes nothing if the run is left out.
    copy: (from, to) => commands.copy(from, to),
    clear: (range) => commands.clear(range),
  });
}

/** The gate that each pass has bound. */
const boundGates = new WeakMap<GPUComputePassEncoder, GPUBindGroup>();

/** The gated runs of `work` do nothing if the first word of `gate`, which starts its buffer, is zero. */
export function withGate(device: RuntimeDevice, gate: Words, work: () => void): void {
  const backend = device.heap.backend as WebGpuBackend;
  const group = gatingOf(backend).groupFor(asBuffer('gate', gate).allocation.memory as Memory);
  const { stream } = backend;
  const [outer, open] = [stream.pass, (Object.getPrototypeOf(stream) as Stream).pass];
  stream.pass = (pipeline, own, offset) => {
    const pass = open.call(stream, pipeline, own, offset);
    if (boundGates.get(pass) !== group) {
      boundGates.set(pass, group);
      pass.setBindGroup(1, group);
    }
    return pass;
  };
  try {
    work();
  } finally {
    stream.pass = outer;
  }
}
