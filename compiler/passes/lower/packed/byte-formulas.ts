// Finds the stores whose value follows from one byte that the thread has loaded, and the code that works it out.
import { accessesOf } from '../../../analysis/access.js';
import { AffineAnalysis, isKnownToHost, isUniform } from '../../../analysis/affine.js';
import { INTEGER_DIVISIONS } from '../../../builtins/operators.js';
import { load, read } from '../../../ir/build.js';
import { Cloner } from '../../../ir/clone.js';
import { lowerExpressions } from '../../../ir/emitter.js';
import { sameExpr, samePlace } from '../../../ir/equal.js';
import type { Block, Expr, ExprOf, Kernel, Place, Statement, StatementOf, Variable } from '../../../ir/nodes.js';
import { mapBlocks, rewriteStatements } from '../../../ir/rewrite.js';
import { assign, declare } from '../../../ir/statements.js';
import { isFloat } from '../../../ir/types.js';
import {
  assignedIn,
  blocksOf,
  declaredIn,
  indicesOf,
  isLoop,
  jumpsOutOf,
  someExpr,
  someStatement,
  walkExpressions,
  walkStatements,
} from '../../../ir/walk.js';
import { narrowAt } from '../../../memory/narrow.js';
import { structuredBody } from '../../optimise/coarsen.js';
import { removeDeadCode } from '../../optimise/dead-code.js';
import { unproven } from './sink-stores.js';

export type ByteKind = 'u8' | 'i8';

/** Code whose last statement declares its result. Of all that differs between threads, it reads only `key`. */
export interface Formula {
  readonly key: Variable;
  readonly kind: ByteKind;
  readonly code: Block;
}

export function byteAt(place: Place): ByteKind | undefined {
  const kind = place.root.space === 'buffer' && narrowAt(place);
  return kind === 'u8' || kind === 'i8' ? kind : undefined;
}

/** Gives a variable to each byte that a thread loads by its id. A load that is sure to give the same reads that again. */
export function withNamedBytes(source: Kernel): { body: Block; keys: Map<Variable, ByteKind> } {
  const structured = structuredBody(source);
  const affine = new AffineAnalysis({ ...source, body: structured });
  const keys = new Map<Variable, ByteKind>();
  const named = lowerExpressions(structured, (expr, out) => {
    const kind =
      expr.kind === 'load' && expr.place.path.slice(1).every((step) => step.kind === 'field') && byteAt(expr.place);
    const form = kind && affine.of(indicesOf(expr.place)[0], 'globalId');
    if (!form || isUniform(form)) return expr;
    const key = out.bind('byte', expr);
    keys.set(key, kind);
    return read(key);
  });

  const share = (block: Block, outer: readonly [Place, Variable][]): Block => {
    let known = outer;
    return block.flatMap((each) => {
      if (each.kind === 'let' && keys.has(each.variable)) {
        const { place } = each.value as ExprOf<'load'>;
        const earlier = known.find(([other]) => samePlace(other, place))?.[1];
        known = [...known, [place, each.variable]];
        if (!earlier) return each;
        keys.delete(each.variable);
        return declare(each.variable, read(earlier));
      }
      const accesses = accessesOf([each]);
      const kept = known.filter(([{ root }]) => (accesses.get(root) ?? 'read') === 'read');
      const result = mapBlocks(each, (inner) => share(inner, each.kind === 'if' ? known : kept));
      known = kept;
      return result;
    });
  };
  return { body: share(beforeLoops(named, keys), []), keys };
}

/** Moves the keys that are the same in every iteration to before a loop and its counter. */
function beforeLoops(block: Block, keys: ReadonlyMap<Variable, ByteKind>): Block {
  const result: Statement[] = [];
  for (const each of block.map((statement) => mapBlocks(statement, (inner) => beforeLoops(inner, keys)))) {
    const counter = isLoop(each) && result.at(-1)?.kind === 'var' ? [result.pop()!] : [];
    const moved: Statement[] = [];
    const [inner, accesses] = isLoop(each) ? [declaredIn([...counter, each]), accessesOf([each])] : [];
    const changes = (expr: Expr): boolean =>
      expr.kind === 'load' && (inner!.has(expr.place.root) || accesses!.get(expr.place.root) !== 'read');
    const rest = !inner
      ? [each]
      : rewriteStatements([each], (key) => {
          if (key.kind !== 'let' || !keys.has(key.variable) || someExpr(key.value, changes)) return key;
          moved.push(declare(key.variable, load(unproven((key.value as ExprOf<'load'>).place))));
          return [];
        });
    result.push(...moved, ...counter, ...rest);
  }
  return result;
}

/** Without dead code, nor the loops that only work out what nothing reads. */
export function withoutIdleCode(source: Kernel): Kernel {
  const kernel = removeDeadCode(source);
  const isPure = (each: Statement): boolean =>
    each.kind === 'store'
      ? each.place.root.space === 'local'
      : ['let', 'var', 'if', 'block', 'loop', 'break', 'continue'].includes(each.kind);
  let hasDropped = false;
  const visit = (block: Block, after: Block): Block =>
    block.flatMap((each, k) => {
      if (blocksOf(each).length === 0) return each;
      const later = [...block.slice(k + 1), ...after];
      if (!isLoop(each)) return mapBlocks(each, (inner) => visit(inner, later));
      if (someStatement([each], (inner) => !isPure(inner)) || jumpsOutOf([each]).length > 0) return each;
      const used = accessesOf(later);
      if ([...assignedIn([each])].some((variable) => used.has(variable))) return each;
      hasDropped = true;
      return [];
    });
  const body = visit(kernel.body, []);
  return hasDropped ? withoutIdleCode({ ...kernel, body }) : kernel;
}

/** The byte that those statements have loaded from there, unless they go on to store to its buffer. */
export function heldAt(place: Place, before: Block, keys: ReadonlyMap<Variable, ByteKind>): Expr | undefined {
  const position = before.findLastIndex(
    (each) => each.kind === 'let' && keys.has(each.variable) && samePlace((each.value as ExprOf<'load'>).place, place),
  );
  const isKept = position >= 0 && accessesOf(before.slice(position)).get(place.root) === 'read';
  return isKept ? read((before[position] as StatementOf<'let'>).variable) : undefined;
}

/** `before`: the statements that have run whenever the store does. */
export function formulaOf(
  kernel: Kernel,
  store: StatementOf<'store'>,
  before: Block,
  keys: ReadonlyMap<Variable, ByteKind>,
): Formula | undefined {
  const pure = rewriteStatements(before, (each) => {
    const isEffect =
      each.kind === 'store' ? each.place.root.space !== 'local' : ['atomic', 'imageStore'].includes(each.kind);
    return isEffect || (each.kind === 'let' && keys.has(each.variable)) ? [] : each;
  });
  const use: Variable = { name: 'use', type: store.value.type, space: 'shared', span: store.span };
  const slice = withoutIdleCode({ ...kernel, body: [...pure, assign(use, store.value, store.span)] }).body;
  const result: Variable = { name: 'entry', type: store.value.type, space: 'value', span: store.span };
  const code = [...slice.slice(0, -1), declare(result, store.value)];

  const [declared, accesses, free] = [declaredIn(code), accessesOf(kernel.body), new Set<Variable>()];
  let isClosed = true;
  walkExpressions(code, (expr) => {
    if (expr.kind === 'imageLoad' || (expr.kind === 'input' && !isKnownToHost(expr))) isClosed = false;
    if (expr.kind !== 'load' || isKnownToHost(expr) || declared.has(expr.place.root)) return;
    const { root } = expr.place;
    if (root.space !== 'buffer' || accesses.get(root) !== 'read') free.add(root);
  });
  const [key] = free;
  const isInScope = before.some((each) => each.kind === 'let' && each.variable === key);
  return isClosed && free.size === 1 && isInScope && keys.has(key) ? { key, kind: keys.get(key)!, code } : undefined;
}

/** Infinite with any loop, float, call, division or load from memory. */
export function workOf(code: Block): number {
  const workOfOne = (expr: Expr): number => {
    if (expr.kind === 'load') return ['buffer', 'constant'].includes(expr.place.root.space) ? Infinity : 0;
    if (expr.kind === 'call' || ('scalar' in expr.type && isFloat(expr.type.scalar))) return Infinity;
    if (expr.kind === 'builtin') return INTEGER_DIVISIONS.has(expr.name) ? Infinity : 3;
    if (expr.kind === 'binary' && ['/', '%'].includes(expr.operator)) return Infinity;
    return expr.kind === 'literal' || expr.kind === 'convert' ? 0 : 1;
  };
  let work = someStatement(code, isLoop) ? Infinity : 0;
  walkStatements(code, ({ kind }) => (work += Number(kind === 'if')));
  walkExpressions(code, (expr) => (work += workOfOne(expr)));
  return work;
}

/** As a pixel's channels often have. */
export function sameFormula(a: Formula, b: Formula): boolean {
  const names = new Map([[a.key, b.key]]);
  const renamer = new Cloner(undefined, names);
  const isSame = (ours: Statement, theirs: Statement): boolean => {
    if (ours.kind !== 'let' || theirs.kind !== 'let') return false;
    names.set(ours.variable, theirs.variable);
    return sameExpr(renamer.expr(ours.value), theirs.value);
  };
  return a.kind === b.kind && a.code.length === b.code.length && a.code.every((each, k) => isSame(each, b.code[k]));
}
