// A native host as docs/native.md describes it. It knows a kernel only by its shader text and its reflection JSON.
import type { Reflection } from '../../compiler/output/reflection.js';
import type { GlslReflection } from '../../compiler/targets/glsl/reflection.js';
import type { BufferParameter, UniformParameter } from '../../runtime/core/format.js';
import type { Case } from '../conformance/case.js';
import { joinResults, splitArguments } from './columns.js';
import type { Api } from './egl.js';
import { GL, openGl, type Gl } from './gl.js';
import { createBuffer, createProgram, deleteBuffer } from './objects.js';
import { MARGIN, Storage } from './storage.js';
import { bindSampler, Texture } from './textures.js';
import { numbersOf, slotsOf, tableNumbers, writeSlot } from './values.js';

export const APIS: readonly Api[] = ['glsl430', 'glsl310es'];

/** What `typekernel build` writes for one kernel. */
export interface BuiltKernel {
  readonly json: string;
  readonly files: Readonly<Record<string, string>>;
}

/** Each argument's numbers after the run, by its position. */
export type Results = Record<number, ArrayLike<number>>;

function tripleOf(extent: number | readonly (number | undefined)[]): number[] {
  return [0, 1, 2].map((axis) => [extent].flat()[axis] ?? 1);
}

/** The dispatch for that many workgroups, and whether it is folded. */
function dispatchOf(workgroups: number[], most: number): { shape: number[]; folded: boolean } {
  if (workgroups.every((count) => count <= most)) return { shape: workgroups, folded: false };
  const total = workgroups[0] * workgroups[1] * workgroups[2];
  const z = Math.ceil(total / (most * most));
  const y = Math.ceil(total / (most * z));
  return { shape: [Math.ceil(total / (y * z)), y, z], folded: true };
}

/** Defines each constant after the line of the version. */
export function withDefinitions(shader: string, { constants, parameters }: Reflection, args: any[]): string {
  const lines = (constants?.given ?? []).map(({ parameter, symbol }) => {
    const [{ value }, { layout }] = [args[parameter], parameters[parameter] as any];
    const [bits] = new Uint32Array(Float32Array.of(value).buffer);
    const text = layout.scalar === 'f32' ? `uintBitsToFloat(${bits}u)` : layout.scalar === 'u32' ? `${value}u` : value;
    return `#define ${symbol} ${text}\n`;
  });
  return shader.replace('\n', `\n${lines.join('')}`);
}

type Target = GlslReflection & { files: readonly string[]; withSamplers?: Target };

export class NativeHost {
  private readonly gl: Gl;

  /** `mostWorkgroups` is the longest side of a dispatch. Every device allows the default. */
  constructor(
    readonly api: Api,
    private readonly mostWorkgroups = 65535,
  ) {
    this.gl = openGl(api);
  }

  describe(): string {
    this.gl.makeCurrent();
    return `${this.gl.GetString(GL.VERSION)} on ${this.gl.GetString(GL.RENDERER)}`;
  }

  run({ json, files }: BuiltKernel, { launch, args: given }: Pick<Case, 'launch' | 'args'>): Results {
    const { gl } = this;
    const reflection: Reflection = JSON.parse(json);
    const usual = reflection.targets[this.api] as Target | undefined;
    if (!usual) throw new Error(`${this.api} refuses ${reflection.name}: ${reflection.refusals[this.api]?.reason}`);
    // ES filters 32-bit floats only with an extension.
    const canFilter = this.api === 'glsl430' || !given.some((arg) => 'image' in arg && arg.image.endsWith('32float'));
    const target = (canFilter && usual.withSamplers) || usual;
    const split = splitArguments(reflection, given);
    const shader = withDefinitions(files[target.files[0]], reflection, split);
    gl.makeCurrent();
    const program = createProgram(gl, shader);

    const uniforms = new DataView(new ArrayBuffer(reflection.uniformSize));
    const setInts = (offset: number, values: number[]) =>
      values.forEach((value, k) => uniforms.setInt32(offset + 4 * k, value, true));
    const { parameters, merges = [], throws } = reflection;
    const tables = parameters.flatMap((each) =>
      each.kind === 'buffer' && each.contents ? [{ data: tableNumbers(each) }] : [],
    );
    const derived = reflection.constants?.derived.map(() => ({ value: 0 })) ?? [];
    const merged = merges.flatMap(({ columns }) => columns.map(({ parameter }) => parameter));
    const resources = [...split, ...derived, ...tables, ...(throws ? [{ data: [0] }] : [])].map((arg, position) => {
      const parameter = parameters[position];
      if (parameter.kind === 'image') {
        if (parameter.levelsOffset) setInts(parameter.levelsOffset, [1 + (arg.mipmaps?.length ?? 0)]);
        return new Texture(gl, arg);
      }
      if (parameter.kind === 'uniform') {
        const numbers = numbersOf(parameter.layout, arg.value);
        slotsOf(parameter.layout).forEach((slot, k) => writeSlot(uniforms, parameter.offset, slot, numbers[k]));
        return undefined;
      }
      const storage = new Storage(gl, parameter, arg.data ?? arg.length);
      setInts(parameter.lengthOffset, [storage.length]);
      setInts(parameter.startOffset, [MARGIN]);
      if (!merged.includes(position)) Storage.upload([storage]);
      return storage;
    });
    const bound = [...resources];
    for (const { parameter, columns } of merges) {
      const { stride, lengthOffset } = parameters[parameter] as BufferParameter;
      const storages = columns.map((column) => resources[column.parameter] as Storage);
      const { size, starts } = Storage.upload(storages);
      setInts(lengthOffset, [size / stride]);
      columns.forEach(({ start }, k) => setInts((parameters[start] as UniformParameter).offset, [starts[k] / stride]));
      bound[parameter] = storages[0];
    }

    const size = target.workgroupSize.map((side: number | string) =>
      typeof side === 'number' ? side : split[parameters.findIndex(({ name }) => name === side)].value,
    );
    const threads =
      'threads' in launch ? tripleOf(launch.threads) : tripleOf(launch.workgroups).map((n, axis) => n * size[axis]);
    const workgroups = threads.map((count, axis) => Math.ceil(count / size[axis]));
    const { shape, folded } = dispatchOf(workgroups, this.mostWorkgroups);
    setInts(target.launchOffsets.threads, threads);
    setInts(target.launchOffsets.workgroups, workgroups);
    setInts(target.launchOffsets.folded, [Number(folded)]);
    const block = createBuffer(gl, uniforms.buffer);

    try {
      gl.UseProgram(program);
      gl.BindBufferBase(GL.UNIFORM_BUFFER, target.uniformBinding, block);
      const unbinds = target.bindings.flatMap((entry) =>
        entry.kind === 'texture' && entry.glFilter ? bindSampler(gl, entry.binding, entry.glFilter, entry.glWrap!) : [],
      );
      for (const entry of target.bindings) {
        const resource = bound[entry.parameter]!;
        if (entry.kind === 'image') {
          gl.BindImageTexture(entry.binding, resource.name, 0, 1, 0, entry.glAccess, entry.glFormat);
        } else if (entry.kind === 'buffer') gl.BindBufferBase(GL.SHADER_STORAGE_BUFFER, entry.binding, resource.name);
        else (resource as Texture).bind(entry.binding);
      }
      if (!threads.includes(0)) gl.DispatchCompute(...shape);
      gl.MemoryBarrier(GL.ALL_BARRIER_BITS);
      for (const unbind of unbinds) unbind();
      const [versionLine] = shader.split('\n', 1);
      const results = resources.flatMap((resource, k) => (resource ? [[k, resource.read(versionLine)]] : []));
      const contents: Results = Object.fromEntries(results);
      const site = throws?.sites[contents[throws.parameter][0] - 1];
      if (site) throw new Error(`${site.file}:${site.line}: ${site.message}`);
      return joinResults(reflection, contents);
    } finally {
      for (const resource of resources) resource?.dispose();
      deleteBuffer(gl, block);
      gl.DeleteProgram(program);
    }
  }

  dispose(): void {
    this.gl.destroy();
  }
}
