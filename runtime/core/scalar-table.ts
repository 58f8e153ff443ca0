// The one table of scalars, for the runtime and the compiler.
import type { NarrowKind, ScalarKind, WideKind } from './format.js';

interface ScalarRecord {
  /** What memory holds in its place. */
  readonly stored: Exclude<ScalarKind | WideKind, 'bool'>;
  /** Of the stored type, in bytes. It is also the alignment. */
  readonly size: number;
  /** The least and the greatest value, if it holds only whole numbers. */
  readonly range?: readonly [number, number];
}

/** All that the runtime needs of the table, so that the rest stays out of users' bundles. */
export const SCALAR_SIZES: Readonly<Record<ScalarKind, number>> = { f32: 4, f16: 2, i32: 4, u32: 4, bool: 4 };

const storedAs = (stored: Exclude<ScalarKind, 'bool'>, range?: ScalarRecord['range']): ScalarRecord => ({
  stored,
  size: SCALAR_SIZES[stored],
  range,
});

const narrow = (size: number, least: number): Omit<ScalarRecord, 'stored'> => ({
  size,
  range: [least, least + 2 ** (8 * size) - 1],
});

export const SCALARS: Readonly<
  Record<ScalarKind | WideKind, ScalarRecord> & Record<NarrowKind, Omit<ScalarRecord, 'stored'>>
> = {
  f32: /* @__PURE__ */ storedAs('f32'),
  f16: /* @__PURE__ */ storedAs('f16'),
  i32: /* @__PURE__ */ storedAs('i32', [-0x80000000, 0x7fffffff]),
  u32: /* @__PURE__ */ storedAs('u32', [0, 0xffffffff]),
  bool: /* @__PURE__ */ storedAs('u32', [0, 1]),
  i64: { stored: 'i64', size: 8 },
  u64: { stored: 'u64', size: 8 },
  f64: { stored: 'f64', size: 8 },
  u8: /* @__PURE__ */ narrow(1, 0),
  i8: /* @__PURE__ */ narrow(1, -0x80),
  u16: /* @__PURE__ */ narrow(2, 0),
  i16: /* @__PURE__ */ narrow(2, -0x8000),
};
