// The core packs only the scalars that every program has. Whatever uses another adds it here, and so brings its code.
import type { Pack, Unpack } from './codec.js';
import type { Layout, StoredKind } from './format.js';
import { PACK_SCALAR, SCALAR_ARRAYS, UNPACK_SCALAR, type ScalarArray } from './scalars.js';

/** Teaches the host's packing a scalar, whose size is that of its typed array's elements. */
export function addScalar(scalar: StoredKind, array: ScalarArray, pack: Pack, unpack: Unpack): Layout {
  SCALAR_ARRAYS[scalar] = array;
  PACK_SCALAR[scalar] = pack;
  UNPACK_SCALAR[scalar] = unpack;
  return { kind: 'scalar', scalar, size: array.BYTES_PER_ELEMENT, align: array.BYTES_PER_ELEMENT };
}
