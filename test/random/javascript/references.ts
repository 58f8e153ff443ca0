// A newcomer's structs and arrays: put into literals, named twice, and written through either name.
import { code, joined, optional, type Code, type Part } from '../code.js';
import { real, test, whole } from './expressions.js';
import { asFloat, plus, type Scope } from './scope.js';
import type { Step } from './statements.js';

export const UNIT_DECLARATIONS = [
  'interface Unit { hp: i32; mass: f32 }',
  'function hit(unit: Unit, damage: i32) { unit.hp -= damage; }',
  'function strike(blow: { target: Unit; damage: i32 }) { blow.target.hp -= blow.damage; }',
  'function stronger(one: Unit, other: Unit): Unit { return one.hp > other.hp ? one : other; }',
];

const signed = (scope: Scope): Code => whole(scope, 0, 'i32');
const fresh = (scope: Scope): Code => code`{ hp: ${signed(scope)}, mass: ${asFloat(real(scope, 0))} }`;

function withUnits(scope: Scope, text: Code, writable: boolean, ...places: string[]): Step {
  const fields = places.flatMap((place) => [
    { text: `${place}.mass`, sort: 'f32' as const },
    { text: `${place}.hp`, sort: 'i32' as const },
  ]);
  const units = places.map((place) => ({ text: place, writable }));
  return { text: optional(text), scope: plus(plus(scope, 'units', ...units), 'variables', ...fields) };
}

function withList(scope: Scope, text: Code, place: string): Step {
  const elements = [0, 2].map((k) => ({ text: `${place}[${k}]`, sort: 'i32' as const }));
  return { text: optional(text), scope: plus(plus(scope, 'lists', place), 'variables', ...elements) };
}

export function newMemory(scope: Scope): Step {
  const { dice } = scope;
  const [unit, list] = [dice.name('unit'), dice.name('list')];
  const elements = () => dice.many(3, () => signed(scope));
  return scope.units.length > 0 && dice.chance(35)
    ? withList(scope, code`const ${list} = [${joined(elements(), ', ')}];`, list)
    : withUnits(scope, code`const ${unit}${dice.pick(['', ': Unit'])} = ${fresh(scope)};`, false, unit);
}

function someUnit(scope: Scope): Part {
  const { dice } = scope;
  const known = () => dice.pick(scope.units).text;
  return dice.choose<Part>(
    [10, known],
    [2, () => fresh(scope)],
    [2, () => `copy(${known()})`],
    [2, () => `{ ...${known()} }`],
    [1, () => code`(${test(scope, 0)} ? ${known()} : ${known()})`],
    [1, () => `stronger(${known()}, ${known()})`],
  );
}

export function secondName(scope: Scope): Step {
  const { dice, lists } = scope;
  const name = dice.name('held');
  const unit = () => someUnit(scope);
  const pair = () => code`const ${name} = [${unit()}, ${unit()}];`;
  const healed = () => optional(code`for (const each of ${name}) each.hp += 1;`);
  return dice.choose(
    [3, () => withUnits(scope, code`const ${name} = ${unit()};`, false, name)],
    [1, () => withUnits(scope, code`let ${name} = ${unit()};`, true, name)],
    [3, () => withUnits(scope, code`const ${name} = { unit: ${unit()}, depth: 0 };`, true, `${name}.unit`)],
    [2, () => withUnits(scope, pair(), true, `${name}[0]`, `${name}[i & 1]`)],
    [1, () => withUnits(scope, code`${pair()}\n${healed()}`, true, `${name}[1]`)],
    [lists.length > 0 && 2, () => withList(scope, code`const ${name} = ${dice.pick(lists)};`, name)],
    [lists.length > 0 && 2, () => withList(scope, code`const ${name} = { all: ${dice.pick(lists)} };`, `${name}.all`)],
    [lists.length > 0 && 1, () => withList(scope, code`const ${name} = [${dice.pick(lists)}];`, `${name}[0]`)],
  );
}

export function write(scope: Scope): Step {
  const { dice, lists, units } = scope;
  const unit = dice.pick(units).text;
  const slots = units.filter(({ writable }) => writable);
  const operator = dice.pick(['=', '+=', '-=']);
  const text = dice.choose(
    [4, () => code`${unit}.hp ${operator} ${signed(scope)};`],
    [1, () => code`${unit}.mass ${operator} ${asFloat(real(scope, 0))};`],
    [2, () => code`hit(${unit}, ${dice.int(1, 9)});`],
    [1, () => code`strike({ target: ${unit}, damage: ${dice.int(1, 9)} });`],
    [slots.length > 0 && 3, () => code`${dice.pick(slots).text} = ${someUnit(scope)};`],
    [
      lists.length > 0 && 4,
      () => code`${dice.pick(lists)}[${dice.pick([0, 2, 'i % 3'])}] ${operator} ${signed(scope)};`,
    ],
  );
  return { text: optional(dice.chance(20) ? code`if (${test(scope, 0)}) ${text}` : text, code`${text}\n`), scope };
}
