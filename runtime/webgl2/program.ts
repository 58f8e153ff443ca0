// What the `webgl2` target compiles a kernel to. docs/backends.md explains the methods.
// All memory is 32-bit words, an image is a buffer of its texels, and one vertex runs one thread.
import type { Fragments } from './fragments/format.js';

/** A parameter's index, or the number of parameters plus an index into `Plan.scratch`. */
export type Slot = number;

/** The most words that one pass captures of a thread: with the point size, they fill the 15 varyings of any device. */
export const MAX_CAPTURED_WORDS = 56;

/** What a sampled texture may be. A shader is told the index. */
export const SAMPLED_FORMATS = ['rgba8unorm', 'rgba8snorm', 'rgba16float', 'rgba32float', 'r32float'] as const;

export const wordsInTexel = (format: string): number =>
  format.startsWith('rgba32') ? 4 : format.startsWith('rgba16') ? 2 : 1;

/** Memory of which thread `n` reads or writes element `n`. Threads count from the launch's start, or in scratch from the batch's. */
export interface Stream {
  readonly slot: Slot;
  readonly words: number;
  /** The first of the vertex attributes, of up to four words each, that hold the element. */
  readonly location?: number;
  /** Only of scratch memory: its pass is drawn so many times, and each draw's elements follow those of the last. */
  readonly parts?: number;
}

/** One draw of the threads. Its varyings are interleaved into one stream, or each go to one of their own. */
export interface Pass {
  readonly code: string;
  readonly varyings: readonly string[];
  /** Indices into `Phase.streams`. */
  readonly outputs: readonly number[];
}

/** How a scattered word meets the word that is there. A narrow store's high half says how far up its low half goes. */
export type Operation =
  'store' | 'store8' | 'store16' | 'add' | 'min' | 'max' | 'and' | 'or' | 'xor' | 'compareExchange';

/** What one statement writes. A thread's record holds an address, negative for none, then a word for each offset, then the word that `compareExchange` expects. */
export interface Scatter {
  readonly slot: Slot;
  readonly operation: Operation;
  readonly scalar: 'u32' | 'i32' | 'f32';
  /** Where the address is in the record. */
  readonly position: number;
  readonly offsets: readonly number[];
  /** Scratch memory that gets, for each thread, the word as it was before that thread's write, or else 0. */
  readonly answers?: Slot;
}

/** A stretch of the kernel in which no thread waits for another, and no scattering statement runs twice. */
export interface Phase {
  readonly streams: readonly Stream[];
  /** What `memory0`, `memory1` and so on hold. */
  readonly textures: readonly Slot[];
  /** All see the memory as it was before the first. */
  readonly passes: readonly Pass[];
  /** Applied in order, after the passes. */
  readonly scatters: readonly Scatter[];
  /** From this stream on, each holds the next `MAX_CAPTURED_WORDS` of the records. */
  readonly records: number;
  /** For each value that the schedule gives this phase, whether it is a float. */
  readonly floats: readonly boolean[];
  /** Only if it is not one for each thread. Its streams are then records alone. */
  readonly vertices?: number;
}

/** Memory that lives for one batch of threads: `words` for every `threads` of them. */
export interface Scratch {
  readonly words: number;
  readonly threads: number;
  readonly zeroed: boolean;
}

/**
 * Yields a phase's index and its values. Before each iteration of a loop whose end only the threads know it yields -1, the
 * iteration's number, and 1 if the loop also has an end of its own; the answer `true` says that every thread has left.
 */
export type Schedule = (uniforms: Int32Array) => Generator<readonly number[], void, boolean | undefined>;

export interface Plan {
  /** Whether the streams' index is the thread's number in this launch. Default: always. */
  readonly applies?: (uniforms: Int32Array) => boolean;
  /** Default: each phase once. */
  readonly schedule?: Schedule;
  readonly scratch: readonly Scratch[];
  readonly phases: readonly Phase[];
  /** Sets the first scratch memory, of one word, if any thread is still in the loop. */
  readonly poll?: Phase;
  /**
   * Scratch memory whose first word counts the lines that the batch logged. From `wordsInLine` on it holds the first of
   * them, each a site's index, the thread's three ids and a word for every scalar.
   */
  readonly log?: { readonly slot: Slot; readonly wordsInLine: number };
}

/** The uniform block is the kernel's, with more words after it. A buffer's start counts words, if its elements are whole words. */
export interface Webgl2Program {
  readonly uniformWords: number;
  /** Where it holds the batch's first thread, then the binary logarithm of a full texture row.
   * If a stream has `parts`, or a phase `vertices`, the number of this draw and the batch's number of threads come next. */
  readonly batchWord: number;
  /** By parameter: where it holds an image's three sizes, the index of its format and its number of texels. */
  readonly imageWords: { readonly [parameter: number]: number };
  /** Where it holds the schedule's values. */
  readonly valuesWord: number;
  /** The first that applies is used. The last always applies. */
  readonly plans: readonly Plan[];
  /** A faster way for some runs. */
  readonly fragments?: Fragments;
}
