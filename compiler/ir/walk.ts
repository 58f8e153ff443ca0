// Reading the IR. To change it, see rewrite.ts.
import type { Block, Expr, ExprOf, Func, Jump, Kernel, Label, Place, Statement, Step, Variable } from './nodes.js';
import { calleesOf, mapBlocks, mapExpressions, mapIndices, mapOperands } from './rewrite.js';
import { memberType, type Type } from './types.js';

/** What a `map` function of rewrite.ts visits. So only that file lists the parts of each kind of node. */
function partsOf<T>(node: T, mapParts: (node: T, map: (part: Expr) => Expr) => T): Expr[] {
  const parts: Expr[] = [];
  mapParts(node, (part) => (parts.push(part), part));
  return parts;
}

export const indicesOf = (place: Place): Expr[] => partsOf(place, mapIndices);
export const operandsOf = (expr: Expr): Expr[] => partsOf(expr, mapOperands);
/** Each step of the path, with the type that it goes into. */
export function stepsOf({ root, path }: Pick<Place, 'root' | 'path'>): [step: Step, outer: Type][] {
  let { type } = root;
  return path.map((step) => {
    const outer = type;
    type = memberType(outer, step.kind === 'field' ? step.field : 0);
    return [step, outer];
  });
}

/** A statement's own expressions, without those of the blocks in it. */
export const expressionsOf = (statement: Statement): Expr[] => partsOf(statement, mapExpressions);

export function blocksOf(statement: Statement): readonly Block[] {
  if (statement.kind === 'if') return [statement.then, statement.otherwise];
  if (statement.kind === 'loop') return [statement.body, statement.continuing];
  return statement.kind === 'block' ? [statement.body] : [];
}

/** The variable that a statement brings into scope. */
export function declaredBy(statement: Statement): Variable | undefined {
  if ('variable' in statement) return statement.variable;
  return 'result' in statement ? statement.result : undefined;
}

/** Visits every statement, outer ones first. */
export function walkStatements(block: Block, visit: (statement: Statement) => void): void {
  const walk = (statements: Block): Block => {
    for (const statement of statements) {
      visit(statement);
      mapBlocks(statement, walk);
    }
    return statements;
  };
  walk(block);
}

/** Visits an expression and all its operands, outer ones first. It does not enter called functions. */
export function walkExpr(expr: Expr, visit: (expr: Expr) => void): void {
  const step = (each: Expr): Expr => (visit(each), mapOperands(each, step));
  step(expr);
}

export function walkExpressions(block: Block, visit: (expr: Expr, statement: Statement) => void): void {
  let owner: Statement;
  const step = (each: Expr): Expr => (visit(each, owner), mapOperands(each, step));
  walkStatements(block, (statement) => mapExpressions((owner = statement), step));
}

export function someExpr(expr: Expr, test: (expr: Expr) => boolean): boolean {
  let found = false;
  const step = (each: Expr): Expr => {
    found ||= test(each);
    return found ? each : mapOperands(each, step);
  };
  step(expr);
  return found;
}

export function someStatement(block: Block, test: (statement: Statement) => boolean): boolean {
  return block.some((statement) => test(statement) || blocksOf(statement).some((inner) => someStatement(inner, test)));
}

/** Every function that the block reaches, each after those that it calls. */
export function calledFunctions(block: Block, found = new Set<Func>()): Set<Func> {
  for (const callee of calleesOf(block)) if (!found.has(callee)) calledFunctions(callee.body, found).add(callee);
  return found;
}

/** The bodies of the kernel's functions, then its own. */
export function allBodies(kernel: Kernel): Block[] {
  if (kernel.callsNothing) return [kernel.body];
  return [...[...calledFunctions(kernel.body)].map((func) => func.body), kernel.body];
}

/** Whether control can reach the end of the block. */
export function fallsThrough(block: Block): boolean {
  return block.every((statement) => {
    switch (statement.kind) {
      case 'break':
      case 'continue':
      case 'return':
        return false;
      case 'if':
        return fallsThrough(statement.then) || fallsThrough(statement.otherwise);
      case 'block':
      case 'loop': {
        const ends =
          statement.kind === 'block' ? fallsThrough(statement.body) : (statement.condition ?? statement.breakIf);
        return Boolean(ends) || someStatement(statement.body, (s) => s.kind === 'break' && s.label === statement.label);
      }
      default:
        return true;
    }
  });
}

/** What `pick` gives for the block's statements, outer ones first. */
export function collect<T>(
  block: Block,
  pick: (statement: Statement) => T | false | undefined,
  found = new Set<T>(),
): Set<T> {
  walkStatements(block, (statement) => {
    const item = pick(statement);
    if (item) found.add(item);
  });
  return found;
}

/** What `pick` gives for the expressions of the kernel and its functions. */
export function findInKernel<T>(kernel: Kernel, pick: (expr: Expr) => T | false | undefined): T[] {
  const found: T[] = [];
  for (const body of allBodies(kernel))
    walkExpressions(body, (expr) => {
      const item = pick(expr);
      if (item) found.push(item);
    });
  return found;
}

/** The variables that the block's `store` statements change. */
export const assignedIn = (block: Block): Set<Variable> =>
  collect(block, (each) => each.kind === 'store' && each.place.root);

export const declaredIn = (block: Block): Set<Variable> => collect(block, declaredBy);

/** Of the block's loops and blocks. */
export const labelsIn = (block: Block): Set<Label> =>
  collect(block, (each) => (each.kind === 'loop' || each.kind === 'block') && each.label);

export const isBarrier = ({ kind }: Statement): boolean => kind === 'barrier' || kind === 'uniformLoad';

export const isLoop = ({ kind }: Statement): boolean => kind === 'loop';

/** Visits every place that is read or written. */
export function walkPlaces(block: Block, visit: (place: Place) => void): void {
  walkStatements(block, (statement) => 'place' in statement && visit(statement.place));
  walkExpressions(block, (expr) => expr.kind === 'load' && visit(expr.place));
}

export const isJump = (statement: Statement): statement is Jump =>
  statement.kind === 'break' || statement.kind === 'continue' || statement.kind === 'return';

/** The jumps that take control out of the block. */
export function jumpsOutOf(block: Block): Jump[] {
  const inner = new Set<Label>();
  const jumps: Jump[] = [];
  walkStatements(block, (statement) => {
    if (statement.kind === 'loop' || statement.kind === 'block') inner.add(statement.label);
    else if (isJump(statement) && (statement.kind === 'return' || !inner.has(statement.label))) jumps.push(statement);
  });
  return jumps;
}

/** Whether it is one number of a vector. */
export const isComponent = (place: Place): boolean => stepsOf(place).at(-1)?.[1].kind === 'vector';

/** `&&` and `||`, whose right side may not run. */
export const isLazy = (expr: Expr): expr is ExprOf<'binary'> & { readonly operator: '&&' | '||' } =>
  expr.kind === 'binary' && (expr.operator === '&&' || expr.operator === '||');

/** A builtin's name, an operator, or else the kind of node. */
export const operationOf = (expr: Expr): string =>
  expr.kind === 'builtin' ? expr.name : 'operator' in expr ? expr.operator : expr.kind;
