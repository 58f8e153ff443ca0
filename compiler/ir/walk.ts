// Reading the IR. To change it, see rewrite.ts.
import type { Block, Expr, Func, Jump, Kernel, Label, Place, Statement, Variable } from './nodes.js';

export const indicesOf = ({ path }: Place): Expr[] =>
  path.filter((step) => step.kind === 'index').map((step) => step.index);

export function operandsOf(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case 'literal':
    case 'zero':
    case 'length':
    case 'input':
    case 'imageSize':
      return [];
    case 'load':
      return indicesOf(expr.place);
    case 'construct':
      return expr.parts;
    case 'member':
    case 'swizzle':
      return [expr.of];
    case 'unary':
    case 'convert':
      return [expr.operand];
    case 'binary':
      return [expr.left, expr.right];
    case 'select':
      return [expr.condition, expr.ifTrue, expr.ifFalse];
    case 'builtin':
    case 'call':
      return expr.args;
    case 'imageLoad':
      return [expr.at];
  }
}

/** A statement's own expressions, without those of the blocks in it. */
export function expressionsOf(statement: Statement): readonly Expr[] {
  switch (statement.kind) {
    case 'let':
    case 'var':
      return [statement.value];
    case 'store':
      return [...indicesOf(statement.place), statement.value];
    case 'if':
      return [statement.condition];
    case 'loop':
      return [statement.condition, statement.breakIf].filter((expr) => expr !== undefined);
    case 'return':
      return statement.value ? [statement.value] : [];
    case 'uniformLoad':
      return indicesOf(statement.place);
    case 'atomic':
      return [...indicesOf(statement.place), ...statement.args];
    case 'subgroup':
      return statement.args;
    case 'imageStore':
      return [statement.at, statement.texel];
    case 'log':
      return statement.parts.filter((part) => typeof part !== 'string');
    case 'block':
    case 'break':
    case 'continue':
    case 'barrier':
      return [];
  }
}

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
  for (const statement of block) {
    visit(statement);
    for (const inner of blocksOf(statement)) walkStatements(inner, visit);
  }
}

/** Visits an expression and all its operands, outer ones first. It does not enter called functions. */
export function walkExpr(expr: Expr, visit: (expr: Expr) => void): void {
  visit(expr);
  for (const operand of operandsOf(expr)) walkExpr(operand, visit);
}

export function walkExpressions(block: Block, visit: (expr: Expr, statement: Statement) => void): void {
  walkStatements(block, (statement) => {
    for (const root of expressionsOf(statement)) walkExpr(root, (expr) => visit(expr, statement));
  });
}

export function someExpr(expr: Expr, test: (expr: Expr) => boolean): boolean {
  return test(expr) || operandsOf(expr).some((operand) => someExpr(operand, test));
}

export function someStatement(block: Block, test: (statement: Statement) => boolean): boolean {
  return block.some((statement) => test(statement) || blocksOf(statement).some((inner) => someStatement(inner, test)));
}

/** Every function that the block reaches, each after those that it calls. */
export function calledFunctions(block: Block, found = new Set<Func>()): Set<Func> {
  walkExpressions(block, (expr) => {
    if (expr.kind !== 'call' || found.has(expr.callee)) return;
    calledFunctions(expr.callee.body, found);
    found.add(expr.callee);
  });
  return found;
}

/** The bodies of the kernel's functions, then its own. */
export function allBodies(kernel: Kernel): Block[] {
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

/** The variables that the block's `store` statements change. */
export function assignedIn(block: Block): Set<Variable> {
  const assigned = new Set<Variable>();
  walkStatements(block, (statement) => {
    if (statement.kind === 'store') assigned.add(statement.place.root);
  });
  return assigned;
}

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
