// On WebGPU, each shader of a loop's body first looks at the loop's gate, and returns if that is closed. Indirect
// dispatches could do the same, but WebGPU validates each with a dispatch of its own, which costs far more.
import type { Dispatch } from '../core/backend.js';
import { asBuffer } from '../core/buffer.js';
import type { RuntimeDevice } from '../core/device.js';
import type { CompiledKernel } from '../core/format.js';
import { memoize } from '../core/layout.js';
import { CheckingRecorder } from '../core/recorder.js';
import type { WebGpuBackend } from '../webgpu/backend.js';
import { COMPUTE_STAGE } from '../webgpu/flags.js';
import type { Memory } from '../webgpu/tracked.js';
import type { Words } from './operands.js';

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

/** The gate that each pass has bound. */
const boundGates = new WeakMap<GPUComputePassEncoder, GPUBindGroup>();

/** Hands runs on to `on`. They do nothing if the first word of `gate`, which starts its buffer, is zero. */
export function behindGate({ commands }: CheckingRecorder, device: RuntimeDevice, gate: Words): CheckingRecorder {
  const backend = device.heap.backend as WebGpuBackend;
  const { kernelFor, groupFor } = gatingOf(backend);
  const memory = asBuffer('gate', gate).allocation.memory as Memory;
  const group = groupFor(memory);
  const { stream } = backend;
  const open = stream.pass;

  const openWithGate: typeof open = (pipeline, own, offset) => {
    const pass = open.call(stream, pipeline, own, offset);
    if (boundGates.get(pass) !== group) {
      boundGates.set(pass, group);
      pass.setBindGroup(1, group);
    }
    return pass;
  };
  const dispatch = (run: Dispatch<unknown, unknown>): void => {
    stream.pass = openWithGate;
    try {
      commands.dispatch({ ...run, kernel: kernelFor(run.kernel) });
    } finally {
      stream.pass = open;
    }
  };
  // A run copies only to keep its subarrays apart. That is there and back, which changes nothing if the run is left out.
  const recorder = new CheckingRecorder(device.heap, {
    dispatch,
    copy: (from, to) => commands.copy(from, to),
    clear: (range) => commands.clear(range),
  });
  return Object.assign(recorder, { device });
}
