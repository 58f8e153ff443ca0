// Building changed copies of the IR. The `map` functions go one level down; the `rewrite` functions go all the way.
import type { Block, Expr, Func, Kernel, Place, Statement } from './nodes.js';

type MapExpr = (expr: Expr) => Expr;

export function mapIndices(place: Place, map: MapExpr): Place {
  if (place.path.length === 0) return place;
  return {
    ...place,
    path: place.path.map((step) => (step.kind === 'index' ? { ...step, index: map(step.index) } : step)),
  };
}

export function mapOperands(expr: Expr, map: MapExpr): Expr {
  switch (expr.kind) {
    case 'literal':
    case 'zero':
    case 'length':
    case 'input':
    case 'imageSize':
      return expr;
    case 'load':
      return { ...expr, place: mapIndices(expr.place, map) };
    case 'construct':
      return { ...expr, parts: expr.parts.map((part) => map(part)) };
    case 'member':
    case 'swizzle':
      return { ...expr, of: map(expr.of) };
    case 'unary':
    case 'convert':
      return { ...expr, operand: map(expr.operand) };
    case 'binary':
      return { ...expr, left: map(expr.left), right: map(expr.right) };
    case 'select':
      return { ...expr, condition: map(expr.condition), ifTrue: map(expr.ifTrue), ifFalse: map(expr.ifFalse) };
    case 'builtin':
    case 'call':
      return { ...expr, args: expr.args.map((arg) => map(arg)) };
    case 'imageLoad':
      return { ...expr, at: map(expr.at) };
  }
}

/** Maps a statement's own expressions, and leaves the blocks in it alone. */
export function mapExpressions(statement: Statement, map: MapExpr): Statement {
  switch (statement.kind) {
    case 'let':
    case 'var':
      return { ...statement, value: map(statement.value) };
    case 'store':
      return { ...statement, place: mapIndices(statement.place, map), value: map(statement.value) };
    case 'if':
      return { ...statement, condition: map(statement.condition) };
    case 'loop':
      return {
        ...statement,
        condition: statement.condition && map(statement.condition),
        breakIf: statement.breakIf && map(statement.breakIf),
      };
    case 'return':
      return { ...statement, value: statement.value && map(statement.value) };
    case 'uniformLoad':
      return { ...statement, place: mapIndices(statement.place, map) };
    case 'atomic':
      return { ...statement, place: mapIndices(statement.place, map), args: statement.args.map((arg) => map(arg)) };
    case 'subgroup':
      return { ...statement, args: statement.args.map((arg) => map(arg)) };
    case 'imageStore':
      return { ...statement, at: map(statement.at), texel: map(statement.texel) };
    case 'log':
      return { ...statement, parts: statement.parts.map((part) => (typeof part === 'string' ? part : map(part))) };
    case 'block':
    case 'break':
    case 'continue':
    case 'barrier':
      return statement;
  }
}

export function mapBlocks(statement: Statement, map: (block: Block) => Block): Statement {
  if (statement.kind === 'if') return { ...statement, then: map(statement.then), otherwise: map(statement.otherwise) };
  if (statement.kind === 'loop')
    return { ...statement, body: map(statement.body), continuing: map(statement.continuing) };
  return statement.kind === 'block' ? { ...statement, body: map(statement.body) } : statement;
}

/** Rewrites from the leaves up: `rewrite` sees an expression whose operands are already rewritten. */
export function rewriteExpr(expr: Expr, rewrite: MapExpr): Expr {
  return rewrite(mapOperands(expr, (operand) => rewriteExpr(operand, rewrite)));
}

/** Rewrites from the inside out: `rewrite` sees a statement whose blocks are already rewritten. */
export function rewriteStatements(block: Block, rewrite: (statement: Statement) => Statement | Block): Block {
  return block.flatMap((statement) => rewrite(mapBlocks(statement, (inner) => rewriteStatements(inner, rewrite))));
}

export function rewriteExpressions(block: Block, rewrite: MapExpr): Block {
  return rewriteStatements(block, (statement) => mapExpressions(statement, (expr) => rewriteExpr(expr, rewrite)));
}

/** Rewrites every place that is read or written. A `load` keeps its type. */
export function mapPlaces(block: Block, map: (place: Place) => Place): Block {
  return rewriteStatements(
    rewriteExpressions(block, (expr) => (expr.kind === 'load' ? { ...expr, place: map(expr.place) } : expr)),
    (statement) => ('place' in statement ? { ...statement, place: map(statement.place) } : statement),
  );
}

/** Rewrites the kernel's body and, once each, those of the functions that the result reaches. */
export function rewriteBodies(kernel: Kernel, rewrite: (body: Block, owner?: Func) => Block): Kernel {
  const done = new Map<Func, Func>();
  const relink = (body: Block): Block =>
    rewriteExpressions(body, (expr) => {
      if (expr.kind !== 'call') return expr;
      const callee = done.get(expr.callee) ?? { ...expr.callee, body: relink(rewrite(expr.callee.body, expr.callee)) };
      done.set(expr.callee, callee);
      return { ...expr, callee };
    });
  return { ...kernel, body: relink(rewrite(kernel.body)) };
}
