// Shared memory and barriers, free of races, and only where every thread of the workgroup gets.
import { code, optional, type Code } from './code.js';
import { controlFlow } from './control.js';
import { bits, small } from './numbers.js';
import { plus, type Scope } from './scope.js';
import { fold, statements } from './statements.js';

export const WORKGROUP_SIZE = 8;

/** Each thread writes one slot of its own, or none, and then reads any. */
function exchange(scope: Scope): Code {
  const { dice } = scope;
  const slot = dice.pick(['localIndex', 'localIndex ^ 1', `${WORKGROUP_SIZE - 1} - localIndex`, 'localIndex + 2']);
  const write = optional(code`tile[${slot}] ${dice.pick(['=', '=', '^='])} ${bits(scope, 2)};`);
  const read = dice.chance(15)
    ? fold(scope, `workgroupUniformLoad(tile, ${dice.int(0, WORKGROUP_SIZE - 1)})`)
    : fold(scope, code`tile[${small(scope, 1)}]`);
  const between = dice.chance(40) ? statements(scope, 2) : '';
  return optional(code`${write}workgroupBarrier();\n${between}${read}workgroupBarrier();`);
}

function uniformRegion(outer: Scope): Code {
  const { dice } = outer;
  const round = dice.name('round');
  const inside = (scope: Scope): Code =>
    code`${exchange(scope)}${statements({ ...scope, loopDepth: scope.loopDepth + 1 }, 2, withBarriers)}`;
  if (dice.chance(30)) return optional(code`if (${dice.pick(['seed > 0', 'bias & 1'])}) {\n${inside(outer)}}`);
  const scope = plus(outer, 'scalars', { text: round, type: 'i32', range: [0, 2], writable: false });
  const limit = dice.pick(['2', '3', '(seed & 3)']);
  return optional(code`for (let ${round} = 0; ${round} < ${limit}; ${round}++) {\n${inside(scope)}}`);
}

export function withBarriers(scope: Scope): Code {
  return scope.dice.choose(
    [3, () => exchange(scope)],
    [scope.loopDepth < 2 && 2, () => uniformRegion(scope)],
    [3, () => controlFlow(scope)],
  );
}

export const withExchange = (scope: Scope, most: number): Code =>
  code`${statements(scope, most, withBarriers)}${exchange(scope)}`;
