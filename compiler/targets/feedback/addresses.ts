import { convert } from '../../ir/build.js';
import type { Expr, Place } from '../../ir/nodes.js';
import { memberCount, memberType } from '../../ir/types.js';
import { int, plus, times } from '../../ir/arithmetic.js';
import { startOfMember } from './words.js';

/** Where a place is in its element, in words: the part that the compiler knows, and the rest if there is any. */
export interface Offset {
  readonly fixed: number;
  readonly varying?: Expr;
}

export function offsetInElement({ root, path }: Place): Offset {
  // All of a shared array spans many elements, so no word of it has a known place in one.
  if (path.length === 0) return { fixed: 0, varying: int(0) };
  let type = memberType(root.type);
  let fixed = 0;
  let varying: Expr | undefined;
  for (const step of path.slice(1)) {
    const known = step.kind === 'field' ? step.field : step.index.kind === 'literal' ? Number(step.index.value) : -1;
    if (known >= 0 && known < (memberCount(type) ?? 0)) fixed += startOfMember(type, known);
    else if (step.kind === 'index')
      varying = plus(varying ?? 0, times(convert(step.index, 'i32'), startOfMember(type, 1)));
    type = memberType(type, step.kind === 'field' ? step.field : 0);
  }
  return { fixed, varying };
}
