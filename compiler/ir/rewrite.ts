// Building changed copies of the IR. The `map` functions go one level down; the `rewrite` functions go all the way.
// Whatever does not change is given back as it is: most passes change little, and copying was most of their time.
import type { Block, Expr, Func, Kernel, Place, Statement, StatementOf } from './nodes.js';

type MapExpr = (expr: Expr) => Expr;

function mapList<T>(items: readonly T[], map: (item: T) => T): readonly T[] {
  let copy: T[] | undefined;
  for (let k = 0; k < items.length; k++) {
    const item = map(items[k]);
    if (item !== items[k]) (copy ??= [...items])[k] = item;
  }
  return copy ?? items;
}

/** Slow, since it sees every kind of node. So the commonest kinds do without it. */
function put<T, K extends keyof T>(node: T, key: K, value: T[K]): T {
  return node[key] === value ? node : { ...node, [key]: value };
}

export function mapIndices(place: Place, map: MapExpr): Place {
  if (place.path.length === 0) return place;
  const path = mapList(place.path, (step) => (step.kind === 'index' ? put(step, 'index', map(step.index)) : step));
  return put(place, 'path', path);
}

export function mapOperands(expr: Expr, map: MapExpr): Expr {
  switch (expr.kind) {
    case 'literal':
    case 'zero':
    case 'length':
    case 'input':
    case 'imageSize':
      return expr;
    case 'load': {
      const place = mapIndices(expr.place, map);
      return place === expr.place ? expr : { ...expr, place };
    }
    case 'construct':
      return put(expr, 'parts', mapList(expr.parts, map));
    case 'member':
    case 'swizzle':
      return put(expr, 'of', map(expr.of));
    case 'unary':
    case 'convert':
      return put(expr, 'operand', map(expr.operand));
    case 'binary': {
      const left = map(expr.left);
      const right = map(expr.right);
      return left === expr.left && right === expr.right ? expr : { ...expr, left, right };
    }
    case 'select': {
      const tested = put(expr, 'condition', map(expr.condition));
      return put(put(tested, 'ifTrue', map(expr.ifTrue)), 'ifFalse', map(expr.ifFalse));
    }
    case 'builtin':
    case 'call':
      return put(expr, 'args', mapList(expr.args, map));
    case 'imageLoad':
      return put(expr, 'at', map(expr.at));
  }
}

/** Maps a statement's own expressions, and leaves the blocks in it alone. */
export function mapExpressions(statement: Statement, map: MapExpr): Statement {
  switch (statement.kind) {
    case 'let':
    case 'var': {
      const value = map(statement.value);
      return value === statement.value ? statement : { ...statement, value };
    }
    case 'store':
      return put(put(statement, 'place', mapIndices(statement.place, map)), 'value', map(statement.value));
    case 'if':
      return put(statement, 'condition', map(statement.condition));
    case 'loop': {
      const { condition, breakIf } = statement;
      return put(put(statement, 'condition', condition && map(condition)), 'breakIf', breakIf && map(breakIf));
    }
    case 'return':
      return put(statement, 'value', statement.value && map(statement.value));
    case 'uniformLoad':
      return put(statement, 'place', mapIndices(statement.place, map));
    case 'atomic':
      return put(put(statement, 'place', mapIndices(statement.place, map)), 'args', mapList(statement.args, map));
    case 'subgroup':
    case 'host':
      return put(statement, 'args', mapList(statement.args, map));
    case 'imageStore':
      return put(put(statement, 'at', map(statement.at)), 'texel', map(statement.texel));
    case 'log':
      return put(
        statement,
        'parts',
        mapList(statement.parts, (part) => (typeof part === 'string' ? part : map(part))),
      );
    case 'block':
    case 'break':
    case 'continue':
    case 'barrier':
      return statement;
  }
}

export function mapBlocks(statement: Statement, map: (block: Block) => Block): Statement {
  switch (statement.kind) {
    case 'if':
      return put(put(statement, 'then', map(statement.then)), 'otherwise', map(statement.otherwise));
    case 'loop':
      return put(put(statement, 'body', map(statement.body)), 'continuing', map(statement.continuing));
    case 'block':
      return put(statement, 'body', map(statement.body));
    default:
      return statement;
  }
}

/** Rewrites from the leaves up: `rewrite` sees an expression whose operands are already rewritten. */
export function rewriteExpr(expr: Expr, rewrite: MapExpr): Expr {
  const visit = (each: Expr): Expr => rewrite(mapOperands(each, visit));
  return visit(expr);
}

/** Rewrites from the inside out: `rewrite` sees a statement whose blocks are already rewritten. */
export function rewriteStatements(block: Block, rewrite: (statement: Statement) => Statement | Block): Block {
  const visit = (statements: Block): Block => {
    const result: Statement[] = [];
    for (const statement of statements) {
      const rewritten = rewrite(mapBlocks(statement, visit));
      if ('kind' in rewritten) result.push(rewritten);
      else for (const each of rewritten) result.push(each);
    }
    return result.length === statements.length && result.every((each, k) => each === statements[k])
      ? statements
      : result;
  };
  return visit(block);
}

export function rewriteExpressions(block: Block, rewrite: MapExpr): Block {
  const visit = (expr: Expr): Expr => rewrite(mapOperands(expr, visit));
  return rewriteStatements(block, (statement) => mapExpressions(statement, visit));
}

/** Rewrites every place that is read or written. A `load` keeps its type. */
export function mapPlaces(block: Block, map: (place: Place) => Place): Block {
  return rewriteStatements(
    rewriteExpressions(block, (expr) => (expr.kind === 'load' ? put(expr, 'place', map(expr.place)) : expr)),
    (statement) => ('place' in statement ? put(statement, 'place', map(statement.place)) : statement),
  );
}

/** Rewrites the kernel's body and, once each, those of the functions that the result reaches. */
export function rewriteBodies(kernel: Kernel, rewrite: (body: Block, owner?: Func) => Block): Kernel {
  if (kernel.callsNothing) return { ...kernel, body: rewrite(kernel.body) };
  const done = new Map<Func, Func>();
  const relink = (body: Block): Block =>
    rewriteExpressions(body, (expr) => {
      if (expr.kind !== 'call') return expr;
      const callee = done.get(expr.callee) ?? put(expr.callee, 'body', relink(rewrite(expr.callee.body, expr.callee)));
      done.set(expr.callee, callee);
      return put(expr, 'callee', callee);
    });
  return { ...kernel, body: relink(rewrite(kernel.body)) };
}

/** Rewrites every expression of the kernel and its functions. */
export const rewriteKernelExpressions = (kernel: Kernel, rewrite: MapExpr): Kernel =>
  rewriteBodies(kernel, (body) => rewriteExpressions(body, rewrite));

/** Rewrites every loop of the kernel and its functions, inner ones first. */
export const rewriteLoops = (kernel: Kernel, rewrite: (loop: StatementOf<'loop'>) => Statement | Block): Kernel =>
  rewriteBodies(kernel, (body) => rewriteStatements(body, (each) => (each.kind === 'loop' ? rewrite(each) : each)));
