import type { AnyBuffer, Device } from 'typekernel';
import type { Contender } from '../harness.js';

/** Runs WGSL on the raw device. Resources take bindings from 0 on; a typed array becomes a uniform buffer. */
export function handWritten(
  gpu: Device,
  code: string,
  resources: readonly (AnyBuffer | GPUTexture | GPUSampler | Float32Array<ArrayBuffer> | Uint32Array<ArrayBuffer>)[],
  [x, y = 1, z = 1]: readonly number[],
): Contender['run'] {
  const device = gpu.raw as GPUDevice;
  const pipeline = device.createComputePipeline({
    layout: 'auto',
    compute: { module: device.createShaderModule({ code }) },
  });
  const entries = resources.map((resource, binding) => {
    if ('createView' in resource) return { binding, resource: resource.createView() };
    if (resource instanceof GPUSampler) return { binding, resource };
    if ('raw' in resource) return { binding, resource: { buffer: resource.raw as GPUBuffer } };
    const buffer = device.createBuffer({
      size: resource.byteLength,
      usage: GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST,
    });
    device.queue.writeBuffer(buffer, 0, resource);
    return { binding, resource: { buffer } };
  });
  const group = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
  return (openPass) => {
    const pass = openPass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.dispatchWorkgroups(x, y, z);
  };
}

const ROW = 32_768;

/** An entry point's head, up to `let i = ...;` with the thread's number, and its workgroups for that many threads. */
export function linearLaunch(threads: number, size: number): { head: string; workgroups: [number, number] } {
  const count = Math.ceil(threads / size);
  const head = `
    @compute @workgroup_size(${size})
    fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32,
            @builtin(workgroup_id) group: vec3u) {
      let i = id.x + id.y * ${ROW * size}u;
      let groupIndex = group.x + group.y * ${ROW}u;`;
  return { head, workgroups: [Math.min(count, ROW), Math.ceil(count / ROW)] };
}
