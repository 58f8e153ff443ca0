// Constructors for the statements that passes make.
import { int } from './arithmetic.js';
import { binary, extend, placeOf, read, unary, zero } from './build.js';
import { Emitter } from './emitter.js';
import type { Block, Expr, Func, Place, Statement, StatementOf, Step, Variable } from './nodes.js';
import { rewriteStatements } from './rewrite.js';
import type { Span } from './span.js';
import type { Type } from './types.js';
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

export const declare = (variable: Variable, value: Expr, span = variable.span): Statement => ({
  kind: variable.space === 'local' ? 'var' : 'let',
  variable,
  value,
  span,
});

export const storeTo = (place: Place, value: Expr, span: Span): Statement => ({ kind: 'store', place, value, span });

export const assign = (variable: Variable, value: Expr, span: Span): Statement =>
  storeTo(placeOf(variable, span), value, span);

/** An index that is known to be in range. */
export const safeIndex = (index: Expr | number): Step => ({ kind: 'index', index: int(index), inRange: true });

export const stepTo = (type: Type, k: number): Step =>
  type.kind === 'struct' ? { kind: 'field', field: k } : safeIndex(k);

export const elementAt = (array: Variable, index: Expr | number): Place => extend(placeOf(array), safeIndex(index));

/** `for (let k = 0; k < end; k++)`, unless the last argument says otherwise. What `body` emits opens each iteration. */
export function countedLoop(
  end: Expr | number,
  span: Span,
  body: (counter: Expr, out: Emitter) => Block,
  { name = 'k', start = int(0), step = int(1) } = {},
): Block {
  const [variable, out]: [Variable, Emitter] = [{ name, type: start.type, space: 'local', span }, new Emitter(span)];
  const iteration = body(read(variable), out);
  return [
    { kind: 'var', variable, value: start, span },
    {
      kind: 'loop',
      label: { name: 'each' },
      condition: binary('<', read(variable), int(end)),
      body: [...out.statements, ...iteration],
      continuing: [assign(variable, binary('+', read(variable), step), span)],
      isCounted: true,
      span,
    },
  ];
}

/** The code in a block of its own, which `return` now leaves: it ends one thread's work, but not the shader. */
export function untilReturn(code: Block, span: Span, name = 'thread'): Block {
  const label = { name };
  const body = rewriteStatements(code, (statement) =>
    statement.kind === 'return' ? { kind: 'break', label, span: statement.span } : statement,
  );
  return [{ kind: 'block', label, body, span }];
}

/** A loop's body with no `continue`: each leaves a block instead. */
export function withoutContinue({ body, label: ofLoop, span }: StatementOf<'loop'>): Block {
  const label = { name: 'iteration' };
  const rewritten = rewriteStatements(body, (jump) =>
    jump.kind === 'continue' && jump.label === ofLoop ? { ...jump, kind: 'break', label } : jump,
  );
  return [{ kind: 'block', label, body: rewritten, span }];
}

/** A function's body must end in a value, even where only its author can tell that the end is never reached. */
export const withFinalReturn = (body: Block, owner?: Func): Block =>
  owner && fallsThrough(body) ? [...body, { kind: 'return', value: zero(owner.returns), span: owner.span }] : body;
