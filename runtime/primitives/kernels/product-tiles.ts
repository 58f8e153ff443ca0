// A matrix product in tiles that pass through shared memory.
import {
  array,
  kernel,
  localIndex,
  shared,
  vec4f,
  workgroupBarrier,
  workgroupId,
  type Const,
  type f32,
  type FixedArray,
  type i32,
  type Kernel,
} from '../../lang/index.js';
import { termsOf, type Product, type Strides } from './product.js';

/** A workgroup is `across` × `down` threads, and each has 4 · `rowQuads` × 4 · `columnQuads` sums in registers. */
interface Tiling {
  across: number;
  down: number;
  rowQuads: number;
  columnQuads: number;
  /** A driver keeps the loop over the terms, and then cannot load one while it multiplies the one before. */
  writesOutTerms: boolean;
}

export interface ProductTiles {
  /** The first two arguments say whether the terms of `a`, and of `b`, are neighbours in memory. */
  readonly multiply: Kernel<
    [
      aByTerms: Const<boolean>,
      bByTerms: Const<boolean>,
      a: readonly f32[],
      b: readonly f32[],
      output: f32[],
      product: Product,
    ]
  >;
  readonly rows: number;
  readonly columns: number;
}

/** The terms that are staged at a time. */
const DEPTH = 16;

/** One more than that, which keeps neighbouring quads on different banks. */
type StagedTerms = FixedArray<vec4f, 17>;

function fourTimes(first: i32, work: (k: i32) => void): void {
  work(first);
  work(first + 1);
  work(first + 2);
  work(first + 3);
}

/** A quad holds four rows or columns that are a quarter of the tile apart, so that single loads and stores coalesce. */
export function tileProduct({ across, down, rowQuads, columnQuads, writesOutTerms }: Tiling): ProductTiles {
  const threads = across * down;
  const [height, width] = [down * rowQuads, across * columnQuads];

  /** The next terms of an operand wait in registers while the threads work on those in shared memory. */
  const staging = (
    input: readonly f32[],
    origin: i32,
    strides: Strides,
    first: i32,
    side: i32,
    end: i32,
    quads: number,
    byTerms: boolean,
  ) => {
    const tile = shared<StagedTerms>(quads);
    const waiting = array<vec4f>((quads * DEPTH) / threads);
    const termOf = (turn: i32): i32 =>
      byTerms ? localIndex % DEPTH : Math.trunc(localIndex / quads) + turn * (threads / quads);
    const quadOf = (turn: i32): i32 =>
      byTerms ? Math.trunc(localIndex / DEPTH) + turn * (threads / DEPTH) : localIndex % quads;
    const [outer, inner] = [byTerms ? strides.outer : 1, byTerms ? 1 : strides.inner];
    return {
      at: (quad: i32, term: i32): vec4f => tile[quad][term],
      load: (from: i32): void => {
        for (let turn = 0; turn < waiting.length; turn++) {
          const along = Math.min(from + termOf(turn), end - 1) * inner;
          // The copies of the last row or column reach only sums that are never stored.
          const get = (k: i32): f32 =>
            input[along + (origin + Math.min(first + quadOf(turn) + k * quads, side - 1) * outer)];
          waiting[turn] = vec4f(get(0), get(1), get(2), get(3));
        }
      },
      /** Terms past the end become zeros only here, so that no load is behind a branch. */
      store: (from: i32): void => {
        for (let turn = 0; turn < waiting.length; turn++)
          tile[quadOf(turn)][termOf(turn)] = from + termOf(turn) >= end ? vec4f() : waiting[turn];
      },
    };
  };

  const multiply = kernel(
    { workgroupSize: threads, boundsChecks: false },
    (
      aByTerms: Const<boolean>,
      bByTerms: Const<boolean>,
      a: readonly f32[],
      b: readonly f32[],
      output: f32[],
      product: Product,
    ) => {
      const { m, n } = product;
      const terms = termsOf(product, workgroupId.z);
      const [top, left] = [workgroupId.y * 4 * height, workgroupId.x * 4 * width];
      const rows = staging(a, terms.a, product.a, top, m, terms.end, height, aByTerms);
      const columns = staging(b, terms.b, product.b, left, n, terms.end, width, bByTerms);
      const [x, y] = [localIndex % across, Math.trunc(localIndex / across)];
      const sums = array<vec4f>(4 * rowQuads * columnQuads);

      const addTerm = (term: i32): void => {
        for (let i = 0; i < rowQuads; i++) {
          const factors = rows.at(y + i * down, term);
          for (let j = 0; j < columnQuads; j++) {
            const quad = columns.at(x + j * across, term);
            for (let k = 0; k < 4; k++)
              sums[4 * (i * columnQuads + j) + k] = sums[4 * (i * columnQuads + j) + k].add(quad.mul(factors[k]));
          }
        }
      };

      rows.load(terms.first);
      columns.load(terms.first);
      for (let first = terms.first; first < terms.end; first += DEPTH) {
        rows.store(first);
        columns.store(first);
        workgroupBarrier();
        rows.load(first + DEPTH);
        columns.load(first + DEPTH);
        if (writesOutTerms) fourTimes(0, (k) => fourTimes(4 * k, addTerm));
        else for (let term = 0; term < DEPTH; term++) addTerm(term);
        workgroupBarrier();
      }

      const store = (row: i32, column: i32, quad: vec4f): void => {
        const at = (workgroupId.z * m + row) * n + column;
        for (let k = 0; k < 4; k++) if (column + k * width < n) output[at + k * width] = quad[k];
      };
      for (let i = 0; i < rowQuads; i++) {
        for (let k = 0; k < 4; k++) {
          const row = top + y + i * down + k * height;
          if (row < m)
            for (let j = 0; j < columnQuads; j++)
              store(row, left + x + j * across, sums[4 * (i * columnQuads + j) + k]);
        }
      }
    },
  );
  return { multiply, rows: 4 * height, columns: 4 * width };
}
