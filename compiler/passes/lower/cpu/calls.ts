// Small functions are inlined. The others take and give their values in static memory, since an engine puts every float
// that it passes to a function on the heap.
import { literal, read } from '../../../ir/build.js';
import { cached } from '../../../ir/collections.js';
import { Emitter, lowerLazily } from '../../../ir/emitter.js';
import { inline } from '../../../ir/inline.js';
import type { Block, Expr, Func, Kernel, Variable } from '../../../ir/nodes.js';
import { scalarCount } from '../../../ir/scalars-of.js';
import { assign } from '../../../ir/statements.js';
import { BOOL } from '../../../ir/types.js';
import { calledFunctions, walkExpressions } from '../../../ir/walk.js';
import { isLarge } from './flat-memory.js';

/** In operations on scalars. Past this, a call costs little beside the work, and copies would bloat the code. */
const LARGEST_INLINED = 160;
const OPERATIONS: ReadonlySet<Expr['kind']> = new Set(['unary', 'binary', 'select', 'builtin', 'convert']);

const sizes = new WeakMap<Func, number>();

const isInlined = (func: Func): boolean => cached(sizes, func, () => scalarOperations(func.body)) <= LARGEST_INLINED;

/** Those of inlined functions count too. */
export function scalarOperations(block: Block): number {
  let size = 0;
  walkExpressions(block, (expr) => {
    if (expr.kind === 'call') size += isInlined(expr.callee) ? sizes.get(expr.callee)! + 1 : 8;
    else if (OPERATIONS.has(expr.kind)) size += scalarCount(expr.type);
  });
  return size;
}

interface Frame {
  readonly parameters: readonly Variable[];
  readonly result: Variable;
  /** Takes nothing, and gives true. */
  readonly procedure: Func;
}

/** Afterwards each call is the whole value of a `let`, and passes nothing. */
export function lowerCalls(kernel: Kernel): Kernel {
  const bodies = new Map<Func, Block>();
  const frames = new Map<Func, Frame>();
  const lower = (body: Block): Block =>
    lowerLazily(body, (expr, out) => {
      if (expr.kind !== 'call') return expr;
      const { callee, args } = expr;
      const frame = frames.get(callee);
      if (!frame) return inline({ ...callee, body: bodies.get(callee)! }, args, out, isLarge);
      out.emit(...args.map((arg, k) => assign(frame.parameters[k], arg, out.span)));
      out.bind('called', { kind: 'call', type: BOOL, callee: frame.procedure, args: [] });
      return read(out.bind(callee.name, read(frame.result)));
    });
  for (const func of calledFunctions(kernel.body)) {
    bodies.set(func, lower(func.body));
    if (!isInlined(func)) frames.set(func, frameOf(func, bodies.get(func)!));
  }
  return { ...kernel, body: bodies.size === 0 ? kernel.body : lower(kernel.body), callsNothing: frames.size === 0 };
}

function frameOf(func: Func, body: Block): Frame {
  const { name, span } = func;
  const parameters = func.parameters.map((each): Variable => ({
    ...each,
    name: `${name}_${each.name}`,
    space: 'static',
  }));
  const result: Variable = { name: `${name}_result`, type: func.returns, space: 'static', span };
  const out = new Emitter(span);
  out.emit(assign(result, inline({ ...func, body }, parameters.map(read), out, isLarge), span));
  out.emit({ kind: 'return', value: literal('bool', true), span });
  return { parameters, result, procedure: { name, span, parameters: [], returns: BOOL, body: out.statements } };
}
