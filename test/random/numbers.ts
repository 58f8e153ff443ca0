// Integer expressions. Each carries its range, and is wrapped by a bit operator wherever it could leave its type.
import { code, orElse, type Code } from './code.js';
import { condition } from './conditions.js';
import { assignment, counterStep, helperCall } from './effects.js';
import { countedFraction } from './fractions.js';
import { place } from './places.js';
import { num, numberText, RANGES, within, type Num, type Range, type Scope, type Width } from './scope.js';
import { ofVector } from './vectors.js';

const rangeOf = (...values: number[]): Range => [Math.min(...values), Math.max(...values)];
const magnitude = ({ range }: Num): number => Math.max(...range.map(Math.abs));

export function constant(value: number): Num {
  return { parts: [numberText(value)], type: 'constant', range: [value, value] };
}

function someConstant({ dice }: Scope): Num {
  return constant(dice.chance(15) ? dice.word() >>> 0 : dice.word());
}

export function wrapped(value: Code, type: Width, ...operands: Num[]): Num {
  return num(type === 'i32' ? code`(${value} | 0)` : code`(${value} >>> 0)`, type, RANGES[type], ...operands);
}

const someWidth = ({ dice }: Scope): Width => (dice.chance(60) ? 'i32' : 'u32');

export function typed(scope: Scope, type: Width, depth: number): Num {
  const value = integer(scope, depth);
  const fits = value.type === type || (value.type === 'constant' && within(value.range, RANGES[type]));
  return fits ? value : wrapped(value, type);
}

/** An i32 of a few bits, which leaves room for arithmetic and gives range analysis something to prove. */
export function small(scope: Scope, depth: number): Num {
  const { dice } = scope;
  const mask = dice.pick([1, 3, 7, 15, 255]);
  const masked = num(code`(${bits(scope, depth - 1)} & ${mask})`, 'i32', [0, mask]);
  if (dice.chance(60)) return masked;
  const less = dice.int(1, mask);
  return num(code`(${masked} - ${less})`, 'i32', [-less, mask - less]);
}

/** The type that an operator on both gives, if the language says. */
function commonType(a: Num, b: Num): Num['type'] {
  const [first, second] = a.type === 'constant' ? [b, a] : [a, b];
  if (first.type === second.type) return first.type;
  const adapts =
    second.type === 'constant' && first.type !== 'either' && within(second.range, RANGES[first.type as Width]);
  return adapts ? first.type : 'either';
}

/** A result that is right in its low 32 bits, and is exact if it has a type. */
interface Raw {
  readonly text: Code;
  readonly operands: Num[];
  readonly exact?: Pick<Num, 'type' | 'range'>;
}

function raw(text: Code, type: Num['type'], range: Range, ...operands: Num[]): Raw {
  const fits = type !== 'either' && within(range, RANGES[type === 'constant' ? 'i32' : type]);
  return { text, operands, exact: fits ? { type, range } : undefined };
}

function arithmetic(scope: Scope, depth: number): Raw {
  const [a, b] = [integer(scope, depth - 1), integer(scope, depth - 1)];
  const [[aLow, aHigh], [bLow, bHigh]] = [a.range, b.range];
  const type = commonType(a, b);
  const products = rangeOf(aLow * bLow, aLow * bHigh, aHigh * bLow, aHigh * bHigh);
  return scope.dice.choose(
    [3, () => raw(code`(${a} + ${b})`, type, [aLow + bLow, aHigh + bHigh], a, b)],
    // The type of an unsigned difference depends on what the compiler can prove of its operands.
    [3, () => raw(code`(${a} - ${b})`, type === 'u32' ? 'either' : type, [aLow - bHigh, aHigh - bLow], a, b)],
    [magnitude(a) * magnitude(b) < 2 ** 53 && 3, () => raw(code`(${a} * ${b})`, type, products, a, b)],
    [1, () => raw(code`(-${a})`, a.type, [-aHigh, -aLow], a)],
    [1, () => raw(code`Math.abs(${a})`, a.type, [0, magnitude(a)], a)],
  );
}

/** By zero, JavaScript gives NaN or an infinity, which a bit operator turns into the kernel's 0. */
function division(scope: Scope, depth: number): Raw {
  const { dice } = scope;
  const a = integer(scope, depth - 1);
  const b = dice.choose(
    [3, () => integer(scope, depth - 1)],
    [2, () => small(scope, depth - 1)],
    [2, () => constant(dice.pick([1, 2, 3, 4, 7, 10, 16, -1, -2, -3]))],
    [1, () => num(code`((${bits(scope, depth - 1)} & 15) + 1)`, 'i32', [1, 16])],
  );
  const nonZero = b.range[0] > 0 || b.range[1] < 0;
  const type = nonZero ? commonType(a, b) : 'either';
  const positive = a.range[0] >= 0 && b.range[0] > 0;
  const quotients: Range = positive ? [0, a.range[1]] : [-magnitude(a), magnitude(a)];
  const rests: Range = [a.range[0] < 0 ? 1 - magnitude(b) : 0, magnitude(b) - 1];
  const saturated = (to: Width): Raw => raw(code`${to}(${a} / ${b})`, to, RANGES[to], a, b);
  return dice.choose(
    [4, () => raw(code`Math.${dice.pick(['floor', 'ceil', 'trunc'])}(${a} / ${b})`, type, quotients, a, b)],
    [2, () => raw(code`((${a} / ${b}) | 0)`, 'i32', RANGES.i32, a, b)],
    [4, () => raw(code`(${a} % ${b})`, type, rests, a, b)],
    [nonZero && 1, () => saturated(someWidth(scope))],
  );
}

/** Out of range, JavaScript gives `undefined`, which a bit operator turns into the kernel's 0. */
function strayRead(scope: Scope, depth: number): Raw {
  const { dice } = scope;
  const arrays = [...scope.inputs, ...scope.lists.filter(({ base }) => !base).map(({ text }) => text)];
  const array = dice.pick(arrays);
  const variable = dice.pick(scope.scalars.filter(({ type }) => type === 'i32')).text;
  const text = dice.choose(
    [3, () => code`${array}[${small(scope, depth)}]`],
    [1, () => code`${array}[${dice.pick(scope.scalars.filter(({ type }) => type !== 'constant')).text}]`],
    [1, () => code`(${variable} ${dice.pick(['<', '<='])} ${array}.length ? ${array}[${variable}] : 7)`],
    [1, () => code`(${variable} >= ${dice.int(-1, 1)} && ${variable} < ${dice.int(2, 5)} ? ${array}[${variable}] : 7)`],
  );
  return { text, operands: [] };
}

function rawInteger(scope: Scope, depth: number): Raw {
  const canStray = scope.inputs.length > 0 || scope.lists.some(({ base }) => !base);
  return scope.dice.choose(
    [5, () => arithmetic(scope, depth)],
    [3, () => division(scope, depth)],
    [canStray && 2, () => strayRead(scope, depth)],
  );
}

/** Valid only as the operand of a bit operator, or stored into a typed array. */
export function bits(scope: Scope, depth: number): Code {
  if (depth <= 0 || scope.dice.chance(60)) return integer(scope, depth);
  const { text, operands } = rawInteger(scope, depth);
  return orElse(text, 0, ...operands);
}

function bitwise(scope: Scope, depth: number): Num {
  const { dice } = scope;
  const operand = (): Code => bits(scope, depth - 1);
  const count = (): Code => (dice.chance(50) ? constant(dice.int(-2, 34)) : operand());
  const signed = (text: Code): Num => num(text, 'i32', RANGES.i32);
  const shift = dice.int(20, 31);
  return dice.choose(
    [5, () => signed(code`(${operand()} ${dice.pick(['&', '|', '^'])} ${operand()})`)],
    [1, () => signed(code`(~${operand()})`)],
    [2, () => signed(code`(${operand()} << ${count()})`)],
    [2, () => signed(code`(${typed(scope, 'i32', depth - 1)} >> ${count()})`)],
    [2, () => num(code`(${operand()} >>> ${count()})`, 'u32', RANGES.u32)],
    [2, () => num(code`(${operand()} >>> ${shift})`, 'u32', [0, 2 ** (32 - shift) - 1])],
    [2, () => signed(code`Math.imul(${operand()}, ${operand()})`)],
    [1, () => num(code`${dice.pick(['Math.clz32', 'countOneBits'])}(${integer(scope, depth - 1)})`, 'either', [0, 32])],
  );
}

function byValue(scope: Scope, depth: number): Num {
  const { dice } = scope;
  const [a, b] = [integer(scope, depth - 1), integer(scope, depth - 1)];
  const type = commonType(a, b);
  const both = rangeOf(...a.range, ...b.range);
  const extreme = (name: 'min' | 'max'): Num => {
    const range = [Math[name](a.range[0], b.range[0]), Math[name](a.range[1], b.range[1])] as const;
    return num(code`Math.${name}(${a}, ${b})`, type, range, a, b);
  };
  const either = (text: Code): Num =>
    type === 'i32' || type === 'u32' ? num(text, type, both, a, b) : wrapped(text, someWidth(scope), a, b);
  const width = someWidth(scope);
  const rounding = dice.pick(['floor', 'ceil', 'round', 'trunc']);
  return dice.choose(
    [3, () => extreme(dice.pick(['min', 'max']))],
    [4, () => either(code`(${condition(scope, depth - 1)} ? ${a} : ${b})`)],
    [1, () => either(code`(${a} ${dice.pick(['||', '&&'])} ${b})`)],
    [1, () => num(code`${width}(${a})`, width, RANGES[width], a)],
    [1, () => num(code`${width}(${condition(scope, depth - 1)})`, width, [0, 1])],
    [1, () => num(code`Math.sign(${a})`, 'either', [-1, 1])],
    // These floats are exact, so every target rounds them alike.
    [1, () => wrapped(code`Math.${rounding}(${small(scope, depth - 1)} * ${dice.pick([0.25, 0.5, 1.5])})`, 'i32')],
  );
}

function leaf(scope: Scope, depth: number): Num {
  const { dice, counters } = scope;
  if (dice.chance(22)) return someConstant(scope);
  if (counters.length > 0 && dice.chance(15)) return counterStep(scope, 0);
  const { text, type, range } = place(scope, false, depth);
  return num(code`${text}`, type, range);
}

export function integer(scope: Scope, depth: number): Num {
  if (depth <= 0) return leaf(scope, depth);
  const settled = (): Num => {
    const { text, operands, exact } = rawInteger(scope, depth);
    return exact ? num(text, exact.type, exact.range, ...operands) : wrapped(text, someWidth(scope), ...operands);
  };
  const sequence = (): Num => {
    const [first, value] = [assignment(scope, depth - 1), integer(scope, depth - 1)];
    return num(code`(${first}, ${value})`, value.type === 'constant' ? 'either' : value.type, value.range, value);
  };
  return scope.dice.choose(
    [8, () => leaf(scope, depth)],
    [10, settled],
    [6, () => bitwise(scope, depth)],
    [3, () => small(scope, depth)],
    [5, () => byValue(scope, depth)],
    [2, () => assignment(scope, depth - 1)],
    [1, sequence],
    [2, () => ofVector(scope, someWidth(scope), depth - 1)],
    [1, () => countedFraction(scope, depth)],
    [scope.counters.length > 0 && 2, () => counterStep(scope, depth)],
    [scope.helpers.length > 0 && 3, () => helperCall(scope, depth - 1)],
  );
}
