import { globalId, kernel, min, vec4f, vec4i, type f32 } from '../../lang/index.js';
import { termsOf, type Product } from './product.js';
import { byElements, byTeams } from './product-thin.js';
import { tileProduct } from './product-tiles.js';

export const largeTiles = {
  workgroups: tileProduct({ across: 16, down: 8, rowQuads: 2, columnQuads: 2, writesOutTerms: true }),
};
export const smallTiles = {
  workgroups: tileProduct({ across: 8, down: 8, rowQuads: 1, columnQuads: 1, writesOutTerms: false }),
};

/** A thread works out 4 × 4 numbers, which saves a processor three loads in four. */
export const blocks = {
  serial: kernel(
    { workgroupSize: [8, 8], boundsChecks: false },
    (a: readonly f32[], b: readonly f32[], output: f32[], product: Product) => {
      const { m, n } = product;
      const terms = termsOf(product, globalId.z);
      const [rows, columns] = [vec4i(0, 1, 2, 3).add(4 * globalId.y), vec4i(0, 1, 2, 3).add(4 * globalId.x)];
      const inA = min(rows, vec4i(m - 1))
        .mul(product.a.outer)
        .add(terms.a);
      const inB = min(columns, vec4i(n - 1))
        .mul(product.b.outer)
        .add(terms.b);
      const quadOf = (input: readonly f32[], at: vec4i): vec4f =>
        vec4f(input[at.x], input[at.y], input[at.z], input[at.w]);
      let [first, second, third, fourth] = [vec4f(), vec4f(), vec4f(), vec4f()];
      for (let term = terms.first; term < terms.end; term++) {
        const factors = quadOf(a, inA.add(term * product.a.inner));
        const quad = quadOf(b, inB.add(term * product.b.inner));
        first = first.add(quad.mul(factors.x));
        second = second.add(quad.mul(factors.y));
        third = third.add(quad.mul(factors.z));
        fourth = fourth.add(quad.mul(factors.w));
      }
      const sums = [first, second, third, fourth];
      for (let i = 0; i < 4; i++) {
        for (let j = 0; j < 4; j++)
          if (rows[i] < m && columns[j] < n) output[(globalId.z * m + rows[i]) * n + columns[j]] = sums[i][j];
      }
    },
  ),
};

export const floatElements = byElements<f32>();
export const floatTeams = { workgroups: byTeams<f32>() };

export const addParts = kernel({ workgroupSize: 128, boundsChecks: false }, (parts: readonly f32[], output: f32[]) => {
  let sum = 0;
  for (let at = globalId.x; at < parts.length; at += output.length) sum += parts[at];
  output[globalId.x] = sum;
});
