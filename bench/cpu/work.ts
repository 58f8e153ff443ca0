/** One way to do a piece of work, on data of its own. */
export interface Entry {
  /** Does the work once. */
  readonly run: () => void;
  /** The output of the runs so far, laid out like the hand-written loop's. */
  readonly output: () => ArrayLike<number>;
}

/** Sets an entry up for that many items. All entries of one work start from the same data. */
export type Prepare = (count: number) => Entry;

export interface Work {
  readonly name: string;
  /** The number of items, and a smaller one for TypeGPU's interpreter. */
  readonly count: number;
  readonly smallCount: number;
  /** What a time is divided by. Default: the items. */
  readonly steps?: (count: number) => number;
  readonly tolerance: number;
  readonly handWritten: Prepare;
  readonly ours: Prepare;
  readonly gpuJs?: (mode: 'cpu' | 'webasm') => Prepare;
  readonly typeGpu?: Prepare;
}
