// One kernel on one device: whether it fits, which variant a launch gets, and its pipelines and bind groups.
import { isWritten, type CompiledKernel, type Feature, type Parameter, type ShaderVariant } from '../core/format.js';
import { programOf, refuse } from '../core/programs.js';
import { COMPUTE_STAGE } from './flags.js';
import { track, watch, type Memory, type Tracked } from './tracked.js';

export type Pipeline = Tracked & { readonly handle: GPUComputePipeline };

/** A buffer from an offset that WebGPU allows; or a sampler or a texture's view, which the offset tells from its others. */
export interface Bound {
  readonly memory: Tracked;
  readonly offset: number;
  readonly size?: number;
  readonly view?: GPUBindingResource;
}

export type Binding = Bound & { readonly binding: number; readonly writes?: boolean };

const MAX_GROUPS_AN_OBJECT = 4096;

export const featuresOf = ({ features }: GPUDevice): Feature[] =>
  (['f16', 'subgroups'] as const).filter((name) => features.has(name === 'f16' ? 'shader-f16' : name));

export type Entry = Omit<GPUBindGroupLayoutEntry, 'binding' | 'visibility'>;

/** The code for images has given each of its parameters an entry. */
function entryOf(parameter: Parameter & { entry?: Entry }): Entry | undefined {
  if (parameter.kind === 'uniform' || parameter.access === 'none') return undefined;
  if (parameter.kind === 'image') return parameter.entry;
  return { buffer: { type: isWritten(parameter.access) ? 'storage' : 'read-only-storage' } };
}

/** Why a variant is too much for the device, if it is. */
function excessOf(
  device: GPUDevice,
  kernel: CompiledKernel,
  entries: Entry[],
  variant: ShaderVariant,
): string | undefined {
  const { limits } = device;
  const missing = (variant.features ?? kernel.features).find((each) => !featuresOf(device).includes(each));
  if (missing) return `this device lacks the feature ${missing}`;
  const [x, y, z] = variant.workgroupSize;
  const needs = {
    maxStorageBuffersPerShaderStage: entries.filter(({ buffer }) => buffer?.type).length,
    maxUniformBufferBindingSize: kernel.uniformSize,
    maxComputeWorkgroupStorageSize: kernel.sharedSize,
    maxComputeInvocationsPerWorkgroup: x * y * z,
    maxComputeWorkgroupSizeX: x,
    maxComputeWorkgroupSizeY: y,
    maxComputeWorkgroupSizeZ: z,
  };
  const name = (Object.keys(needs) as (keyof typeof needs)[]).find((key) => needs[key] > limits[key]);
  return name && `it needs ${needs[name]}, past the limit ${name} of ${limits[name]}`;
}

export class Program {
  /** The variants that fit the device. The others leave holes, so that an index means the same everywhere. */
  readonly variants: (ShaderVariant | undefined)[];
  /** By their code. */
  readonly pipelines = new Map<string, Pipeline>();

  readonly #device: GPUDevice;
  readonly #software: boolean;
  readonly #entries: GPUBindGroupLayoutEntry[];
  #layout?: Tracked & { readonly handle: GPUBindGroupLayout };

  /** Throws if the device cannot run the kernel. Makes no GPU object. */
  constructor(
    device: GPUDevice,
    readonly kernel: CompiledKernel,
  ) {
    const { variants } = programOf(kernel, 'wgsl');
    const entries: (Entry | undefined)[] = [
      { buffer: { hasDynamicOffset: true } },
      ...kernel.parameters.map(entryOf),
      kernel.logSites.length ? { buffer: { type: 'storage' } } : undefined,
      kernel.ungated && { buffer: {} },
    ];
    this.#device = device;
    this.#software = device.adapterInfo?.isFallbackAdapter;
    this.#entries = entries.flatMap((entry, binding) =>
      entry ? { ...entry, binding, visibility: COMPUTE_STAGE } : [],
    );
    const excesses = variants.map((variant) => excessOf(device, kernel, this.#entries, variant));
    if (excesses.every(Boolean)) refuse(kernel, 'wgsl', excesses.at(-1)!);
    this.variants = variants.map((variant, index) => (excesses[index] ? undefined : variant));
  }

  /** The default. */
  variantFor(threads: number): ShaderVariant {
    const { variants } = this;
    return (
      variants.find(
        (variant) => variant && threads >= (variant.minThreads ?? 0) && !(variant.hardwareOnly && this.#software),
      ) ?? variants.findLast(Boolean)!
    );
  }

  #groupLayout(): Tracked & { readonly handle: GPUBindGroupLayout } {
    return (this.#layout ??= track(this.#device, () => ({
      handle: this.#device.createBindGroupLayout({ entries: this.#entries }),
    })));
  }

  describe(code: string): GPUComputePipelineDescriptor {
    const label = this.kernel.name;
    const layout = this.#device.createPipelineLayout({ bindGroupLayouts: [this.#groupLayout().handle] });
    return { label, layout, compute: { module: this.#device.createShaderModule({ label, code }) } };
  }

  pipeline(code: string, ready?: GPUComputePipeline): Pipeline {
    let pipeline = this.pipelines.get(code);
    if (!pipeline) {
      let described: GPUComputePipelineDescriptor;
      const made = track(this.#device, () => ({
        handle: ready ?? this.#device.createComputePipeline((described = this.describe(code))),
        internal: true,
      }));
      // Firefox's error says only that the shader is invalid.
      const created = made.created.then(async (error) => {
        if (error)
          for (const { message } of (await described.compute.module.getCompilationInfo()).messages)
            error.message += `\n${message}`;
        return error;
      });
      pipeline = { ...made, created, outcome: created };
      this.pipelines.set(code, pipeline);
    }
    return pipeline;
  }

  bindGroup(uniforms: Memory, bindings: readonly Binding[]): GPUBindGroup {
    const layout = this.#groupLayout();
    let newest: Tracked = layout;
    let key = `${layout.id}`;
    for (const binding of bindings) {
      if (binding.memory.id > newest.id) newest = binding.memory;
      key += ` ${binding.memory.id}+${binding.offset}`;
    }
    const groups = (newest.groups ??= new Map<string, GPUBindGroup>());
    if (!groups.has(key)) {
      if (groups.size >= MAX_GROUPS_AN_OBJECT) groups.delete(groups.keys().next().value!);
      // A bad group fails the submit that uses it, which is where the error is reported.
      void watch(this.#device, () => {
        const entries = bindings.map(({ binding, memory, offset, size, view }): GPUBindGroupEntry => ({
          binding,
          resource: view ?? { buffer: (memory as Memory).handle, offset, size },
        }));
        entries.push({ binding: 0, resource: { buffer: uniforms.handle, size: this.kernel.uniformSize } });
        groups.set(key, this.#device.createBindGroup({ layout: layout.handle, entries }));
      });
    }
    return groups.get(key)!;
  }
}
