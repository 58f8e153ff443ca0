// Integer vectors. Their methods wrap in JavaScript too, so every component has the whole range of its type.
import { code, joined, orElse, type Code } from './code.js';
import { condition } from './conditions.js';
import { typed } from './numbers.js';
import { num, RANGES, type Num, type Scope, type Width } from './scope.js';

const METHODS = ['add', 'sub', 'mul', 'div', 'mod', 'and', 'or', 'xor', 'shl', 'shr'];
const COMPARISONS = ['lt', 'le', 'gt', 'ge', 'eq', 'ne'];

export function vector(scope: Scope, type: Width, length: number, depth: number): Code {
  const { dice } = scope;
  const make = `vec${length}${type[0]}`;
  const axis = (among = length) => 'xyzw'[dice.int(0, among - 1)];
  const component = () => typed(scope, type, 0);
  const known = scope.vectors.filter((each) => each.type === type);
  if (depth <= 0 && known.length > 0 && dice.chance(70)) {
    const chosen = dice.pick(known);
    if (chosen.length === length && dice.chance(60)) return code`${chosen.text}`;
    return code`${chosen.text}.${dice.many(length, () => axis(chosen.length)).join('')}`;
  }
  if (depth <= 0) return code`${make}(${joined(dice.many(dice.pick([1, length, length]), component), ', ')})`;
  const a = vector(scope, type, length, depth - 1);
  const b = () => vector(scope, type, length, dice.int(0, depth - 1));
  const text = dice.choose(
    [8, () => code`${a}.${dice.pick(METHODS)}(${dice.chance(60) ? b() : component()})`],
    [1, () => code`${a}.${type === 'i32' && dice.chance(60) ? 'neg' : 'not'}()`],
    [1, () => code`${a}.with({ ${axis()}: ${component()} })`],
    [1, () => code`${a}.${dice.many(length, () => axis()).join('')}`],
    [2, () => code`${dice.pick(['min', 'max'])}(${a}, ${b()})`],
    [1, () => code`abs(${a})`],
    [2, () => code`select(${a}, ${b()}, ${b()}.${dice.pick(COMPARISONS)}(${b()}))`],
    [1, () => code`(${condition(scope, 0)} ? ${a} : ${b()})`],
    [1, () => code`${make}(${vector(scope, type === 'i32' ? 'u32' : 'i32', length, depth - 1)})`],
  );
  return orElse(text, a);
}

export function ofVector(scope: Scope, type: Width, depth: number): Num {
  const { dice } = scope;
  const length = dice.int(2, 4);
  const v = vector(scope, type, length, Math.min(depth, 2));
  const text = dice.choose(
    [4, () => code`${v}.${'xyzw'[dice.int(0, length - 1)]}`],
    [1, () => code`${v}[${scope.digest} & 1]`],
    [1, () => code`dot(${v}, ${vector(scope, type, length, 0)})`],
  );
  return num(text, type, RANGES[type]);
}

export function vectorTest(scope: Scope): Code {
  const { dice } = scope;
  const [type, length] = [dice.pick<Width>(['i32', 'u32']), dice.int(2, 4)];
  const [a, b] = dice.many(2, () => vector(scope, type, length, 0));
  return code`${dice.pick(['any', 'all'])}(${a}.${dice.pick(COMPARISONS)}(${b}))`;
}
