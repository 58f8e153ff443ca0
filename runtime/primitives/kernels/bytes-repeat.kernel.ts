import { globalId, kernel, type u8 } from '../../lang/index.js';

/** As `copyWords`. */
export const copyBytes = kernel((from: readonly u8[], to: u8[]) => {
  to[globalId.x] = from[globalId.x] ?? 0;
});
