import { u32, type Device } from 'typekernel';
import type { Contender } from '../harness.js';
import { expectSame, randomWords } from './data.js';
import { handWritten } from './hand-written.js';

/** Times work between two GPU timestamps. */
export class Stopwatch {
  readonly copy: Contender;
  private readonly raw: GPUDevice;
  private readonly stamps: GPUQuerySet;
  private readonly resolved: GPUBuffer;
  private readonly readable: GPUBuffer;

  /** `leadIn` copies go first. They keep the GPU busy and awake while the host encodes what is timed. */
  constructor(
    private readonly gpu: Device,
    elements: number,
    private readonly leadIn: number,
  ) {
    this.raw = gpu.raw as GPUDevice;
    this.stamps = this.raw.createQuerySet({ type: 'timestamp', count: 2 });
    this.resolved = this.raw.createBuffer({ size: 16, usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC });
    this.readable = this.raw.createBuffer({ size: 16, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });

    const words = randomWords(elements, 1);
    const [from, to] = [gpu.buffer(u32, words), gpu.buffer(u32, elements)];
    const code = `
      @group(0) @binding(0) var<storage> source: array<vec4u>;
      @group(0) @binding(1) var<storage, read_write> destination: array<vec4u>;
      @compute @workgroup_size(256) fn main(@builtin(global_invocation_id) id: vec3u) {
        destination[id.x] = source[id.x];
      }`;
    let checked: Promise<void> | undefined;
    this.copy = {
      run: handWritten(gpu, code, [from, to], [elements / 1024]),
      check: () => (checked ??= to.read().then((copied) => expectSame(copied, words))),
    };
  }

  async submit({ run }: Contender, runs: number): Promise<void> {
    // A device submits what it has gathered in a microtask.
    await Promise.resolve();
    const encoder = this.raw.createCommandEncoder();
    let pass: GPUComputePassEncoder | undefined;
    const openPass = (): GPUComputePassEncoder => (pass ??= encoder.beginComputePass());
    this.gpu.batch(() => {
      for (let k = 0; k < runs; k++) run(openPass);
    });
    await Promise.resolve();
    pass?.end();
    if (pass) this.raw.queue.submit([encoder.finish()]);
  }

  /** Milliseconds a run. `mostCopies` shortens the lead-in. */
  async time(contender: Contender, runs: number, mostCopies = Infinity): Promise<number> {
    await this.submit(this.copy, Math.min(this.leadIn, mostCopies));
    this.raw.queue.submit([this.stamp(0).finish()]);
    await this.submit(contender, runs);
    const encoder = this.stamp(1);
    encoder.resolveQuerySet(this.stamps, 0, 2, this.resolved, 0);
    encoder.copyBufferToBuffer(this.resolved, 0, this.readable, 0, 16);
    this.raw.queue.submit([encoder.finish()]);

    await this.readable.mapAsync(GPUMapMode.READ);
    const [start, end] = new BigUint64Array(this.readable.getMappedRange());
    this.readable.unmap();
    return Number(end - start) / 1e6 / runs;
  }

  private stamp(index: number): GPUCommandEncoder {
    const encoder = this.raw.createCommandEncoder();
    encoder.beginComputePass({ timestampWrites: { querySet: this.stamps, endOfPassWriteIndex: index } }).end();
    return encoder;
  }
}
