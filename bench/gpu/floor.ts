type Command = (encoder: GPUCommandEncoder) => void;
type PassCommand = (pass: GPUComputePassEncoder) => void;

/** Stands for a compute pass, and notes its commands. */
function listenToPass(real: GPUComputePassEncoder, commands: PassCommand[]): object {
  const both = (command: PassCommand): void => {
    commands.push(command);
    command(real);
  };
  return {
    setPipeline: (pipeline: GPUComputePipeline) => both((pass) => pass.setPipeline(pipeline)),
    setBindGroup: (index: number, group: GPUBindGroup, offsets: number[]) =>
      both((pass) => pass.setBindGroup(index, group, offsets)),
    dispatchWorkgroups: (x: number, y: number, z: number) => both((pass) => pass.dispatchWorkgroups(x, y, z)),
    end: () => both((pass) => pass.end()),
  };
}

/** Stands for an encoder likewise. `submits` gets its commands if it is finished. */
function listenToEncoder(real: GPUCommandEncoder, submits: Command[][]): object {
  const commands: Command[] = [];
  return {
    beginComputePass() {
      const inPass: PassCommand[] = [];
      commands.push((encoder) => {
        const pass = encoder.beginComputePass();
        for (const command of inPass) command(pass);
      });
      return listenToPass(real.beginComputePass(), inPass);
    },
    copyBufferToBuffer(from: GPUBuffer, start: number, to: GPUBuffer, at: number, size: number) {
      commands.push((encoder) => encoder.copyBufferToBuffer(from, start, to, at, size));
      commands.at(-1)!(real);
    },
    finish() {
      submits.push(commands);
      return real.finish();
    },
  };
}

/**
 * The least that the host can take for some work: its WebGPU commands alone, with every pipeline, bind group and uniform
 * made beforehand, and nothing checked. The uniforms are those that `work` left, so no other work may come between the two.
 */
export async function floorOf(device: GPUDevice, work: () => Promise<void>): Promise<() => Promise<void>> {
  const submits: Command[][] = [];
  const create = device.createCommandEncoder.bind(device);
  Object.defineProperty(device, 'createCommandEncoder', {
    value: () => listenToEncoder(create(), submits),
    configurable: true,
  });
  await work().finally(() => Reflect.deleteProperty(device, 'createCommandEncoder'));
  return async () => {
    for (const commands of submits) {
      const encoder = device.createCommandEncoder();
      for (const command of commands) command(encoder);
      device.queue.submit([encoder.finish()]);
    }
    await device.queue.onSubmittedWorkDone();
  };
}
