// Building changed copies of the IR. The `map` functions go one level down; the `rewrite` functions go all the way.
// Whatever does not change is given back as it is: most passes change little, and copying was most of their time.
import { cached } from './collections.js';
import type { Block, Expr, Func, Kernel, Place, Statement, StatementOf, Step } from './nodes.js';

type MapExpr = (expr: Expr) => Expr;

function mapList<T>(items: readonly T[], map: (item: T) => T): readonly T[] {
  let copy: T[] | undefined;
  for (let k = 0; k < items.length; k++) {
    const item = map(items[k]);
    if (item !== items[k]) (copy ??= [...items])[k] = item;
  }
  return copy ?? items;
}

// The common kinds of node do without `put`. It sees all kinds, which an engine cannot make fast.

export function mapIndices(place: Place, map: MapExpr): Place {
  let path: Step[] | undefined;
  for (let k = 0; k < place.path.length; k++) {
    const step = place.path[k];
    if (step.kind !== 'index') continue;
    const index = map(step.index);
    if (index !== step.index) (path ??= [...place.path])[k] = { ...step, index };
  }
  return path ? { ...place, path } : place;
}

export function mapOperands(expr: Expr, map: MapExpr): Expr {
  switch (expr.kind) {
    case 'load': {
      const place = mapIndices(expr.place, map);
      return place === expr.place ? expr : { ...expr, place };
    }
    case 'binary': {
      const left = map(expr.left);
      const right = map(expr.right);
      return left === expr.left && right === expr.right ? expr : { ...expr, left, right };
    }
    case 'literal':
    case 'zero':
    case 'length':
    case 'input':
    case 'imageSize':
      return expr;
    case 'unary':
    case 'convert': {
      const operand = map(expr.operand);
      return operand === expr.operand ? expr : { ...expr, operand };
    }
    case 'construct': {
      const parts = mapList(expr.parts, map);
      return parts === expr.parts ? expr : { ...expr, parts };
    }
    case 'member':
    case 'swizzle': {
      const of = map(expr.of);
      return of === expr.of ? expr : { ...expr, of };
    }
    case 'select': {
      const condition = map(expr.condition);
      const ifTrue = map(expr.ifTrue);
      const ifFalse = map(expr.ifFalse);
      const isSame = condition === expr.condition && ifTrue === expr.ifTrue && ifFalse === expr.ifFalse;
      return isSame ? expr : { ...expr, condition, ifTrue, ifFalse };
    }
    case 'builtin':
    case 'call': {
      const args = mapList(expr.args, map);
      return args === expr.args ? expr : { ...expr, args };
    }
    case 'imageLoad':
      return put(expr, 'at', map(expr.at));
  }
}

/** For the rarer kinds. */
function put<T, K extends keyof T>(node: T, key: K, value: T[K]): T {
  return node[key] === value ? node : { ...node, [key]: value };
}

/** Maps a statement's own expressions, and leaves the blocks in it alone. */
export function mapExpressions(statement: Statement, map: MapExpr): Statement {
  switch (statement.kind) {
    case 'let':
    case 'var': {
      const value = map(statement.value);
      return value === statement.value ? statement : { ...statement, value };
    }
    case 'store': {
      const place = mapIndices(statement.place, map);
      const value = map(statement.value);
      return place === statement.place && value === statement.value ? statement : { ...statement, place, value };
    }
    case 'if': {
      const condition = map(statement.condition);
      return condition === statement.condition ? statement : { ...statement, condition };
    }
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
    case 'if': {
      const then = map(statement.then);
      const otherwise = map(statement.otherwise);
      return then === statement.then && otherwise === statement.otherwise
        ? statement
        : { ...statement, then, otherwise };
    }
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

const isBlock = (code: Statement | Block): code is Block => Array.isArray(code);

const isJust = (statement: Statement, code: Statement | Block): boolean =>
  code === statement || (isBlock(code) && code.length === 1 && code[0] === statement);

export function append(block: Statement[], code: Statement | Block): void {
  if (isBlock(code)) for (const each of code) block.push(each);
  else block.push(code);
}

/** Rewrites from the inside out: `rewrite` sees a statement whose blocks are already rewritten. */
export function rewriteStatements(block: Block, rewrite: (statement: Statement) => Statement | Block): Block {
  const visit = (statements: Block): Block => {
    let copy: Statement[] | undefined;
    for (let k = 0; k < statements.length; k++) {
      const rewritten = rewrite(mapBlocks(statements[k], visit));
      if (!copy && isJust(statements[k], rewritten)) continue;
      append((copy ??= statements.slice(0, k)), rewritten);
    }
    return copy ?? statements;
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

const knownCallees = new WeakMap<Block, ReadonlySet<Func>>();

/** The functions that the block itself calls. Nearly every pass asks, and few change a block. */
export const calleesOf = (block: Block): ReadonlySet<Func> =>
  cached(knownCallees, block, () => {
    const callees = new Set<Func>();
    const inExpr = (expr: Expr): Expr => (expr.kind === 'call' && callees.add(expr.callee), mapOperands(expr, inExpr));
    const inBlock = (code: Block): Block => mapList(code, (each) => mapBlocks(mapExpressions(each, inExpr), inBlock));
    inBlock(block);
    return callees;
  });

/** Rewrites the kernel's body and, once each, those of the functions that the result reaches. */
export function rewriteBodies(kernel: Kernel, rewrite: (body: Block, owner?: Func) => Block): Kernel {
  if (kernel.callsNothing) return { ...kernel, body: rewrite(kernel.body) };
  const done = new Map<Func, Func>();
  const rewritten = (func: Func): Func => cached(done, func, () => put(func, 'body', relink(rewrite(func.body, func))));
  const relink = (body: Block): Block =>
    [...calleesOf(body)].every((callee) => rewritten(callee) === callee)
      ? body
      : rewriteExpressions(body, (expr) => (expr.kind === 'call' ? put(expr, 'callee', rewritten(expr.callee)) : expr));
  return { ...kernel, body: relink(rewrite(kernel.body)) };
}

/** Rewrites every expression of the kernel and its functions. */
export const rewriteKernelExpressions = (kernel: Kernel, rewrite: MapExpr): Kernel =>
  rewriteBodies(kernel, (body) => rewriteExpressions(body, rewrite));

/** Rewrites every loop of the kernel and its functions, inner ones first. */
export const rewriteLoops = (kernel: Kernel, rewrite: (loop: StatementOf<'loop'>) => Statement | Block): Kernel =>
  rewriteBodies(kernel, (body) => rewriteStatements(body, (each) => (each.kind === 'loop' ? rewrite(each) : each)));
