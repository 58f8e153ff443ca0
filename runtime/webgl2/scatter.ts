// Applies threads' writes by drawing each as a point on its word of the memory's texture.
//
// Integer textures do not blend, so an atomic takes three draws: `seed` cuts the old word into four floats that are small
// enough to stay exact, `blend` adds the threads' operands to them or takes the maximum, and `resolve` joins them again.
// - An integer sum has a byte in each float, and its carries above it.
// - A minimum or maximum is the maximum of a key, in two rounds: the high half, then the low half of those that won.
// - A bitwise operation has a byte in each float, and above it a count for one bit of that byte, in eight rounds.
import type { ByteRange } from '../core/backend.js';
import type { Attribute, Context } from './context.js';
import type { Memory } from './memory.js';
import type { Scatter } from './program.js';
import { GLSL_HEADER, type Shader } from './programs.js';
import { Raster } from './raster.js';

const [STORE, SEED, BLEND, RESOLVE] = [0, 1, 2, 3];
const [SUM, FLOAT_SUM, MAXIMUM, OR, AND, XOR] = [0, 1, 2, 3, 4, 5];
/** So many bytes, or counts above a byte, add up to less than 2²⁴. */
const POINTS_PER_SUM = 65535;

const HEAD =
  GLSL_HEADER +
  // Row shift, width, height; offset, 1 to add the vertex's number; stage, kind, round; key mask, 1 for a float key.
  'uniform int settings[10];layout(location=0)in uint address;layout(location=1)in uint operand;' +
  'uniform highp usampler2D memory0;uniform highp sampler2D memory1;const uvec4 bytes=uvec4(0,8,16,24);' +
  'ivec2 place(){int i=int(address)+settings[3]+settings[4]*gl_VertexID;' +
  'ivec2 p=ivec2(i&(1<<settings[0])-1,i>>settings[0]);gl_PointSize=1.;' +
  'gl_Position=int(address)<0?vec4(2,2,2,1):vec4((vec2(p)+.5)/vec2(settings[1],settings[2])*2.-1.,0,1);return p;}';

const shader = (type: string, main: string): Shader => ({
  code: `${HEAD}flat out ${type} value;${main}`,
  fragment: `flat in ${type} value;out ${type} color;void main(){color=value;}`,
});

const STORE_WORD = shader('uint', 'void main(){place();value=operand;}');

const SPLIT_WORD = shader(
  'vec4',
  'uint key(uint w){return w^uint(settings[8])^(settings[9]>0?uint(int(w)>>31)>>1:0u);}' +
    'void main(){uint old=texelFetch(memory0,place(),0).x,k=key(old),n=key(operand);int kind=settings[6];' +
    `if(settings[5]==${SEED})value=kind==${FLOAT_SUM}?vec4(uintBitsToFloat(old),old>>16,old&65535u,0):` +
    `kind==${MAXIMUM}?vec4(k>>16,k&65535u,k>>16,0):vec4(uvec4(old)>>bytes&255u);` +
    `else value=kind==${SUM}?vec4(uvec4(operand)>>bytes&255u):kind==${FLOAT_SUM}?vec4(uintBitsToFloat(operand),0,0,1):` +
    `kind==${MAXIMUM}?(settings[7]==0?vec4(n>>16,0,0,0):vec4(0,n>>16==k>>16?n&65535u:0u,0,0)):` +
    `vec4(uvec4(kind==${AND}?~operand:operand)>>bytes>>settings[7]&1u)*256.;}`,
);

const JOIN_WORD = shader(
  'uint',
  'void main(){vec4 f=texelFetch(memory1,place(),0);uvec4 u=uvec4(f),b=u&255u,n=u>>8;int kind=settings[6];' +
    `if(kind==${FLOAT_SUM})value=f.w>0.?floatBitsToUint(f.x):u.y<<16|u.z;` +
    `else if(kind==${MAXIMUM}){uint w=(u.x<<16|(u.x==u.z?u.y:0u))^uint(settings[8]);` +
    'value=w^(settings[9]>0?uint(int(w)>>31)>>1:0u);}' +
    `else{n=(kind==${XOR}?n&1u:min(n,1u))<<settings[7];` +
    `u=(kind==${SUM}?u:kind==${OR}?b|n:kind==${AND}?b&~n:b^n)<<bytes;value=u.x+u.y+u.z+u.w;}}`,
);

/** A word of each thread's record, as the attribute at that location. */
export type RecordWord = (location: number, position: number) => Attribute;

export class Scatterer {
  private sums?: { texture: WebGLTexture; width: number; height: number };
  private readonly raster: Raster;

  constructor(private readonly context: Context) {
    this.raster = new Raster(context.gl, context.state);
  }

  apply(scatter: Scatter, range: ByteRange<Memory>, threads: number, word: RecordWord): void {
    const { context, raster } = this;
    const { gl, state } = context;
    const { memory } = range;
    const { operation, scalar, position } = scatter;
    const texture = memory.texture();
    const sums = operation === 'store' ? texture : this.sumsFor(memory);
    raster.cover(memory.width, memory.height);

    const kind = {
      store: 0,
      add: scalar === 'f32' ? FLOAT_SUM : SUM,
      min: MAXIMUM,
      max: MAXIMUM,
      or: OR,
      and: AND,
      xor: XOR,
    }[operation];
    const keyMask = (scalar === 'u32' ? 0 : 1 << 31) ^ (operation === 'min' ? -1 : 0);
    const draw = (stage: number, round: number, first: number, count: number, index = 0): void => {
      const splits = stage === SEED || stage === BLEND;
      const { program, settings } = context.programs.get(splits ? SPLIT_WORD : stage ? JOIN_WORD : STORE_WORD);
      context.begin(program, splits ? sums : texture);
      raster.blend(stage === BLEND);
      // Seeding and resolving leave other words as they are, so they may go over the range if that is the shorter.
      const overRange = stage % 2 === 1 && range.size / 4 < count;
      const offset = overRange ? range.offset / 4 : scatter.offsets[index];
      const shape = [context.rowShift, memory.width, memory.height, offset, +overRange];
      gl.uniform1iv(settings!, [...shape, stage, kind, round, keyMask, +(scalar === 'f32')]);
      if (overRange)
        context.draw(0, range.size / 4, [
          [0, 1],
          [1, 1],
        ]);
      else context.draw(first, count, [word(0, position), word(1, position + 1 + index)]);
    };

    if (operation === 'store') scatter.offsets.forEach((_, index) => draw(STORE, 0, 0, threads, index));
    else {
      state.bindTexture(0, texture);
      state.bindTexture(1, sums);
      raster.setEquation(kind === MAXIMUM ? gl.MAX : gl.FUNC_ADD);
      const rounds = kind > MAXIMUM ? 8 : kind === MAXIMUM ? 2 : 1;
      for (let first = 0; first < threads; first += POINTS_PER_SUM) {
        const count = Math.min(POINTS_PER_SUM, threads - first);
        for (let round = 0; round < rounds; round++) {
          for (const stage of [SEED, BLEND, RESOLVE]) draw(stage, round, first, count);
        }
      }
    }
    context.detach();
    memory.changed('texture', range.offset, range.size);
  }

  dispose(): void {
    this.context.gl.deleteTexture(this.sums?.texture ?? null);
    this.sums = undefined;
  }

  private sumsFor(memory: Memory): WebGLTexture {
    const width = Math.max(memory.width, this.sums?.width ?? 0);
    const height = Math.max(memory.height, this.sums?.height ?? 0);
    if (width !== this.sums?.width || height !== this.sums.height) {
      this.dispose();
      this.sums = { texture: this.context.createTexture(this.context.gl.RGBA32F, width, height), width, height };
    }
    return this.sums.texture;
  }
}
