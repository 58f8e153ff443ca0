// The one table of scalars, for the runtime and the compiler. Its keys are the types that code computes in.
import type { ScalarKind } from './format.js';

interface ScalarRecord {
  /** What memory holds in its place. */
  readonly stored: Exclude<ScalarKind, 'bool'>;
  /** Of the stored type, in bytes. It is also the alignment. */
  readonly size: number;
  /** The least and the greatest value, if it holds only whole numbers. */
  readonly range?: readonly [number, number];
}

export const SCALARS: Readonly<Record<ScalarKind, ScalarRecord>> = {
  f32: { stored: 'f32', size: 4 },
  f16: { stored: 'f16', size: 2 },
  i32: { stored: 'i32', size: 4, range: [-0x80000000, 0x7fffffff] },
  u32: { stored: 'u32', size: 4, range: [0, 0xffffffff] },
  bool: { stored: 'u32', size: 4, range: [0, 1] },
};
