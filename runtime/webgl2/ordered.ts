// Applies atomic updates in an order, which gives each its result, and needs no extension.
//
// The requests are sorted by address, and the sort keeps a running total for each address. A request's result is the old
// word with the total before it, and the last total gives the new word.
//
// Comparisons have no total. Of those that would change a word, one wins, and the others come after it and fail. They
// claim the word by storing their thread's number in it, and the last to do so is the winner.
import type { ByteRange } from '../core/backend.js';
import { added } from './added.js';
import type { Attribute, Context } from './context.js';
import type { Memory } from './memory.js';
import { ANSWER, APPLY, CLAIM, EACH_REQUEST, JUDGE, KINDS, LIST, MERGE } from './ordered-shaders.js';
import type { Scatter } from './program.js';
import type { Raster } from './raster.js';
import type { RecordWord } from './scatter.js';

/** A list is a square of up to 512² requests. A longer one would take more steps for each. */
const MAX_LIST_SHIFT = 9;
const GOLDEN_RATIO = 0.618034;

interface Target {
  readonly texture: WebGLTexture;
  readonly width: number;
  readonly height: number;
}

/** @internal */
export class Orderer {
  /** The first holds the list, and the second takes its next state. */
  #lists: Target[] = [];

  constructor(
    private readonly context: Context,
    private readonly raster: Raster,
  ) {}

  /** `keyMask` turns a word into a key whose maximum is wanted. */
  apply(
    { slot, operation, scalar, position, answers }: Scatter,
    ranges: readonly ByteRange<Memory>[],
    threads: number,
    word: RecordWord,
    keyMask: number,
  ): void {
    const { context, raster } = this;
    const { gl, state, rowShift } = context;
    const targetOf = ({ memory, offset, size }: ByteRange<Memory>): Target => {
      const texture = memory.texture();
      memory.changed('texture', offset, size);
      return { texture, width: memory.width, height: memory.height };
    };
    const compares = operation === 'compareExchange';
    const attributes = [0, 1, compares ? 2 : 1].map((k, location) => word(location, position + k));
    const [words, results] = [targetOf(ranges[slot]), answers !== undefined && targetOf(ranges[answers])];
    const listShift = Math.min(MAX_LIST_SHIFT, rowShift);
    const most = 4 ** listShift;
    const lists = this.#listsFor(Math.min(threads, most), 1 << listShift);
    raster.blend(false);
    state.enable(gl.CULL_FACE, false);

    for (let first = 0; first < threads; first += most) {
      const count = Math.min(most, threads - first);
      const common = { listShift, count, kind: KINDS.indexOf(operation), keyMask, isFloat: +(scalar === 'f32') };
      // The claims are shuffled, or a loop that looks for a maximum could take a round for each thread.
      const shuffled = 2 ** Math.ceil(Math.log2(count));
      const shuffle = { shuffle: (shuffled * GOLDEN_RATIO) | 1, shuffleMask: shuffled - 1 };
      const draw = (stage: number, { texture, width, height }: Target): void => {
        const values = { ...common, ...shuffle, stage, rowShift, width, height, first };
        context.begin(context.programs.get(EACH_REQUEST, values), texture);
        raster.cover(width, height);
        state.bindTexture(0, lists[0].texture);
        // No sampler may hold the texture that is drawn on, even if it goes unused.
        state.bindTexture(1, (texture === words.texture ? lists[0] : words).texture);
        if (stage === LIST) context.draw(first, count, attributes);
        else context.draw(0, stage === CLAIM ? shuffled : count, UNUSED_ATTRIBUTES);
      };

      draw(LIST, lists[1]);
      lists.reverse();
      if (compares) {
        draw(CLAIM, words);
        draw(JUDGE, lists[1]);
        lists.reverse();
      } else {
        raster.cover(Math.min(count, lists[0].width), Math.ceil(count / lists[0].width));
        for (let run = 1; run < count; run *= 2) {
          context.begin(context.programs.get(MERGE, { ...common, run }), lists[1].texture);
          state.bindTexture(0, lists[0].texture);
          gl.drawArrays(gl.TRIANGLES, 0, 3);
          lists.reverse();
        }
      }
      draw(APPLY, words);
      if (results) draw(ANSWER, results);
    }
    context.detach();
  }

  dispose(): void {
    for (const { texture } of this.#lists.splice(0)) this.context.gl.deleteTexture(texture);
  }

  #listsFor(requests: number, width: number): Target[] {
    const { context } = this;
    const height = Math.ceil(requests / width);
    if (!(this.#lists[1]?.height >= height)) this.dispose();
    while (this.#lists.length < 2)
      this.#lists.push({ texture: context.createTexture(context.gl.RGBA32UI, width, height), width, height });
    return this.#lists;
  }
}

/** A shader's integer attributes must be given as such, even where it ignores them. */
const UNUSED_ATTRIBUTES: readonly Attribute[] = [
  [0, 1],
  [1, 1],
  [2, 1],
];

/** Prepares a WebGL2 program that uses the results of atomic updates. For generated code only. */
export function withWebgl2Requests<T>(program: T): T {
  added.Orderer = Orderer;
  return program;
}
