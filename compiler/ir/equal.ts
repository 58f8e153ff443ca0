import type { Expr, Place, Step } from './nodes.js';
import { sameType } from './types.js';
import { operandsOf } from './walk.js';

/** Whether two expressions are spelled alike, and so have one value when evaluated at one moment. */
export function sameExpr(a: Expr, b: Expr): boolean {
  if (a === b) return true;
  if (a.kind !== b.kind || !sameType(a.type, b.type)) return false;
  if (a.kind === 'load' && b.kind === 'load') return samePlace(a.place, b.place);
  if (a.kind === 'length' && b.kind === 'length' && a.isStart !== b.isStart) return false;
  if (!Object.is(detailOf(a), detailOf(b))) return false;
  const [left, right] = [operandsOf(a), operandsOf(b)];
  return left.length === right.length && left.every((operand, k) => sameExpr(operand, right[k]));
}

export function sameStep(a: Step, b: Step): boolean {
  return a.kind === 'field'
    ? b.kind === 'field' && a.field === b.field
    : b.kind === 'index' && sameExpr(a.index, b.index);
}

export function samePlace(a: Place, b: Place): boolean {
  return a.root === b.root && a.path.length === b.path.length && a.path.every((step, k) => sameStep(step, b.path[k]));
}

/** What sets an expression apart besides its kind, type and operands. */
function detailOf(expr: Expr): unknown {
  switch (expr.kind) {
    case 'literal':
      return expr.value;
    case 'length':
      return expr.buffer;
    case 'input':
    case 'builtin':
      return expr.name;
    case 'member':
      return expr.index;
    case 'swizzle':
      return expr.components.join();
    case 'unary':
    case 'binary':
      return expr.operator;
    case 'convert':
      return expr.rounds;
    case 'call':
      return expr.callee;
    case 'imageLoad':
    case 'imageSize':
      return expr.image;
    default:
      return undefined;
  }
}
