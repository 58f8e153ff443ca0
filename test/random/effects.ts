// Expressions that change something.
import { code, joined, type Code, type Part } from './code.js';
import { bits, small, typed } from './numbers.js';
import { freshItem, hasItem, item, place } from './places.js';
import { num, RANGES, type Helper, type Num, type Scope } from './scope.js';

/** Steps are below 2 ** 8, and no program takes 2 ** 18 of them. */
const COUNTER_RANGE = [-(2 ** 26), 2 ** 26] as const;

export function counterStep(scope: Scope, depth: number): Num {
  const { dice } = scope;
  const name = dice.pick(scope.counters);
  const text = dice.choose(
    [depth <= 0 && 4, () => code`${name}`],
    [4, () => code`(${dice.pick([`${name}++`, `${name}--`, `++${name}`, `--${name}`])})`],
    [depth > 0 && 3, () => code`(${name} ${dice.pick(['+=', '-=', '='])} ${small(scope, depth)})`],
  );
  return num(text, 'i32', COUNTER_RANGE);
}

export function assignment(scope: Scope, depth: number): Num {
  const { dice } = scope;
  const { text, type, range } = place(scope, true, depth);
  const operators = type === 'i32' ? ['^=', '^=', '|=', '&=', '<<=', '>>='] : ['>>>='];
  if (dice.chance(type === 'i32' ? 45 : 15)) {
    return num(code`(${text} ${dice.pick(operators)} ${bits(scope, depth)})`, type, range);
  }
  const value = typed(scope, type === 'i32' ? 'i32' : 'u32', depth);
  return num(code`(${text} = ${value})`, value.type === type ? type : 'either', range);
}

function argument(scope: Scope, kind: Helper['parameters'][number], depth: number): Part {
  if (kind === 'i32' || kind === 'u32') return typed(scope, kind, depth);
  const passesOwn = hasItem(scope, true) && scope.dice.chance(90);
  if (kind === 'item') return passesOwn ? item(scope, true, depth).text : freshItem(scope);
  const elements = (): Code =>
    joined(
      scope.dice.many(3, () => typed(scope, 'i32', 0)),
      ', ',
    );
  return passesOwn ? code`${item(scope, true, depth).text}.xs` : code`[${elements()}]`;
}

export function helperCall(scope: Scope, depth: number): Num {
  const { name, parameters, returns } = scope.dice.pick(scope.helpers);
  const args = parameters.map((kind) => argument(scope, kind, Math.min(depth, 1)));
  return num(code`${name}(${joined(args, ', ')})`, returns, RANGES[returns]);
}
