// Shared memory and barriers, free of races, and only where every thread of the workgroup gets.
import { code, joined, optional, type Code } from './code.js';
import { controlFlow } from './control.js';
import { bits, small, typed } from './numbers.js';
import { freshItem } from './places.js';
import type { Triple } from './programs.js';
import { lengthText, plus, type Scope } from './scope.js';
import { fold, statements } from './statements.js';

const WORKGROUP_SIZE = 8;
export const WORKGROUP_SIZES: readonly Triple[] = [
  [8, 1, 1],
  [4, 2, 1],
  [4, 2, 1],
  [2, 4, 1],
  [2, 2, 2],
];

export const sharedArrays = (scope: Scope): string =>
  `const tile = shared<i32>(${lengthText(scope, WORKGROUP_SIZE)}), rows = shared<Item>(${lengthText(scope, WORKGROUP_SIZE + 1)});`;

/** The threads that share one component of their id share an element, which one of them writes while all may hold it. */
function rowExchange(scope: Scope): Code {
  const { dice } = scope;
  const sides = scope.workgroupSize!;
  const axis = dice.int(0, sides[2] > 1 ? 2 : 1);
  const [id, held] = [`localId.${'xyz'[axis]}`, dice.name('held')];
  const element = `rows[${dice.pick([id, id, `${id} + 1`, `${sides[axis] - 1} - ${id}`])}]`;
  const byOne = (write: Code): Code => {
    const others = sides.flatMap((side, k) => (k === axis ? [] : `localId.${'xyz'[k]} === ${dice.int(0, side - 1)}`));
    return code`if (${others.join(' && ')}) ${write}\nworkgroupBarrier();\n`;
  };
  const first = byOne(code`${element} = ${freshItem(scope)};`);
  const second = byOne(
    dice.chance(60) ? code`${element} = ${freshItem(scope)};` : code`${element}.a = ${typed(scope, 'i32', 1)};`,
  );
  const hold = `const ${held} = ${dice.chance(70) ? element : `copy(${element})`};\nworkgroupBarrier();\n`;
  const reads = [`${held}.a`, `${held}.inner.d`, `${element}.a`].map((value) => fold(scope, value));
  return optional(code`${first}${hold}${second}${joined(reads, '')}workgroupBarrier();`);
}

/** Each thread writes one slot of its own, or none, and then reads any. */
function exchange(scope: Scope): Code {
  const { dice } = scope;
  const [, height, depth] = scope.workgroupSize!;
  const transposed = `(localId.x * ${height} + localId.y) * ${depth} + localId.z`;
  const slot = dice.pick([
    'localIndex',
    transposed,
    'localIndex ^ 1',
    `${WORKGROUP_SIZE - 1} - localIndex`,
    'localIndex + 2',
  ]);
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
    [2, () => rowExchange(scope)],
    [scope.loopDepth < 2 && 2, () => uniformRegion(scope)],
    [3, () => controlFlow(scope)],
  );
}

export const withExchange = (scope: Scope, most: number): Code =>
  code`${statements(scope, most, withBarriers)}${scope.dice.chance(50) ? rowExchange(scope) : exchange(scope)}`;
