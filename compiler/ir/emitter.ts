// For passes that replace an expression with one that needs statements in front of it.
import { read, unary, zero } from './build.js';
import { sameExpr } from './equal.js';
import type { Block, Expr, ExprOf, Place, Statement, StatementOf, Variable } from './nodes.js';
import { append, mapBlocks, mapExpressions, mapIndices, mapOperands } from './rewrite.js';
import type { Span } from './span.js';
import { assign, breakUnless, when } from './statements.js';

/** Whether repeating the expression costs no more than naming it would. */
export function isTrivial(expr: Expr): boolean {
  switch (expr.kind) {
    case 'literal':
    case 'zero':
    case 'input':
    case 'length':
      return true;
    case 'swizzle':
    case 'member':
      return isTrivial(expr.of);
    case 'load': {
      const { root, path } = expr.place;
      return root.space !== 'buffer' && root.space !== 'shared' && path.every((step) => step.kind === 'field');
    }
    default:
      return false;
  }
}

/** Collects the statements that go in front of the one being rewritten. */
export class Emitter {
  constructor(
    readonly span: Span,
    readonly statements: Statement[] = [],
  ) {}

  emit(...statements: Statement[]): void {
    this.statements.push(...statements);
  }

  /** Declares an immutable variable. */
  bind(name: string, value: Expr): Variable {
    const variable: Variable = { name, type: value.type, space: 'value', span: this.span };
    this.emit({ kind: 'let', variable, value, span: this.span });
    return variable;
  }

  /** Declares a mutable variable. */
  local(name: string, value: Expr): Variable {
    const variable: Variable = { name, type: value.type, space: 'local', span: this.span };
    this.emit({ kind: 'var', variable, value, span: this.span });
    return variable;
  }

  /** The value in a form that is cheap to repeat, for as long as no local that it reads is assigned. */
  temporary(name: string, value: Expr): Expr {
    return isTrivial(value) ? value : read(this.bind(name, value));
  }

  temporaryIndices(place: Place): Place {
    return mapIndices(place, (index) => this.temporary('index', index));
  }
}

/** `original` is the expression before its operands were rewritten. */
export type LowerExpr = (expr: Expr, out: Emitter, original: Expr) => Expr;
export type LowerStatement = (statement: Statement, out: Emitter, original: Statement) => Statement | Block;

/**
 * Rewrites every expression from the leaves up, then its statement. What the callbacks emit runs just when the
 * expression would have been evaluated: lazily on the right of `&&` and `||`, and on each iteration for a loop's tests.
 */
export function lowerExpressions(
  block: Block,
  lowerExpr: LowerExpr,
  lowerStatement: LowerStatement = (statement) => statement,
  lazySelect = false,
): Block {
  let out: Emitter;
  const lowerInto = (inner: Emitter, expr: Expr): Expr => {
    const outer = out;
    out = inner;
    const lowered = lower(expr);
    out = outer;
    return lowered;
  };

  const lower = (expr: Expr): Expr => {
    if (expr.kind === 'binary' && (expr.operator === '&&' || expr.operator === '||'))
      return lowerExpr(lowerLazy(expr), out, expr);
    if (lazySelect && expr.kind === 'select' && expr.condition.type.kind === 'scalar')
      return lowerExpr(lowerSelect(expr), out, expr);
    return lowerExpr(mapOperands(expr, lower), out, expr);
  };

  const lowerLazy = (expr: ExprOf<'binary'>): Expr => {
    const left = lower(expr.left);
    const lazily = new Emitter(out.span);
    const right = lowerInto(lazily, expr.right);
    if (lazily.statements.length === 0)
      return left === expr.left && right === expr.right ? expr : { ...expr, left, right };
    const holds = out.local('holds', left);
    const undecided = expr.operator === '&&' ? read(holds) : unary('!', read(holds));
    out.emit(when(undecided, [...lazily.statements, assign(holds, right, out.span)], out.span));
    return read(holds);
  };

  const lowerSelect = (expr: ExprOf<'select'>): Expr => {
    const { span } = out;
    const condition = lower(expr.condition);
    const [then, otherwise] = [new Emitter(span), new Emitter(span)];
    const [ifTrue, ifFalse] = [lowerInto(then, expr.ifTrue), lowerInto(otherwise, expr.ifFalse)];
    if (expr.type.kind === 'scalar' && then.statements.length + otherwise.statements.length === 0)
      return { ...expr, condition, ifTrue, ifFalse };
    const chosen = out.local('chosen', zero(expr.type));
    then.emit(assign(chosen, ifTrue, span));
    if (!sameExpr(ifFalse, zero(expr.type))) otherwise.emit(assign(chosen, ifFalse, span));
    out.emit(when(condition, then.statements, span, otherwise.statements));
    return read(chosen);
  };

  const lowerLoop = (loop: StatementOf<'loop'>): Statement => {
    const [head, tail] = [new Emitter(loop.span), new Emitter(loop.span)];
    const condition = loop.condition && lowerInto(head, loop.condition);
    const breakIf = loop.breakIf && lowerInto(tail, loop.breakIf);
    if (
      condition === loop.condition &&
      breakIf === loop.breakIf &&
      head.statements.length + tail.statements.length === 0
    )
      return loop;
    const lowered = { ...loop, condition, breakIf, continuing: [...loop.continuing, ...tail.statements] };
    if (!condition || head.statements.length === 0) return lowered;
    return { ...lowered, condition: undefined, body: [...head.statements, breakUnless(condition, loop), ...loop.body] };
  };

  const lowerBlock = (statements: Block): Block => {
    const lowered: Statement[] = [];
    for (const original of statements) {
      const inner = mapBlocks(original, lowerBlock);
      out = new Emitter(original.span, lowered);
      const result = lowerStatement(
        inner.kind === 'loop' ? lowerLoop(inner) : mapExpressions(inner, lower),
        out,
        original,
      );
      append(lowered, result);
    }
    return lowered.length === statements.length && lowered.every((each, k) => each === statements[k])
      ? statements
      : lowered;
  };

  return lowerBlock(block);
}

/** The same, and only the chosen side of a `select` runs. One of vectors, by one condition, always becomes a branch. */
export const lowerLazily = (block: Block, lowerExpr: LowerExpr, lowerStatement?: LowerStatement): Block =>
  lowerExpressions(block, lowerExpr, lowerStatement, true);

/** Rewrites statements alone, from the inside out. */
export const lowerStatements = (block: Block, lower: LowerStatement): Block =>
  lowerExpressions(block, (expr) => expr, lower);
