// From bytes to the host's values.
import type { ElementType } from './element-type.js';
import { unpackHalves } from './halves.js';
import { SCALAR_ARRAYS } from './scalars.js';
import { unpackComposites } from './unpack-composites.js';

export function unpackElements(type: ElementType, bytes: ArrayBuffer): ArrayLike<unknown> {
  const { layout } = type;
  if (layout.kind !== 'scalar') return unpackComposites(type, bytes);
  if (layout.scalar === 'f16') return unpackHalves(bytes);
  if (layout.scalar === 'bool') return Array.from(new Uint32Array(bytes), Boolean);
  return new SCALAR_ARRAYS[layout.scalar]!(bytes);
}
