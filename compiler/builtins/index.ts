import { scalarOf } from '../ir/types.js';
import { BITS } from './bits.js';
import type { Builtin, Call, Dialect, Site } from './builtin.js';
import { CARRIES } from './carries.js';
import { CLASSES } from './classes.js';
import { GEOMETRY } from './geometry.js';
import { MATH } from './math.js';
import { NUMERIC } from './numeric.js';
import { OPERATORS } from './operators.js';
import { ORDERING } from './ordering.js';
import { PACKING } from './packing.js';
import { QUOTIENTS } from './quotients.js';
import { SUBGROUPS } from './subgroups.js';
import { WIDE } from './wide.js';

export type { Builtin, Call, ComputeDialect, Dialect, GlslDialect } from './builtin.js';

export const BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  [NUMERIC, ORDERING, GEOMETRY, BITS, PACKING, OPERATORS, QUOTIENTS, CARRIES, CLASSES, MATH, WIDE, SUBGROUPS].flatMap(
    (table) => Object.entries(table),
  ),
);

function trySpelling(
  dialect: Dialect,
  call: Call,
  codes: readonly string[],
  helper: Site['helper'],
): string | undefined {
  const { name, args, type } = call;
  const spelling = BUILTINS.get(name)?.[dialect === 'wgsl' || dialect === 'js' ? dialect : 'glsl'];
  if (typeof spelling === 'string') return `${spelling}(${codes.join(', ')})`;
  return spelling?.(codes, { name, args, type, dialect, scalar: scalarOf(args[0].type), helper });
}

const inPlace: Site['helper'] = (_, source) => `(${source})`;

export function hasSpelling(dialect: Dialect, call: Call): boolean {
  return trySpelling(dialect, call, [], inPlace) !== undefined;
}

/** The code of a call that `expandBuiltins` has left. It needs no parentheses around it. */
export function spellBuiltin(dialect: Dialect, call: Call, args: readonly string[], helper = inPlace): string {
  const code = trySpelling(dialect, call, args, helper);
  if (code === undefined) throw new Error(`The builtin ${call.name} has no spelling in ${dialect}`);
  return code;
}
