import { UNALIGNED } from './layout.js';
import { PACK_SCALAR, SCALAR_ARRAYS, UNPACK_SCALAR } from './scalars.js';

/** What added-scalars.ts and narrow.ts fill in. */
export const tables = (): Tables => [PACK_SCALAR, UNPACK_SCALAR, SCALAR_ARRAYS, UNALIGNED];
type Tables = readonly object[];

export interface Sharing {
  share?(tables: Tables): void;
}
