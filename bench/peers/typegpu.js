// In JavaScript, so that the project type-checks without the peers installed.
import tgpu, { d } from 'typegpu';

export function prepareTinyRuns(device, threads) {
  const root = tgpu.initFromDevice({ device });
  const totals = root.createMutable(d.arrayOf(d.u32, threads));
  const amount = root.createUniform(d.u32);
  const compute = tgpu
    .computeFn({ in: { id: d.builtin.globalInvocationId }, workgroupSize: [threads] })('{ totals[in.id.x] += amount; }')
    .$uses({ totals, amount });
  const pipeline = root.createComputePipeline({ compute });
  return {
    run(value) {
      amount.write(value);
      pipeline.dispatchWorkgroups(1);
    },
    read: () => totals.read(),
  };
}
