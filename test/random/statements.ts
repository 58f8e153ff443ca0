import { code, joined, optional, type Code, type Part } from './code.js';
import { condition } from './conditions.js';
import { controlFlow } from './control.js';
import { declaration } from './declarations.js';
import { assignment, counterStep, helperCall } from './effects.js';
import { bits, typed } from './numbers.js';
import { elementAt, freshItem, hasItem, index, item, usable } from './places.js';
import type { Items, Scope } from './scope.js';
import { vector } from './vectors.js';

export function fold({ digest }: Scope, value: Part): Code {
  return optional(code`${digest} = (Math.imul(${digest}, 31) + (${value} | 0)) | 0;`);
}

function swap(scope: Scope, array: Items): Code {
  const { dice } = scope;
  const [i, j, held] = [dice.name('i'), dice.name('j'), dice.name('held')];
  const [first, second] = [elementAt(array, i), elementAt(array, j)];
  const exchange = dice.chance(50)
    ? code`const ${held} = ${first};\n${first} = ${second};\n${second} = ${held};`
    : code`[${first}, ${second}] = [${second}, ${first}];`;
  const [a, b] = dice.many(2, () => index(scope, array.length, 1));
  return code`{\nconst ${i} = ${a}, ${j} = ${b};\n${exchange}\n}`;
}

function replacement(scope: Scope): Code {
  const { dice } = scope;
  const arrays = usable(scope.itemLists, true);
  const inner = (): Code => code`{ ...${item(scope, false, 0).text}.inner, c: ${typed(scope, 'i32', 1)} }`;
  if (arrays.length === 0 || dice.chance(25)) return code`${item(scope, true, 1).text}.inner = ${inner()};`;
  const array = dice.pick(arrays);
  if (scope.replacing === 'any' && dice.chance(60)) return swap(scope, array);
  return code`${elementAt(array, index(scope, array.length, 1))} = ${freshItem(scope)};`;
}

function simpleStatement(scope: Scope): Code {
  const { dice, flags, extras } = scope;
  const lists = usable(scope.lists, true);
  const flagChange = (): Code => code`${dice.pick(flags)} ${dice.pick(['=', '&&=', '||='])} ${condition(scope, 1)};`;
  const vectors = usable(scope.vectors, true);
  const vectorChange = ({ text, type, length } = dice.pick(vectors)): Code =>
    code`${text} = ${vector(scope, type, length, 2)};`;
  return dice.choose(
    [vectors.length > 0 && 4, () => vectorChange()],
    [6, () => code`${assignment(scope, 2)};`],
    [4, () => fold(scope, bits(scope, 3))],
    [scope.counters.length > 0 && 2, () => code`${counterStep(scope, 2)};`],
    [flags.length > 0 && 1, flagChange],
    [scope.helpers.length > 0 && 2, () => fold(scope, helperCall(scope, 1))],
    [lists.length > 0 && 1, () => swap(scope, dice.pick(lists))],
    [scope.replacing !== 'none' && hasItem(scope, true) && 4, () => replacement(scope)],
    [extras.length > 0 && 4, () => dice.pick(extras)(scope)],
  );
}

/** Up to `most` statements, then those that fold what they declared into the digest. */
export function statements(outer: Scope, most: number, control = controlFlow): Code {
  const { dice, fuel } = outer;
  let scope = outer;
  const lines: Code[] = [];
  const shown: string[] = [];
  for (let left = dice.int(Math.ceil(most / 2), most); left > 0 && (fuel.left-- > 0 || lines.length === 0); left--) {
    if (dice.chance(lines.length === 0 ? 45 : 25)) {
      const declared = declaration(scope);
      scope = declared.scope;
      lines.push(declared.text);
      shown.push(...(declared.shown ?? []));
    } else lines.push(fuel.left > 0 && dice.chance(50) ? control(scope) : optional(simpleStatement(scope)));
  }
  return joined([...lines, ...shown.map((value) => fold(scope, value))], '');
}
