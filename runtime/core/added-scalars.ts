// The core packs only the scalars that every program has. Whatever uses another adds it here, and so brings its code.
import type { Pack, Unpack } from './codec.js';
import type { Layout, StoredKind } from './format.js';
import { PACK_SCALAR, SCALAR_ARRAYS, UNPACK_SCALAR, type ScalarArray } from './scalars.js';
import { tables, type Sharing } from './sharing.js';

/** Teaches the host's packing a scalar, whose size is that of its typed array's elements. */
export function addScalar(scalar: StoredKind, array: ScalarArray, pack: Pack, unpack: Unpack): Layout {
  SCALAR_ARRAYS[scalar] = array;
  PACK_SCALAR[scalar] = pack;
  UNPACK_SCALAR[scalar] = unpack;
  return { kind: 'scalar', scalar, size: array.BYTES_PER_ELEMENT, align: array.BYTES_PER_ELEMENT };
}

/** Gives a type or a kernel the means to pass on what was added here, to a device of another copy of the package. */
export function sharingScalars<T extends object>(user: T): T {
  return 'kind' in user ? user : Object.assign(user, { share } satisfies Sharing);
}

function share(theirs: readonly object[]): void {
  tables().forEach((own, k) => own === theirs[k] || Object.assign(theirs[k], { ...own, ...theirs[k] }));
}
