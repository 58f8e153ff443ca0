// Applies threads' writes, with the draws that shaders.ts describes.
import type { ByteRange } from '../core/backend.js';
import { added } from './added.js';
import type { Attribute, Context } from './context.js';
import type { Memory } from './memory.js';
import type { Orderer } from './ordered.js';
import type { Scatter } from './program.js';
import { Raster } from './raster.js';
import {
  AND,
  BLEND,
  BYTE,
  FLOAT_SUM,
  HALF,
  JOIN_WORD,
  MAXIMUM,
  OR,
  RESOLVE,
  SEED,
  SPLIT_WORD,
  STORE,
  STORE_WORD,
  SUM,
  XOR,
} from './shaders.js';

/** So many bytes, or counts above a byte, add up to less than 2²⁴. */
const POINTS_PER_SUM = 65535;

/** A word of each thread's record, as the attribute at that location. */
export type RecordWord = (location: number, position: number) => Attribute;

export class Scatterer {
  #sums?: { texture: WebGLTexture; width: number; height: number };
  #orderer?: Orderer;
  private readonly raster: Raster;

  constructor(private readonly context: Context) {
    this.raster = new Raster(context.gl, context.state);
  }

  apply(scatter: Scatter, ranges: readonly ByteRange<Memory>[], threads: number, word: RecordWord): void {
    const { context, raster } = this;
    const { gl, state } = context;
    const { slot, operation, scalar, position } = scatter;
    const keyMask = (scalar === 'u32' ? 0 : 1 << 31) ^ (operation === 'min' ? -1 : 0);
    if (operation === 'compareExchange' || scatter.answers !== undefined || (operation !== 'store' && !context.blends))
      return (this.#orderer ??= new added.Orderer!(context, raster)).apply(scatter, ranges, threads, word, keyMask);
    const range = ranges[slot];
    const { memory } = range;
    const texture = memory.texture();
    const sums = operation === 'store' ? texture : this.#sumsFor(memory);
    raster.cover(memory.width, memory.height);

    const kind = {
      store: 0,
      store8: BYTE,
      store16: HALF,
      add: scalar === 'f32' ? FLOAT_SUM : SUM,
      min: MAXIMUM,
      max: MAXIMUM,
      or: OR,
      and: AND,
      xor: XOR,
    }[operation];
    const draw = (stage: number, round: number, first: number, count: number, index = 0): void => {
      const splits = stage === SEED || stage === BLEND;
      // Seeding and resolving leave other words as they are, so they may go over the range if that is the shorter.
      const overRange = stage % 2 === 1 && kind >= SUM && range.size / 4 < count;
      const offset = overRange ? range.offset / 4 : scatter.offsets[index];
      const program = context.programs.get(splits ? SPLIT_WORD : stage ? JOIN_WORD : STORE_WORD, {
        rowShift: context.rowShift,
        width: memory.width,
        height: memory.height,
        offset,
        overRange: +overRange,
        stage,
        kind,
        pass: round,
        keyMask,
        isFloat: +(scalar === 'f32'),
      });
      context.begin(program, splits ? sums : texture);
      raster.blend(stage === BLEND);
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
      raster.setEquation(kind === MAXIMUM || kind < SUM ? gl.MAX : gl.FUNC_ADD);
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
    this.#orderer?.dispose();
    this.context.gl.deleteTexture(this.#sums?.texture ?? null);
    this.#sums = undefined;
  }

  #sumsFor(memory: Memory): WebGLTexture {
    const width = Math.max(memory.width, this.#sums?.width ?? 0);
    const height = Math.max(memory.height, this.#sums?.height ?? 0);
    if (width !== this.#sums?.width || height !== this.#sums.height) {
      this.dispose();
      this.#sums = { texture: this.context.createTexture(this.context.gl.RGBA32F, width, height), width, height };
    }
    return this.#sums.texture;
  }
}
