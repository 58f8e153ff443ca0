// Launches whose counts only the device knows.
import type { ByteRange, Dispatch } from '../core/backend.js';
import {
  LAUNCH_OFFSETS,
  LAUNCH_SIZE,
  type BufferParameter,
  type CompiledKernel,
  type Triple,
  type UniformParameter,
} from '../core/format.js';
import type { Dispatcher } from './dispatcher.js';
import { COPY_SRC, INDIRECT, STORAGE } from './flags.js';
import { planLaunch } from './plan-launch.kernel.js';
import { createMemory, whole, type Memory, type Texture, type Use } from './tracked.js';

/** The kernel that runs ahead of each indirect dispatch. */
export const planner = (): CompiledKernel => planLaunch as unknown as CompiledKernel;

/** The length of the longest buffer stands in for the count. */
export function guessThreads({ kernel, uniforms }: Dispatch<Memory, Texture>): number {
  const lengths = kernel.parameters.map((each) => (each.kind === 'buffer' ? uniforms[each.lengthOffset / 4] : 0));
  return Math.max(1, ...lengths);
}

/** Gives memory that will hold the launch as the uniform block has it, and then the dispatch's own three counts. */
function planIndirect(dispatcher: Dispatcher, counts: ByteRange<Memory>, scale: Triple, covered: Triple): Memory {
  const plan = (dispatcher.plan ??= createMemory(dispatcher.device, LAUNCH_SIZE + 12, STORAGE | INDIRECT | COPY_SRC));
  plan.internal = true;
  const kernel = planner();
  const [first, , ...rest] = kernel.parameters as [BufferParameter, BufferParameter, ...UniformParameter[]];
  const values = [scale, covered, [dispatcher.maxWorkgroups]];
  const uniforms = new Int32Array(kernel.uniformSize / 4);
  uniforms[first.lengthOffset / 4] = counts.size / 4;
  rest.forEach(({ offset }, index) => uniforms.set(values[index], offset / 4));
  dispatcher.stream.use([{ memory: plan, writes: true, replaces: true }]);
  dispatcher.encode({
    kernel,
    grid: { kind: 'threads', threads: [1, 1, 1] },
    resources: [counts, whole(plan)],
    uniforms,
  });
  return plan;
}

/** `begin` gives the pass, with the kernel and the uniforms at that offset bound, and notes the `uses`. */
export function dispatchIndirect(
  dispatcher: Dispatcher,
  { kernel, grid, uniforms }: Dispatch<Memory, Texture>,
  covered: Triple,
  uses: Use[],
  begin: (offset: number) => GPUComputePassEncoder,
): void {
  const { stream } = dispatcher;
  const { counts } = grid as { counts: ByteRange<Memory> };
  const plan = planIndirect(
    dispatcher,
    counts,
    grid.kind === 'indirectThreads' ? [1, 1, 1] : kernel.workgroupSize!,
    covered,
  );
  // The copy changes this block, so no other run may share it. No other has this word.
  uniforms[LAUNCH_OFFSETS.folded / 4] = -1;
  const offset = stream.placeUniforms(uniforms);
  stream.encoder().copyBufferToBuffer(plan.handle, 0, stream.uniforms.handle, offset, LAUNCH_SIZE);
  uses.push({ memory: plan });
  begin(offset).dispatchWorkgroupsIndirect(plan.handle, LAUNCH_SIZE);
}
