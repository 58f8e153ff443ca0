import { array, kernel, localId, localIndex, shared, vec4f, workgroupBarrier, workgroupId, type i32 } from 'typekernel';

/** A workgroup of 16 × 16 threads works out a square of the product with this side, 8 × 8 numbers a thread. */
export const TILE = 128;

/**
 * Matrices are stored by rows, in quads of four numbers. A row of `a` has `innerQuads` of them, and a row of `b` or of
 * the product has `columnQuads`.
 */
export const multiply = kernel(
  { workgroupSize: [16, 16] },
  (a: readonly vec4f[], b: readonly vec4f[], product: vec4f[], innerQuads: i32, columnQuads: i32) => {
    const aTile = shared<vec4f>(TILE * 4);
    const bTile = shared<vec4f>(16 * 32);
    const sums = array<vec4f>(16);
    const firstRow = workgroupId.y * TILE;
    const firstQuad = workgroupId.x * 32;

    for (let start = 0; start < innerQuads; start += 4) {
      for (let half = 0; half < 2; half++) {
        const at = localIndex + 256 * half;
        const quad = start + (at & 3);
        const inA = (firstRow + (at >> 2)) * innerQuads + quad;
        const inB = (4 * start + (at >> 5)) * columnQuads + firstQuad + (at & 31);
        aTile[at] = quad < innerQuads && inA < a.length ? a[inA] : vec4f(0);
        bTile[at] = inB < b.length ? b[inB] : vec4f(0);
      }
      workgroupBarrier();
      for (let quad = 0; quad < 4; quad++) {
        for (let side = 0; side < 2; side++) {
          const at = 128 * quad + 16 * side + localId.x;
          const [b0, b1, b2, b3] = [bTile[at], bTile[at + 32], bTile[at + 64], bTile[at + 96]];
          for (let row = 0; row < 8; row++) {
            const { x, y, z, w } = aTile[4 * (localId.y + 16 * row) + quad];
            sums[2 * row + side] = sums[2 * row + side].add(b0.mul(x)).add(b1.mul(y)).add(b2.mul(z)).add(b3.mul(w));
          }
        }
      }
      workgroupBarrier();
    }

    for (let k = 0; k < 16; k++) {
      const quad = firstQuad + 16 * (k & 1) + localId.x;
      const at = (firstRow + localId.y + 16 * (k >> 1)) * columnQuads + quad;
      if (quad < columnQuads && at < product.length) product[at] = sums[k];
    }
  },
);
