// Takes every vector, matrix, struct and array apart. Memory must be flat already, and calls must pass nothing.
import { BUILTINS } from '../../builtins/index.js';
import { binary, member, read } from '../../ir/build.js';
import { lowerLazily, type Emitter } from '../../ir/emitter.js';
import type { Block, Expr, ExprOf, Kernel, Place, Statement, Variable } from '../../ir/nodes.js';
import { mapOperands, rewriteBodies } from '../../ir/rewrite.js';
import { fromScalars, scalarCount, scalarsOf } from '../../ir/scalars-of.js';
import { assign } from '../../ir/statements.js';
import { memberCount, scalarOf, scalarType } from '../../ir/types.js';
import { operandsOf, someExpr } from '../../ir/walk.js';
import { fixedMember } from '../../memory/address.js';

/** Afterwards every variable and operation is a scalar. An input or an image's size stands under a swizzle. */
export function scalarise(kernel: Kernel): Kernel {
  /** Each composite variable, as a `construct` of the scalars that stand for it. */
  const replacements = new Map<Variable, Expr>();
  const replacementOf = ({ root, path }: Place): Expr | undefined =>
    path.reduce((value, step) => value && member(value, fixedMember(value.type, step)!), replacements.get(root));
  const lowerExpr = (expr: Expr, out: Emitter): Expr =>
    expr.kind === 'load' ? (replacementOf(expr.place) ?? expr) : lowerOperation(expr, out);

  const lowerStatement = (statement: Statement, out: Emitter): Statement | Block => {
    if (statement.kind === 'host') return { ...statement, args: statement.args.flatMap((arg) => scalarsOf(arg)) };
    if ((statement.kind === 'let' || statement.kind === 'var') && statement.variable.type.kind !== 'scalar') {
      const { name, type } = statement.variable;
      const values = scalarsOf(statement.value);
      const declare = (k: number, suffix: string): Expr => {
        if (statement.kind === 'var') return read(out.local(name + suffix, values[k]));
        return values[k].kind === 'literal' ? values[k] : read(out.bind(name + suffix, values[k]));
      };
      replacements.set(statement.variable, fromScalars(type, declare));
      return [];
    }
    const target = statement.kind === 'store' && replacementOf(statement.place);
    return target ? assignScalars(target, statement.value, out) : statement;
  };
  return rewriteBodies(kernel, (body) => lowerLazily(body, lowerExpr, lowerStatement));
}

function assignScalars(target: Expr, value: Expr, out: Emitter): Block {
  const variables = scalarsOf(target).map((scalar) => (scalar as ExprOf<'load'>).place.root);
  const values = scalarsOf(value).map((scalar, k) => {
    const earlier = variables.slice(0, k);
    const seesEarlierStore = someExpr(scalar, (part) => part.kind === 'load' && earlier.includes(part.place.root));
    return seesEarlierStore ? read(out.bind('t', scalar)) : scalar;
  });
  return variables.map((variable, k) => assign(variable, values[k], out.span));
}

/** Its operands are made of scalars already. */
function lowerOperation(expr: Expr, out: Emitter): Expr {
  if (expr.kind === 'member') return member(expr.of, expr.index);
  if (expr.kind === 'construct')
    return expr.parts.length === 1 && expr.type.kind === 'vector' ? { ...expr, parts: scalarsOf(expr, out) } : expr;
  if (expr.kind === 'swizzle') {
    const { of, components } = expr;
    const scalars = scalarsOf(of, new Set(components).size < components.length ? out : undefined);
    return fromScalars(expr.type, (k) => scalars[components[k]]);
  }
  // Any spelling but a function's name may repeat its arguments.
  const repeats = expr.kind === 'builtin' && typeof BUILTINS.get(expr.name)!.js !== 'string';
  if (expr.type.kind === 'scalar' && !repeats) return expr;
  const kinds = operandsOf(expr).map(({ type }) => type.kind);
  if (kinds.length === 0) return expr;
  if (expr.kind === 'binary' && expr.operator === '*' && kinds.includes('matrix') && !kinds.includes('scalar'))
    return matrixProduct(expr, scalarsOf(expr.left, out), scalarsOf(expr.right, out));
  const count = scalarCount(expr.type);
  const operands = operandsOf(expr).map((each) =>
    scalarsOf(each, repeats || scalarCount(each.type) < count ? out : undefined),
  );
  const operation = { ...expr, type: scalarType(scalarOf(expr.type)) };
  return fromScalars(expr.type, (k) => {
    const scalars = operands.map((each) => each[k % each.length]);
    return mapOperands(operation, () => scalars.shift()!);
  });
}

/** A vector on the left is one row, and on the right one column. */
function matrixProduct({ left, type }: ExprOf<'binary'>, a: readonly Expr[], b: readonly Expr[]): Expr {
  const inner = memberCount(left.type)!;
  const rows = a.length / inner;
  return fromScalars(type, (k) => {
    const [column, row] = [Math.floor(k / rows), k % rows];
    const terms = Array.from({ length: inner }, (_, j) => binary('*', a[j * rows + row], b[column * inner + j]));
    return terms.reduce((sum, term) => binary('+', sum, term));
  });
}
