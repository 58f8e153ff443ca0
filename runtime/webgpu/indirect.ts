// Launches whose counts only the device knows.
import type { Grid } from '../core/backend.js';
import {
  LAUNCH_SIZE,
  type BufferParameter,
  type CompiledKernel,
  type Triple,
  type UniformParameter,
} from '../core/format.js';
import type { Dispatcher } from './dispatcher.js';
import { COPY_SRC, INDIRECT, STORAGE } from './flags.js';
import { planLaunch } from './plan-launch.kernel.js';
import { createMemory, whole, type Memory } from './tracked.js';

/** The kernel that runs ahead of each indirect dispatch. */
export const planner = (): CompiledKernel => planLaunch as unknown as CompiledKernel;

/** Gives memory that will hold the launch as the uniform block has it, and then the dispatch's own three counts. */
export function planIndirect(
  dispatcher: Dispatcher,
  { kind, counts }: Exclude<Grid<Memory>, { kind: 'threads' }>,
  covered: Triple,
  workgroupSize: Triple | undefined,
): Memory {
  const plan = (dispatcher.plan ??= createMemory(dispatcher.device, LAUNCH_SIZE + 12, STORAGE | INDIRECT | COPY_SRC));
  plan.internal = true;
  const kernel = planner();
  const [first, , ...rest] = kernel.parameters as [BufferParameter, BufferParameter, ...UniformParameter[]];
  const values = [kind === 'indirectThreads' ? [1, 1, 1] : workgroupSize!, covered, [dispatcher.maxWorkgroups]];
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
