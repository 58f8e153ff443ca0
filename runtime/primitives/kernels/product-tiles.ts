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
  /** The terms that are staged at a time. */
  depth: number;
  lanes: number;
  stages: number;
  loose?: boolean;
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

/** A quad holds four rows or columns that are a quarter of the tile apart, so that single loads and stores coalesce. */
export function tileProduct({
  across,
  down,
  rowQuads,
  columnQuads,
  depth,
  lanes,
  stages,
  loose = false,
}: Tiling): ProductTiles {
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
    // The odd pitch keeps neighbouring terms on different banks.
    const tile = shared<vec4f>(stages * depth * (quads + 1));
    const waiting = array<vec4f>((quads * depth) / threads);
    const termOf = (turn: i32): i32 =>
      byTerms ? localIndex % depth : Math.trunc(localIndex / quads) + turn * (threads / quads);
    const quadOf = (turn: i32): i32 =>
      byTerms ? Math.trunc(localIndex / depth) + turn * (threads / depth) : localIndex % quads;
    const [outer, inner] = [byTerms ? strides.outer : 1, byTerms ? 1 : strides.inner];
    return {
      at: (stage: i32, term: i32, quad: i32): vec4f => tile[(stage * depth + term) * (quads + 1) + quad],
      load: (from: i32): void => {
        for (let turn = 0; turn < waiting.length; turn++) {
          const term = from + termOf(turn);
          // The copies of the last row or column reach only sums that are never stored.
          const get = (k: i32): f32 =>
            input[
              term * inner +
                (origin +
                  (loose ? first + quadOf(turn) + k * quads : Math.min(first + quadOf(turn) + k * quads, side - 1)) *
                    outer)
            ];
          waiting[turn] = vec4f();
          if (term < end) waiting[turn] = vec4f(get(0), get(1), get(2), get(3));
        }
      },
      store: (stage: i32): void => {
        for (let turn = 0; turn < waiting.length; turn++)
          tile[(stage * depth + termOf(turn)) * (quads + 1) + quadOf(turn)] = waiting[turn];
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
      const x = (localIndex % lanes) + lanes * Math.trunc(localIndex / (lanes * down));
      const y = Math.trunc(localIndex / lanes) % down;
      const sums = array<vec4f>(4 * rowQuads * columnQuads);

      rows.load(terms.first);
      columns.load(terms.first);
      let stage = 0;
      for (let first = terms.first; first < terms.end; first += depth) {
        rows.store(stage);
        columns.store(stage);
        workgroupBarrier();
        rows.load(first + depth);
        columns.load(first + depth);
        for (let term = 0; term < depth; term++) {
          for (let i = 0; i < rowQuads; i++) {
            const factors = rows.at(stage, term, y + i * down);
            for (let j = 0; j < columnQuads; j++) {
              const quad = columns.at(stage, term, x + j * across);
              for (let k = 0; k < 4; k++)
                sums[4 * (i * columnQuads + j) + k] = sums[4 * (i * columnQuads + j) + k].add(quad.mul(factors[k]));
            }
          }
        }
        if (stages === 1) workgroupBarrier();
        else stage ^= 1;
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
