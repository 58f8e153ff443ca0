// From the expression that gives a size to the formula by which the host and the shader work it out.
import type { Formula, Operator } from '../../../runtime/constants/format.js';
import { isI32 } from '../../../runtime/constants/formula.js';
import { upTo } from '../../ir/collections.js';
import { choice, operation, roundedUpQuotient } from '../../ir/formulas.js';
import type { Block, Expr, Variable, Place, Statement } from '../../ir/nodes.js';
import { isFloat, scalarOf } from '../../ir/types.js';
import { fallsThrough, stepsOf } from '../../ir/walk.js';
import { fixedMember } from '../../memory/address.js';

/** What each `let` of the front end holds, and what each local object starts as. */
const definitions = new WeakMap<Variable, Expr>();

export function noteDefinition(statement: Statement): void {
  if (statement.kind === 'let' || (statement.kind === 'var' && statement.value.type.kind !== 'scalar'))
    definitions.set(statement.variable, statement.value);
}

export const valueOfLet = (variable: Variable): Expr | undefined =>
  variable.space === 'value' ? definitions.get(variable) : undefined;

/** A chain of definitions can stand for an exponentially large formula. */
const MOST_STEPS = 500;

/** Says what in an expression no formula can have. Without a cause, it depends on more than constants. */
export class NoFormula extends Error {}

const SAME: readonly string[] = ['+', '-', '*', '<<', '>>', '&', '|', '^', '<', '<=', '==', '!=', 'min', 'max'];
const RENAMED: Readonly<Record<string, Operator>> = {
  '&&': '&',
  '||': '|',
  intDivide: 'div',
  floorDivide: 'div',
  intRemainder: '%',
};

type Arguments = ReadonlyMap<Variable, (members: readonly number[]) => Formula>;

/** It holds only if nothing changes the objects that it adds to `objects`. */
export function formulaBehind(size: Expr, objects: Set<Variable>): Formula {
  let steps = 0;

  /** Of the expression's value, or of the part that `members` lead to. */
  function of(expr: Expr, args: Arguments, members: readonly number[] = []): Formula {
    if (++steps > MOST_STEPS) throw new NoFormula('too many operations');
    switch (expr.kind) {
      case 'literal':
        return ratio(Number(expr.value));
      case 'load':
        return variable(expr.place, args, members);
      case 'member':
        return of(expr.of, args, [expr.index, ...members]);
      case 'construct':
        if (expr.type.kind !== 'struct' && expr.type.kind !== 'array') throw new NoFormula('a vector');
        return of(expr.parts[members[0]], args, members.slice(1));
      case 'convert': {
        const isCut = isFloat(scalarOf(expr.operand.type)) && !isFloat(scalarOf(expr.type));
        return isCut ? rounded('trunc', of(expr.operand, args)) : of(expr.operand, args);
      }
      case 'unary':
        return operation('-', { '-': 0, '!': 1, '~': -1 }[expr.operator], of(expr.operand, args));
      case 'binary':
        return applied(expr.operator, [of(expr.left, args), of(expr.right, args)]);
      case 'select':
        return choice(of(expr.condition, args), of(expr.ifTrue, args), of(expr.ifFalse, args));
      case 'builtin': {
        const [inner] = expr.args;
        if (inner?.kind === 'builtin' && /log2$/i.test(inner.name) && ROUNDINGS.includes(expr.name))
          return logarithm(expr.name, of(inner.args[0], args));
        return applied(
          expr.name,
          expr.args.map((arg) => of(arg, args)),
        );
      }
      case 'call': {
        const { parameters, body } = expr.callee;
        return returned(
          body,
          new Map(parameters.map((each, k) => [each, (inner) => of(expr.args[k], args, inner)])),
          members,
        );
      }
      default:
        throw new NoFormula();
    }
  }

  function variable(place: Place, args: Arguments, inner: readonly number[]): Formula {
    const { root, type } = place;
    const steps = stepsOf(place).map(([step, outer]) => fixedMember(outer, step));
    if (!steps.every((step) => step !== undefined)) throw new NoFormula();
    const members = [...steps, ...inner];
    if (root.space === 'local') objects.add(root);
    // A GPU may round otherwise than the host.
    if (root.formula !== undefined && isFloat(scalarOf(type))) throw new NoFormula(`the float ${root.name}`);
    const definition = definitions.get(root);
    const formula = root.formula ?? args.get(root)?.(members) ?? (definition && of(definition, args, members));
    if (formula === undefined) throw new NoFormula(root.space === 'local' ? `${root.name}, which changes` : undefined);
    return formula;
  }

  function returned([first, ...rest]: Block, args: Arguments, members: readonly number[]): Formula {
    if (first?.kind === 'let')
      return returned(
        rest,
        new Map(args).set(first.variable, (inner) => of(first.value, args, inner)),
        members,
      );
    if (first?.kind === 'return' && first.value) return of(first.value, args, members);
    if (first?.kind !== 'if') throw new NoFormula('a helper with a loop or a variable');
    const [a, b] = [first.then, first.otherwise].map((side) =>
      returned(fallsThrough(side) ? [...side, ...rest] : side, args, members),
    );
    return choice(of(first.condition, args), a, b);
  }

  return of(size, new Map());
}

const ROUNDINGS: readonly string[] = ['floor', 'ceil', 'trunc'];

const isQuotient = (formula: Formula): formula is readonly ['/', Formula, Formula] =>
  typeof formula === 'object' && formula[0] === '/';

const holdsQuotient = (formula: Formula): boolean =>
  typeof formula === 'object' && (isQuotient(formula) || holdsQuotient(formula[1]) || holdsQuotient(formula[2]));

/** A whole number, or a fraction such as 0.75 with which an f32 multiplies exactly. */
function ratio(value: number): Formula {
  const divisor = [1, 2, 4, 8, 16].find((each) => isI32(value * each));
  if (!divisor) throw new NoFormula(`the number ${value}`);
  return divisor === 1 ? value : ['/', value * divisor, divisor];
}

function rounded(name: string, value: Formula): Formula {
  if (!holdsQuotient(value)) return value;
  if (!isQuotient(value) || holdsQuotient(value[1]) || holdsQuotient(value[2]))
    throw new NoFormula('a fraction that is rounded only later');
  return name === 'ceil' ? roundedUpQuotient(value[1], value[2]) : operation('div', value[1], value[2]);
}

/** How many powers of two are below the value, or at most it. */
const powersUpTo = (comparison: '<' | '<=', value: Formula): Formula =>
  upTo(31).reduce<Formula>((count, power) => operation('+', count, operation(comparison, 2 ** power, value)), 0);

const logarithm = (rounding: string, value: Formula): Formula =>
  rounding === 'ceil' ? powersUpTo('<', value) : operation('-', powersUpTo('<=', value), 1);

function applied(name: string, [a, b, c]: readonly Formula[]): Formula {
  if (name === '*' && isQuotient(b)) return operation('/', operation('*', a, b[1]), b[2]);
  if (name === '*' && isQuotient(a)) return operation('/', operation('*', a[1], b), a[2]);
  if (ROUNDINGS.includes(name)) return rounded(name, a);
  if (/^wrapTo[IU]32$/.test(name)) return rounded('trunc', a);
  if (name === 'countLeadingZeros') return choice(operation('<', a, 0), 0, operation('-', 32, powersUpTo('<=', a)));
  if (SAME.includes(name) || name === '/') return operation(name as Operator, a, b);
  if (Object.hasOwn(RENAMED, name)) return operation(RENAMED[name], a, b);
  if (name === '>' || name === '>=') return operation(name === '>' ? '<' : '<=', b, a);
  if (name === 'ceilDivide') return roundedUpQuotient(a, b);
  if (name === 'clamp') return operation('min', operation('max', a, b), c);
  if (name === 'abs') return operation('max', a, operation('-', 0, a));
  if (/pow$/i.test(name) && a === 2) return operation('<<', 1, b);
  if (/pow$/i.test(name) && (b === 2 || b === 3)) return operation('*', operation('*', a, a), b === 3 ? a : 1);
  throw new NoFormula(`the operation ${name}`);
}
