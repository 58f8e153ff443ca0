// Runs code on scalars at build time, as far as folding can follow it.
import type { Block, Expr, Kernel, Statement, StatementOf, Variable } from '../../ir/nodes.js';
import { rewriteExpr } from '../../ir/rewrite.js';
import { foldWith } from './fold.js';

/** In statements, for one run. */
const MOST_STEPS = 400;

/** How a block ends: by its last statement, by a jump, or at something that is not known. */
type Ending = 'end' | 'unknown' | Extract<Statement, { kind: 'break' | 'continue' | 'return' }>;

/** The literal that the variable has afterwards, if the code soon ends and all that it does is known. */
export function evaluate(code: Block, result: Variable, { constants }: Kernel): Expr | undefined {
  const known = new Map<Variable, Expr>(constants.map(({ variable, value }) => [variable, value]));
  let steps = 0;

  const valueOf = (root: Expr): Expr =>
    rewriteExpr(root, (expr) => {
      if (expr.kind !== 'call') return foldWith(expr, known);
      const isGiven = expr.callee.parameters.every((parameter, k) => set(parameter, expr.args[k]) === 'end');
      const ending = isGiven ? run(expr.callee.body) : 'unknown';
      const value = typeof ending === 'object' && ending.kind === 'return' && ending.value && valueOf(ending.value);
      return value && value.kind === 'literal' ? value : expr;
    });

  function holds(test: Expr | undefined, ifAbsent: boolean): boolean | undefined {
    if (!test) return ifAbsent;
    const value = valueOf(test);
    return value.kind === 'literal' ? Boolean(value.value) : undefined;
  }

  function set(variable: Variable, given: Expr): Ending {
    const value = valueOf(given);
    if (value.kind !== 'literal') return 'unknown';
    known.set(variable, value);
    return 'end';
  }

  function repeat({ label, condition, body, continuing, breakIf }: StatementOf<'loop'>): Ending {
    while (++steps <= MOST_STEPS) {
      const enters = holds(condition, true);
      if (!enters) return enters === false ? 'end' : 'unknown';
      const ending = run(body);
      if (ending !== 'end' && (ending === 'unknown' || ending.kind === 'return' || ending.label !== label))
        return ending;
      if (ending !== 'end' && ending.kind === 'break') return 'end';
      const leaves = run(continuing) === 'end' ? holds(breakIf, false) : undefined;
      if (leaves !== false) return leaves ? 'end' : 'unknown';
    }
    return 'unknown';
  }

  function runOne(each: Statement): Ending {
    switch (each.kind) {
      case 'let':
      case 'var':
        return set(each.variable, each.value);
      case 'store':
        return each.place.root.space === 'local' && each.place.path.length === 0
          ? set(each.place.root, each.value)
          : 'unknown';
      case 'if': {
        const test = holds(each.condition, true);
        return test === undefined ? 'unknown' : run(test ? each.then : each.otherwise);
      }
      case 'block': {
        const ending = run(each.body);
        return typeof ending === 'object' && ending.kind === 'break' && ending.label === each.label ? 'end' : ending;
      }
      case 'loop':
        return repeat(each);
      case 'break':
      case 'continue':
      case 'return':
        return each;
      default:
        return 'unknown';
    }
  }

  function run(block: Block): Ending {
    for (const each of block) {
      const ending = ++steps > MOST_STEPS ? 'unknown' : runOne(each);
      if (ending !== 'end') return ending;
    }
    return 'end';
  }

  return run(code) === 'end' ? known.get(result) : undefined;
}
