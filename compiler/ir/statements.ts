// Constructors for the statements that passes make.
import { binary, literal, placeOf, read, unary, zero } from './build.js';
import type { Block, Expr, Func, Statement, StatementOf, Step, Variable } from './nodes.js';
import { rewriteStatements } from './rewrite.js';
import type { Span } from './span.js';
import { I32 } from './types.js';
import { fallsThrough } from './walk.js';

export const when = (condition: Expr, then: Block, span: Span, otherwise: Block = []): Statement => ({
  kind: 'if',
  condition,
  then,
  otherwise,
  span,
});

export const breakUnless = (condition: Expr, { label, span }: StatementOf<'loop'>): Statement =>
  when(unary('!', condition), [{ kind: 'break', label, span }], span);

export const assign = (variable: Variable, value: Expr, span: Span): Statement => ({
  kind: 'store',
  place: placeOf(variable, span),
  value,
  span,
});

/** An index that is known to be in range. */
export const safeIndex = (index: Expr | number): Step => ({
  kind: 'index',
  index: typeof index === 'number' ? literal('i32', index) : index,
  inRange: true,
});

/** `for (let k = 0; k < count; k++)`. */
export function countedLoop(count: number, span: Span, body: (counter: Expr) => Block): Block {
  const variable: Variable = { name: 'k', type: I32, space: 'local', span };
  return [
    { kind: 'var', variable, value: literal('i32', 0), span },
    {
      kind: 'loop',
      label: { name: 'each' },
      condition: binary('<', read(variable), literal('i32', count)),
      body: body(read(variable)),
      continuing: [assign(variable, binary('+', read(variable), literal('i32', 1)), span)],
      span,
    },
  ];
}

/** The code in a block of its own, which `return` now leaves: it ends one thread's work, but not the shader. */
export function untilReturn(code: Block, span: Span): Block {
  const label = { name: 'thread' };
  const body = rewriteStatements(code, (statement) =>
    statement.kind === 'return' ? { kind: 'break', label, span: statement.span } : statement,
  );
  return [{ kind: 'block', label, body, span }];
}

/** A function's body must end in a value, even where only its author can tell that the end is never reached. */
export const withFinalReturn = (body: Block, owner?: Func): Block =>
  owner && fallsThrough(body) ? [...body, { kind: 'return', value: zero(owner.returns), span: owner.span }] : body;
