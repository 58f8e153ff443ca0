import type { ByteRange, Dispatch } from '../core/backend.js';
import { assertWithin } from '../core/errors.js';
import { isWritten, MAX_COUNT, type CompiledKernel, type ShaderVariant, type Triple } from '../core/format.js';
import { memoize } from '../core/layout.js';
import { farStart } from './far-start.js';
import { dispatchIndirect, guessThreads } from './indirect.js';
import { Program, type Binding, type Bound } from './program.js';
import type { Stream } from './stream.js';
import { whole, type Memory, type Texture, type Use } from './tracked.js';

/** Encodes runs. */
export class Dispatcher {
  programOf: (kernel: CompiledKernel) => Program;
  readonly maxBindingSize: number;
  /** Set by tuning. Gives a variant's index, or nothing for the default. */
  choose?: (kernel: CompiledKernel, threads: number) => number | undefined;
  readonly maxWorkgroups: number;
  /** Holds the launch of an indirect run. */
  plan?: Memory;

  constructor(
    readonly device: GPUDevice,
    readonly stream: Stream,
  ) {
    this.programOf = memoize((kernel) => new Program(device, kernel));
    this.maxBindingSize = Math.min(device.limits.maxStorageBufferBindingSize, 2 ** 32 - 4);
    this.maxWorkgroups = device.limits.maxComputeWorkgroupsPerDimension;
  }

  /** What the choice of a variant goes by. */
  launchSize(dispatch: Dispatch<Memory, Texture>): number {
    const { grid } = dispatch;
    return grid.kind === 'threads' ? grid.threads[0] * grid.threads[1] * grid.threads[2] : guessThreads(dispatch);
  }

  variantFor(program: Program, threads: number): ShaderVariant {
    return program.variants[this.choose?.(program.kernel, threads) ?? -1] ?? program.variantFor(threads);
  }

  /** Binds all of a buffer where it can, so that its subarrays share one bind group. */
  #bind(
    binding: number,
    writes: boolean,
    { memory, offset, size }: ByteRange<Memory>,
    stride: number,
  ): Binding & { offset: number } {
    const start = offset + size > this.maxBindingSize ? farStart(offset, size, stride, this.maxBindingSize) : 0;
    const room = Math.min(memory.size - start, this.maxBindingSize);
    return { binding, writes, memory, offset: start, size: room - (room % 4) };
  }

  /** Fills in the launch, and gives the dispatch's own shape. */
  #shape(threads: Triple, covered: Triple, uniforms: Int32Array): Triple {
    const most = this.maxWorkgroups;
    // The words of LAUNCH_OFFSETS, which the stored format fixes. Naming them would add to every bundle.
    const workgroups = threads.map((count, axis) => {
      uniforms[axis] = count;
      return (uniforms[axis + 4] = Math.ceil(count / covered[axis]));
    }) as [number, number, number];
    uniforms[3] = +(Math.max(...workgroups) > most);
    if (!uniforms[3]) return workgroups;
    const total = workgroups[0] * workgroups[1] * workgroups[2];
    assertWithin('The number of workgroups', total, 'maxWorkgroups', MAX_COUNT);
    const rows = Math.ceil(total / most);
    return [Math.ceil(total / rows), rows, 1];
  }

  /** May give a function that encodes the same run again. */
  encode(dispatch: Dispatch<Memory, Texture>, log?: Memory, forced?: ShaderVariant): (() => void) | void {
    const { kernel, grid, resources, uniforms, gate } = dispatch;
    const { parameters } = kernel;
    const { stream } = this;
    const program = this.programOf(kernel);
    const variant = forced ?? this.variantFor(program, this.launchSize(dispatch));

    const bindings: Binding[] = [];
    let specialised = variant.specialised;
    for (let index = 0; index < parameters.length; index++) {
      const parameter = parameters[index];
      if (parameter.kind === 'uniform' || parameter.access === 'none') continue;
      const writes = isWritten(parameter.access);
      if (parameter.kind === 'image') bindings.push({ binding: index + 1, writes, ...(resources[index] as Bound) });
      else {
        const range = resources[index] as ByteRange<Memory>;
        const bound = this.#bind(index + 1, writes, range, parameter.stride);
        uniforms[parameter.startOffset / 4] = (range.offset - bound.offset) / parameter.stride;
        if (range.offset > bound.offset) specialised = variant.shifted;
        bindings.push(bound);
      }
    }
    if (log) bindings.push({ binding: parameters.length + 1, writes: true, ...whole(log) });
    if (gate) bindings.push({ binding: parameters.length + 2, ...gate });

    const covered = variant.threadsPerWorkgroup;
    const shape = grid.kind === 'threads' && this.#shape(grid.threads, covered, uniforms);
    const pipeline = program.pipeline(
      (shape &&
        (variant.isUsual ?? kernel.programs.wgsl!.isUsual)?.(uniforms, covered, resources, shape) &&
        specialised) ||
        variant.code,
    );
    const group = program.bindGroup(stream.uniforms, bindings);
    const uses: Use[] = [{ memory: pipeline }, ...bindings];
    const begin = (offset: number): GPUComputePassEncoder => {
      stream.use(uses);
      return stream.pass(pipeline.handle, group, offset);
    };
    if (!shape) return dispatchIndirect(this, dispatch, covered, uses, begin);
    const encode = (): void => begin(stream.placeUniforms(uniforms)).dispatchWorkgroups(...shape);
    encode();
    return encode;
  }
}
