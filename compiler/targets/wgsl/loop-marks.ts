// The formulas by which runtime/constants/unroll.ts writes out a loop and its indices. They come from the loop as it is printed, and each
// gives either what the shader would, or no i32 at all.
import type { Formula, Operator } from '../../../runtime/constants/format.js';
import { isIntegerScalar } from '../../analysis/facts.js';
import { choice, lengthFormula, operation, roundedUpQuotient } from '../../ir/formulas.js';
import type { Block, Expr, StatementOf, Variable } from '../../ir/nodes.js';
import { BOOL, sameType, U32, type Type } from '../../ir/types.js';
import { assignedIn, jumpsOutOf, operandsOf } from '../../ir/walk.js';

/** As JSON. A chain of definitions can stand for an exponentially large formula. */
const LONGEST = 400;

const SAME = ['+', '-', '*', '&', '|', '^', '<', '<=', '==', '!=', 'min', 'max'];
/** A formula's division takes no negative number, so all of these agree. */
const RENAMED: Readonly<Record<string, Operator>> = {
  '&&': '&',
  '||': '|',
  '/': 'div',
  '%': '%',
  intDivide: 'div',
  floorDivide: 'div',
  intRemainder: '%',
};

/** No number, if it is negative. */
const natural = (formula: Formula): Formula => operation('div', formula, 1);

function applied(name: string, [a, b]: readonly Formula[]): Formula | undefined {
  if (SAME.includes(name)) return operation(name as Operator, a, b);
  if (Object.hasOwn(RENAMED, name)) return operation(RENAMED[name], a, b);
  if (name === 'ceilDivide') return roundedUpQuotient(natural(a), b);
  if (name === '>' || name === '>=') return operation(name === '>' ? '<' : '<=', b, a);
  return name === '<<' || name === '>>' ? operation(name, a, operation('&', b, 31)) : undefined;
}

const asText = (formula: Formula | undefined): string | undefined => JSON.stringify(formula)?.match(/^[!-~]+$/)?.[0];

/** For one function. */
export class LoopMarks {
  /** Of the variables so far that never change, and of the counters of the marked loops that are open. */
  private readonly formulas = new Map<Variable, Formula | undefined>();
  private assigned?: ReadonlySet<Variable>;

  constructor(private readonly body: Block) {}

  define({ variable, value }: StatementOf<'let' | 'var'>): void {
    const formula = this.formulaOf(value);
    const changes =
      formula !== undefined && variable.space === 'local' && (this.assigned ??= assignedIn(this.body)).has(variable);
    this.formulas.set(variable, changes ? undefined : formula);
  }

  /** The comment for a `for` loop, if it has one. Call it before the body is printed, and `close` after. */
  open(loop: StatementOf<'loop'>, { variable, value }: StatementOf<'var'>, name: string): string | undefined {
    const { condition, body, continuing } = loop;
    const [step] = continuing;
    const staysInside = jumpsOutOf(body).every(({ kind }) => kind === 'return');
    if (!condition || !staysInside || step.kind !== 'store' || assignedIn(body).has(variable)) return undefined;
    if (step.place.root !== variable || !isIntegerScalar(variable.type)) return undefined;
    this.formulas.set(variable, `#${name}`);
    const texts = [value, condition, step.value].map((expr) => asText(this.formulaOf(expr)));
    if (texts.includes(undefined)) return void this.close(variable);
    // WGSL rejects some operations on constants, even in code that never runs. For an index, naga looks through a `let`.
    const keyword = loop.hasHarmlessCounter ? 'const' : 'var';
    return `repeat ${keyword}${sameType(variable.type, U32) ? 'u' : loop.hasHarmlessCounter ? 'i' : ''} ${texts.join(' ')}`;
  }

  close(counter: Variable): void {
    this.formulas.delete(counter);
  }

  /** What follows an index of a local array. */
  commentFor(index: Expr, array: Type): string {
    const formula = array.kind === 'array' ? this.formulaOf(index) : undefined;
    const texts = typeof formula === 'number' || !formula ? [] : [formula, lengthFormula(array)].map(asText);
    return texts[0] && texts[1] ? `/*${texts.join(':')}*/` : '';
  }

  private formulaOf(expr: Expr): Formula | undefined {
    if (!isIntegerScalar(expr.type) && !sameType(expr.type, BOOL)) return undefined;
    if (expr.kind === 'literal') return Number(expr.value);
    if (expr.kind === 'load')
      return expr.place.path.length > 0 ? undefined : (expr.place.root.formula ?? this.formulas.get(expr.place.root));
    const operands = operandsOf(expr).map((operand) => this.formulaOf(operand));
    if (!operands.every((operand) => operand !== undefined)) return undefined;
    const result = operationOf(expr, operands);
    const formula = result !== undefined && sameType(expr.type, U32) ? natural(result) : result;
    const text = JSON.stringify(formula ?? NaN);
    // JSON has `null` for NaN.
    return /\bnull\b/.test(text) || text.length > LONGEST ? undefined : formula;
  }
}

function operationOf(expr: Expr, operands: readonly Formula[]): Formula | undefined {
  switch (expr.kind) {
    case 'convert':
      return sameType(expr.type, BOOL) ? operation('!=', operands[0], 0) : operands[0];
    case 'unary':
      return operation('-', { '-': 0, '!': 1, '~': -1 }[expr.operator], operands[0]);
    case 'binary':
      return applied(expr.operator, operands);
    case 'select': {
      const [condition, ifTrue, ifFalse] = operands;
      return choice(condition, ifTrue, ifFalse);
    }
    case 'builtin':
      return applied(expr.name, operands);
    case 'call':
      return applied(expr.callee.operation ?? '', operands);
    default:
      return undefined;
  }
}
