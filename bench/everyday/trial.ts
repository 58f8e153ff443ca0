// One case on the device: its memory, its contenders, and the check of their results.
import { u32, type AnyBuffer, type AnyKernel, type Image, type Launch } from 'typekernel';
import type { DeviceImage } from '../../runtime/images/image.js';
import type { GpuLevel } from '../../runtime/images/webgpu/textures.js';
import { handWritten } from '../gpu/hand-written.js';
import type { Bench, Contender } from '../harness.js';
import type { Argument, Case, Shader, Words } from './case.js';
import { completeShader } from './shader.js';

type Resource = AnyBuffer | Image<'rgba8unorm'>;

/** What a shader cost before it ran. */
export interface Startup {
  code: string;
  /** Without white space. */
  characters: number;
  /** To make its module and its pipeline. */
  milliseconds: number;
}

export interface Entrant extends Contender {
  readonly startup: Startup;
  /** Whose memory it works on. */
  readonly trial: Trial;
}

export class Trial {
  private readonly args: readonly Argument[];
  private readonly values: readonly (Resource | number)[];
  private readonly owned: Resource[] = [];

  /** With a `start`, each buffer is a subarray from that element on. */
  constructor(
    private readonly bench: Bench,
    private readonly item: Case,
    private readonly start = 0,
  ) {
    this.args = Object.values(item.args);
    this.values = this.args.map((argument) => this.allocate(argument));
  }

  /** The compiled kernel. It runs once here, since the runtime makes a pipeline when a launch first needs it. */
  ours(kernel: AnyKernel = this.item.kernel, given?: Launch): Entrant {
    const { item, bench } = this;
    const launch =
      given ?? (('threads' in item ? { threads: item.threads } : { workgroups: item.workgroups }) as Launch);
    const run = (): void => bench.gpu.run(kernel as never, launch, ...(this.values as []));
    return this.entrant(() => (run(), run));
  }

  /** The same, with the number of threads in a buffer. */
  indirect(threads: number): Entrant {
    return this.ours(this.item.kernel, { threads: this.own(this.bench.gpu.buffer(u32, [threads])) });
  }

  byHand(shader: Shader, size: readonly number[], threads?: readonly number[]): Entrant {
    const { item, args } = this;
    const covering = (extent: readonly number[]): number[] => extent.map((n, axis) => Math.ceil(n / (size[axis] ?? 1)));
    const launch = threads ? covering(threads) : 'threads' in item ? covering(item.threads) : [item.workgroups];
    const { code, workgroups } = completeShader(item.args, shader, size, launch);
    const uniforms = args.filter((argument) => argument.kind === 'uniform');
    const block = new Uint32Array(8);
    uniforms.forEach(
      ({ scalar, value }, k) => ((scalar === 'f32' ? new Float32Array(block.buffer) : block)[k] = value),
    );
    const resources = this.values
      .filter((value) => typeof value !== 'number')
      .map((value) =>
        // Asking for `raw` would have each of our runs submitted by itself.
        'type' in value ? value : ((value as unknown as DeviceImage).allocation.memory as GpuLevel).memory.handle,
      );
    return this.entrant(() =>
      handWritten(this.bench.gpu, code, uniforms.length > 0 ? [...resources, block] : resources, workgroups),
    );
  }

  /** More samples of an entrant's creation time. Each has a narrower workgroup, so that no cache knows it. */
  creationTimes({ startup }: Entrant, count: number): number[] {
    const { raw } = this.bench;
    return Array.from({ length: count }, (_, k) => {
      const code = startup.code.replace(/(?<=@workgroup_size\()\d+/, (width) => String(Number(width) - k - 1));
      const start = performance.now();
      raw.createComputePipeline({ layout: 'auto', compute: { module: raw.createShaderModule({ code }) } });
      return performance.now() - start;
    });
  }

  /** Throws unless each of the others gives the first one's results, in full. */
  async compare(reference: Entrant, others: Readonly<Record<string, Entrant>>): Promise<void> {
    const { tolerance = 1e-4, outliers = 0 } = this.item;
    const wanted = await this.results(reference);
    if (wanted.every((values) => values.every((value) => value === values[0])))
      throw new Error('the results are all alike');
    for (const [name, other] of Object.entries(others)) {
      for (const [k, actual] of (await other.trial.results(other)).entries()) {
        const right = wanted[k];
        const [relative, absolute] =
          actual instanceof Float32Array ? [tolerance, tolerance] : [0, +(actual instanceof Uint8Array)];
        let wrong = 0;
        for (let i = 0; i < right.length; i++) {
          if (Math.abs(actual[i] - right[i]) <= Math.max(absolute, relative * Math.abs(right[i]))) continue;
          if (++wrong > outliers * right.length)
            throw new Error(`${name}: value ${i} is ${actual[i]}, not ${right[i]}`);
        }
      }
    }
  }

  dispose(): void {
    for (const resource of this.owned) resource.dispose();
  }

  private own<T extends Resource>(resource: T): T {
    this.owned.push(resource);
    return resource;
  }

  private allocate(argument: Argument): Resource | number {
    const { gpu } = this.bench;
    if (argument.kind === 'uniform') return argument.value;
    if (argument.kind === 'image')
      return this.own(
        gpu.image('rgba8unorm', argument.size, argument.contents && new Uint8Array(argument.contents.buffer)),
      );
    const { type, contents } = argument;
    const length = typeof contents === 'number' ? contents : contents.byteLength / type.stride;
    const buffer = this.own(gpu.buffer(type, this.start + length)).subarray(this.start);
    if (typeof contents !== 'number') buffer.writeBytes(contents);
    return buffer;
  }

  /** Notes the shader that `make` gives to the device. */
  private entrant(make: () => Contender['run']): Entrant {
    const { raw } = this.bench;
    const { createShaderModule, createComputePipeline } = raw;
    const startup: Startup = { code: '', characters: 0, milliseconds: 0 };
    const timed = <T>(work: () => T): T => {
      const start = performance.now();
      const made = work();
      startup.milliseconds += performance.now() - start;
      return made;
    };
    const spies: Partial<GPUDevice> = {
      createShaderModule(descriptor) {
        startup.code = descriptor.code;
        startup.characters += descriptor.code.replace(/\s/g, '').length;
        return timed(() => createShaderModule.call(raw, descriptor));
      },
      createComputePipeline: (descriptor) => timed(() => createComputePipeline.call(raw, descriptor)),
    };
    for (const [name, value] of Object.entries(spies)) Object.defineProperty(raw, name, { value, configurable: true });
    try {
      return { run: make(), startup, trial: this };
    } finally {
      for (const name of Object.keys(spies)) Reflect.deleteProperty(raw, name);
    }
  }

  /** All that one run from the case's starting state writes. */
  private async results(contender: Contender): Promise<(Words | Uint8Array)[]> {
    const reads: (() => Promise<Words | Uint8Array>)[] = [];
    this.args.forEach((argument, k) => {
      if (argument.kind === 'image' && !argument.contents) {
        const image = this.values[k] as Image<'rgba8unorm'>;
        image.write(new Uint8Array(4 * image.width * image.height));
        reads.push(() => image.read());
      } else if (argument.kind === 'output' || argument.kind === 'atomic') {
        const buffer = this.values[k] as AnyBuffer;
        if (typeof argument.contents === 'number') this.bench.gpu.clear(buffer);
        else buffer.writeBytes(argument.contents);
        reads.push(async () => new (argument.type === u32 ? Uint32Array : Float32Array)(await buffer.readBytes()));
      }
    });
    await this.bench.runOnce(contender);
    return Promise.all(reads.map((read) => read()));
  }
}
