// Expressions as a newcomer writes them, with no thought for signs, widths or the manual.
import { code, hidden, joined, optional, orElse, type Code, type Part } from '../code.js';
import type { Width } from '../scope.js';
import { asFloat, heldAs, someSort, type Scope, type Sort } from './scope.js';

const WHOLE_LITERALS = [1, 1, 2, 2, 3, 5, 10, 16, 100, 128, 255, 1000, 65536, 1000000];
const FLOAT_LITERALS = ['0.5', '0.25', '1.5', '2.0', '0.1', '0.001', '9.81', '255.0', '1e9', '1e-3', '4294967296'];
export const DIVISORS = [2, 3, 7, 10, 41, 49, 60, 82, 255, 1000];
const ROUNDINGS = ['floor', 'floor', 'ceil', 'trunc', 'round'];

/** Shrinking may put any of the operands in its place. */
const of = (text: Code, ...operands: Part[]): Code => orElse(text, 1, ...operands);
const binary = (a: Part, operator: string, b: Part): Code => of(code`(${a} ${operator} ${b})`, a, b);
const call = (name: string, ...args: Part[]): Code => of(code`${name}(${joined(args, ', ')})`, ...args);

export const value = (scope: Scope, sort: Sort, depth: number): Code =>
  sort === 'f32' ? real(scope, depth) : whole(scope, depth, sort);

function variable({ dice, variables }: Scope, sort: Sort): Code {
  const fitting = variables.filter((each) => each.sort === sort);
  if (fitting.length === 0) return code`${dice.pick(WHOLE_LITERALS)}`;
  return code`${dice.pick(dice.chance(50) ? fitting.slice(-2) : fitting).text}`;
}

function moduleConstant({ dice, top }: Scope, sort: Sort): Code {
  const [name, table] = [dice.name('CONSTANT'), dice.name('TABLE')];
  const [a, b] = dice.many(2, () => dice.pick(WHOLE_LITERALS));
  const array = dice.pick(['Uint32Array', 'Int32Array', 'Float32Array']);
  const wholes = [`${a}`, `${a} - ${b}`, `1 << ${dice.int(0, 31)}`, '0xffffffff', `Math.ceil(${a} / ${b})`];
  const fromTable = `${table}[0] ${sort === 'f32' ? '*' : '-'} ${table}[1]`;
  const text = dice.chance(25)
    ? `const ${table} = new ${array}([${a}, ${b}]), ${name} = ${fromTable};`
    : `const ${name} = ${dice.pick(sort === 'f32' ? [`${a} / ${b}`, `${a} * 1e6`, `${a} + 0.5`] : wholes)};`;
  top.push(optional(code`${text}`));
  return of(code`${heldAs(sort, name)}`);
}

function tableRead(scope: Scope, depth: number): Code {
  const { dice, top } = scope;
  const name = dice.name('TABLE');
  const numbers = `[${dice.many(4, () => dice.pick(WHOLE_LITERALS)).join(', ')}]`;
  const array = dice.pick([numbers, `new Uint32Array(${numbers})`, `new Int32Array(${numbers})`]);
  top.push(optional(code`const ${name} = ${array};`));
  return of(code`${name}[${whole(scope, depth - 1)} & 3]`);
}

function helperCall(scope: Scope, returns: Sort, depth: number): Code {
  const { dice, top } = scope;
  const name = dice.name('helper');
  const parameters = dice.many(dice.int(1, 2), (k) => ({
    text: dice.name('p'),
    sort: k === 0 ? returns : someSort(scope),
  }));
  const typeOf = (sort: Sort) => (dice.chance(55) ? 'number' : sort);
  const inner: Scope = { ...scope, variables: parameters, rounded: [], vectors: [], inHelper: true };
  const result = () => heldAs(returns, value(inner, returns, dice.int(1, 2)));
  const signature = `(${parameters.map(({ text, sort }) => `${text}: ${typeOf(sort)}`).join(', ')}): ${typeOf(returns)}`;
  const early = () => optional(code`if (${test(inner, 1)}) return ${result()};`);
  top.push(
    optional(
      dice.chance(70)
        ? code`const ${name} = ${signature} => ${result()};`
        : code`function ${name}${signature} {\n${early()}return ${result()};\n}`,
    ),
  );
  const args = parameters.map(({ sort }) => heldAs(sort, value(scope, sort, depth - 1)));
  return of(code`${name}(${joined(args, ', ')})`, args[0]);
}

/** What fits in fewer bits than its type has. */
function field(scope: Scope, depth: number, width: Width): Code {
  const { dice } = scope;
  const x = whole(scope, depth - 1, width);
  return dice.choose(
    [3, () => binary(x, width === 'u32' || dice.chance(20) ? '>>>' : '>>', dice.pick([1, 8, 16, 24, 31]))],
    [2, () => binary(x, '&', dice.pick(['1', '15', '0xff', '0xffff']))],
    [1, () => binary(code`(${x} >>> ${dice.pick([8, 16])})`, '&', '0xff')],
    [3, () => binary(x, '%', dice.pick(DIVISORS))],
    [2, () => of(code`${width === 'u32' ? 'unpack4xU8' : 'unpack4xI8'}(${x}).${dice.pick([...'xyzw'])}`, x)],
    [1, () => call(dice.pick(['countOneBits', 'Math.clz32']), x)],
  );
}

/** Operations that integers and floats share. */
function common(scope: Scope, sort: Sort, depth: number): Code {
  const { dice } = scope;
  const x = () => value(scope, sort, depth - 1);
  const literal = () => (sort === 'f32' && dice.chance(60) ? floatLiteral(scope) : dice.pick(WHOLE_LITERALS));
  const y = () => (dice.chance(45) ? literal() : x());
  const choice = (a: Part, b: Part) => of(code`${heldAs(sort, code`(${test(scope, depth - 1)} ? ${a} : ${b})`)}`, a, b);
  const component = (text: Code) => of(code`${text}.${dice.pick([...'xyz'])}`);
  return dice.choose(
    [5, () => binary(x(), '+', y())],
    [6, () => binary(x(), '-', y())],
    [1, () => binary(literal(), '-', x())],
    [5, () => binary(x(), '*', y())],
    [1, () => call('-', x())],
    [2, () => call('Math.abs', x())],
    [3, () => call(dice.pick(['Math.min', 'Math.max']), x(), y())],
    [1, () => call('clamp', x(), dice.pick([0, 0, -1, -128]), dice.pick([1, 100, 255]))],
    [3, () => choice(x(), y())],
    [!scope.inHelper && 3, () => helperCall(scope, sort, depth)],
    [scope.vectors.length > 0 ? 8 : 1, () => component(vector(scope, sort, depth))],
    [scope.vectors.length > 0 && 2, () => of(code`dot(${vector(scope, sort, 1)}, ${vector(scope, sort, 0)})`)],
  );
}

const divisor = (scope: Scope, make: () => Code): Part => (scope.dice.chance(65) ? scope.dice.pick(DIVISORS) : make());

export function whole(scope: Scope, depth: number, preferred: Width = scope.width): Code {
  const { dice } = scope;
  const width = dice.chance(4) ? dice.pick<Width>(['i32', 'u32']) : preferred;
  if (depth <= 0) return dice.chance(6) ? moduleConstant(scope, width) : variable(scope, width);
  const x = () => whole(scope, depth - 1, width);
  const quotient = (around: (inside: Code) => Code, a = x()) => of(around(code`${a} / ${divisor(scope, x)}`), a);
  const spelt = (inside: Code) => (width === 'u32' ? code`(${inside} >>> 0)` : code`(${inside} | 0)`);
  return dice.choose(
    [6, () => whole(scope, 0, width)],
    [22, () => common(scope, width, depth)],
    [8, () => field(scope, depth, width)],
    [3, () => quotient((inside) => code`Math.${dice.pick(['floor', 'floor', 'ceil', 'trunc'])}(${inside})`)],
    [1, () => quotient((inside) => spelt(code`(${inside})`))],
    [1, () => binary(x(), '%', x())],
    [1, () => binary(x(), dice.pick(['^', '|', '&']), x())],
    [1, () => binary(x(), '<<', dice.pick([1, 4, 8, 16, 24]))],
    [1, () => of(spelt(dice.chance(50) ? x() : call('Math.imul', x(), x())))],
    [1, () => of(dice.chance(50) ? spelt(real(scope, depth - 1)) : code`${width}(${real(scope, depth - 1)})`)],
    [1, () => tableRead(scope, depth)],
  );
}

/** A whole number that may be held in a float. */
export function rounded(scope: Scope, depth: number): Code {
  const { dice } = scope;
  const round = (x: Part) => of(code`Math.${dice.pick(ROUNDINGS)}(${x})`);
  const x = () => rounded(scope, depth - 1);
  if (depth <= 0) {
    return scope.rounded.length > 0 ? code`${dice.pick(scope.rounded)}` : round(variable(scope, 'f32'));
  }
  return dice.choose(
    [3, () => round(real(scope, depth))],
    [3, () => round(code`${x()} / ${divisor(scope, x)}`)],
    [2, () => of(code`Math.round(${whole(scope, depth - 1)} / ${divisor(scope, () => whole(scope, 0))})`)],
    [1, () => binary(x(), '%', dice.pick(DIVISORS))],
    [2, () => binary(x(), dice.pick(['+', '-', '*']), whole(scope, depth - 1))],
  );
}

const floatLiteral = ({ dice }: Scope): Code => asFloat(dice.pick(FLOAT_LITERALS));

/** Anything that may stand where a float is wanted, which an integer may too. */
export function real(scope: Scope, depth: number): Code {
  const { dice } = scope;
  if (depth <= 0) {
    return dice.choose(
      [12, () => variable(scope, 'f32')],
      [4, () => whole(scope, 0)],
      [1, () => moduleConstant(scope, 'f32')],
    );
  }
  const x = () => real(scope, depth - 1);
  return dice.choose(
    [3, () => real(scope, 0)],
    [5, () => whole(scope, depth)],
    [14, () => common(scope, 'f32', depth)],
    [3, () => binary(whole(scope, depth - 1), dice.pick(['*', '*', '+', '-']), floatLiteral(scope))],
    [4, () => binary(dice.chance(50) ? x() : whole(scope, depth - 1), '/', divisor(scope, x))],
    [1, () => binary(x(), '%', dice.pick([1, 2, 360]))],
    [2, () => rounded(scope, depth - 1)],
    [1, () => call(dice.pick(['Math.sqrt', 'Math.sqrt', 'Math.log']), dice.chance(50) ? x() : call('Math.abs', x()))],
    [1, () => call(dice.pick(['f32', 'Math.fround', 'Math.sign']), x())],
    [scope.vectors.length > 0 && 1, () => of(code`length(${vector(scope, 'f32', depth - 1)})`)],
  );
}

export function vector(scope: Scope, sort: Sort, depth: number): Code {
  const { dice } = scope;
  const known = scope.vectors.filter((each) => each.sort === sort);
  const components = () => dice.many(3, () => value(scope, sort, dice.chance(25) ? 1 : 0));
  if (depth <= 0 && known.length > 0 && dice.chance(80)) return code`${dice.pick(known).text}`;
  if (depth <= 0) return code`vec3${sort[0]}(${joined(components(), ', ')})`;
  const v = vector(scope, sort, depth - 1);
  const number = () =>
    sort === 'f32' ? real(scope, 0) : code`${hidden('$.exact(')}${whole(scope, 0, sort)}${hidden(')')}`;
  const operand = () =>
    dice.choose<Part>([2, () => vector(scope, sort, 0)], [1, number], [1, () => dice.pick(DIVISORS)]);
  const text = dice.choose(
    [8, () => code`${v}.${dice.pick(['add', 'sub', 'sub', 'mul', 'div'])}(${operand()})`],
    [1, () => code`${v}.zxy`],
    [1, () => code`${v}.with({ y: ${number()} })`],
    [1, () => code`abs(${v})`],
    [2, () => code`${dice.pick(['min', 'max'])}(${v}, ${vector(scope, sort, 0)})`],
    [sort === 'f32' && 2, () => code`vec3f(${vector(scope, scope.width, depth - 1)})`],
  );
  return orElse(text, v);
}

export function test(scope: Scope, depth: number): Code {
  const { dice } = scope;
  const order = () => dice.pick(['<', '<=', '>', '>=', '===', '!==']);
  const compared = (sort: Sort) => {
    const other = dice.chance(50) ? dice.pick([0, 0, 0, 1, 10, 128, 1000, -1]) : value(scope, sort, depth - 1);
    return code`(${value(scope, sort, depth)} ${order()} ${other})`;
  };
  const tested = scope.inHelper || dice.chance(40) ? variable(scope, 'f32') : 'odd';
  const kinds = ['isNaN', 'Number.isNaN', 'isFinite', 'Number.isFinite', 'Number.isInteger'];
  const text = dice.choose(
    [14, () => compared(scope.width)],
    [6, () => compared('f32')],
    [!scope.inHelper && 1, () => code`(${whole(scope, 0)} ${order()} limit)`],
    [2, () => code`${dice.pick(kinds)}(${dice.chance(75) ? tested : real(scope, depth)})`],
    [1, () => code`(${tested} ${dice.pick(['!==', '==='])} ${tested})`],
    [depth > 0 && 2, () => code`(${test(scope, depth - 1)} ${dice.pick(['&&', '||'])} ${test(scope, depth - 1)})`],
  );
  return orElse(text, 'true', 'false');
}
