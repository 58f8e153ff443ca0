import { follow, load, placeOf } from '../../../ir/build.js';
import type { Emitter } from '../../../ir/emitter.js';
import type { Expr, StatementOf } from '../../../ir/nodes.js';
import { extractField, uint } from '../../../memory/bit-fields.js';
import { holdsNarrow, narrowAt } from '../../../memory/narrow.js';
import { assemble } from '../retype.js';

/** What a load would give after this store. It is for memory that keeps more bits than the source's type has. */
export function wrappedValue({ place, value }: StatementOf<'store'>, out: Emitter): Expr {
  const wrap = (number: Expr, at = place): Expr => {
    const kind = narrowAt(at);
    return kind ? extractField(uint(number), uint(0), kind) : number;
  };
  if (!holdsNarrow(place.type)) return wrap(value);
  const whole = placeOf(out.bind('value', value));
  return assemble(place.type, out, (path) => wrap(load(follow(whole, path)), follow(place, path)));
}
