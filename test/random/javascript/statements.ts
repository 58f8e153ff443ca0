// A newcomer's statements about numbers.
import { code, optional, type Code } from '../code.js';
import { DIVISORS, real, rounded, test, value, vector, whole } from './expressions.js';
import { heldAs, plus, someSort, type Scope, type Variable } from './scope.js';

export interface Step {
  readonly text: Code;
  readonly scope: Scope;
}

function local(scope: Scope, writable: boolean): Step {
  const { dice } = scope;
  const [text, sort] = [dice.name('v'), someSort(scope)];
  const annotation = dice.pick(['', '', '', `: ${sort}`, ': number']);
  const initial = dice.choose(
    [8, () => value(scope, sort, writable ? 1 : 2)],
    [writable && 4, () => code`${dice.int(0, 1)}`],
    [annotation === ': i32' && 3, () => rounded(scope, 1)],
  );
  return {
    text: optional(code`${writable ? 'let' : 'const'} ${text}${annotation} = ${heldAs(sort, initial)};`),
    scope: plus(scope, 'variables', { text, sort, writable }),
  };
}

function update(scope: Scope, { text, sort }: Variable): Code {
  const { dice } = scope;
  const operand = () => value(scope, sort, dice.int(0, 1));
  return optional(
    dice.choose(
      [6, () => code`${text} ${dice.pick(['+=', '+=', '-=', '-=', '*='])} ${operand()};`],
      [2, () => code`${text} = ${heldAs(sort, value(scope, sort, 2))};`],
      [1, () => code`${text} = Math.${dice.pick(['min', 'max'])}(${text}, ${operand()});`],
      [sort === 'f32' && 3, () => code`${text} /= ${dice.pick(DIVISORS)};`],
      [sort !== 'f32' && 1, () => code`${text}${dice.pick(['++', '--'])};`],
      [sort !== 'f32' && 1, () => code`${text} ${dice.pick(['%=', '>>>=', '<<=', '^='])} ${dice.int(2, 9)};`],
    ),
  );
}

/** Each has a second way out, so that a counter which wraps gives a wrong result and does not hang. */
function loop(outer: Scope, target: Variable): Code {
  const { dice, width } = outer;
  const [k, steps] = [dice.name('k'), dice.name('steps')];
  const scope = plus(outer, 'variables', { text: k, sort: width });
  const count = dice.chance(50) ? whole(outer, 1) : code`(${whole(outer, 0)} % 8)`;
  const annotation = dice.chance(15) ? `: ${width}` : '';
  const head = dice.choose(
    [3, () => code`let ${k}${annotation} = 0; ${k} < ${count}${dice.pick(['', '', ' - 1'])}; ${k}++`],
    [3, () => code`let ${k}${annotation} = ${count}${dice.pick(['', ' - 1'])}; ${k} >= 0; ${k}--`],
    [2, () => code`let ${k}${annotation} = ${count}; ${k} > 0; ${k} ${dice.pick(['-= 1', '-= 2', '-= 3', '>>>= 1'])}`],
    [1, () => code`let ${k} = ${count}; ${k}-- > 0; `],
    [1, () => code`let ${k} = -${dice.int(1, 2)}; ${k} <= ${count}; ${k}++`],
  );
  const body = update(scope, target);
  return optional(code`let ${steps} = 0;\nfor (${head}) {\nif (++${steps} > 10) break;\n${body}}`, body);
}

/** A variable, and then what changes it. */
function changing(outer: Scope): Step {
  const { dice } = outer;
  const { text, scope } = local(outer, true);
  const target = scope.variables.at(-1)!;
  const branch = (then: Code) => optional(code`if (${test(scope, 1)}) {\n${then}}`, then);
  const change = dice.choose(
    [2, () => update(scope, target)],
    [2, () => branch(update(scope, target))],
    [3, () => loop(scope, target)],
  );
  return { text: code`${text}${change}`, scope };
}

export function vectorLocal(scope: Scope): Step {
  const [text, sort] = [scope.dice.name('vector'), someSort(scope)];
  return {
    text: optional(code`const ${text} = ${vector(scope, sort, 1)};`),
    scope: plus(scope, 'vectors', { text, sort }),
  };
}

function roundedLocal(scope: Scope): Step {
  const name = scope.dice.name('cell');
  const initial = scope.dice.chance(60) ? code`Math.floor(${real(scope, 0)})` : rounded(scope, 1);
  return { text: optional(code`const ${name} = ${initial};`), scope: plus(scope, 'rounded', name) };
}

export const numberStep = (scope: Scope): Step =>
  scope.dice.choose([4, () => local(scope, false)], [5, () => changing(scope)], [1, () => roundedLocal(scope)]);
