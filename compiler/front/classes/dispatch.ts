// One of several functions, or objects of different classes, chosen at run time. Each use of it branches on a tag.
import { binary, isInside, literal, load, select } from '../../ir/build.js';
import type { Block, Expr } from '../../ir/nodes.js';
import { I32, scalarOf } from '../../ir/types.js';
import type { Context } from '../lowering/context.js';
import { capture, captureNested, emit, emitAll, snapshot, snapshotExpr } from '../lowering/emit.js';
import { indexOf } from '../numbers/conversions.js';
import type { Target } from '../syntax/assignments.js';
import { requireShape } from '../types/coerce.js';
import { forAnyValue, storedShapeOf, withoutLiterals } from '../types/shapes.js';
import { commonShape, declareResult, deliver, resultValue, type Branch, type Outcome } from '../types/merge.js';
import { UNDEFINED, isStatic, isUndefined, settle, type Value } from '../values/values.js';
import { classOf, type TaggedValue } from './values.js';

const isCallable = (value: Value): boolean =>
  value.kind === 'tagged' ? value.options.every(isCallable) : value.kind === 'function' || value.kind === 'intrinsic';

function differInClass(values: readonly Value[]): boolean {
  if (values.every(isCallable)) return new Set(values).size > 1;
  const classes = new Set(values.map((value) => (value.kind === 'tagged' ? value : classOf(value))));
  return classes.size > 1 && !classes.has(undefined);
}

/** Memory cannot hold an instance with a buffer or a function, but each use can branch on which one it is. */
const needTag = (values: readonly Value[]): boolean =>
  differInClass(values) ||
  (new Set(values).size > 1 && values.every(({ kind }) => kind === 'instance') && !values.every(storedShapeOf));

/** `shapes[k]`, where no one struct holds them all. */
export function taggedElement(cx: Context, object: Value, key: Value): TaggedValue | undefined {
  if (object.kind !== 'list' || key.kind === 'constant' || !needTag(object.items)) return undefined;
  const tag = snapshotExpr(cx, indexOf(cx, key), 'tag');
  const options = object.items.map((item) => snapshot(cx, item));
  return { kind: 'tagged', tag, options, presence: isInside(tag, literal('i32', options.length)) };
}

interface TaggedResult {
  readonly value: TaggedValue;
  /** The statements that end one path. */
  deliver(outcome: Outcome): Block;
}

/** One value for paths that give different classes. What is made on a path is copied into a struct that outlives it. */
export function taggedResult(cx: Context, outcomes: readonly Outcome[]): TaggedResult | undefined {
  if (!differInClass(outcomes.map(({ value }) => value))) return undefined;
  const leavesOf = (value: Value): Value[] => (value.kind === 'tagged' ? value.options.flatMap(leavesOf) : [value]);
  const leaves = [...new Set(outcomes.flatMap(({ value }) => leavesOf(value)))];
  // A closure's variables would not outlive the path that made it.
  if (leaves.some((leaf) => leaf.kind === 'function' && leaf.scope !== cx.session.moduleScope)) return undefined;
  const options = leaves.map((leaf): Value => {
    if (isStatic(leaf)) return leaf;
    return declareResult(cx, forAnyValue(withoutLiterals(requireShape(cx, leaf))), 'chosen');
  });
  const { place } = declareResult(cx, { type: I32 }, 'tag');
  const keep = (here: Context, leaf: Value): Value => {
    if (leaf.kind === 'tagged') return dispatch(here, leaf, keep);
    const index = leaves.indexOf(leaf);
    const option = options[index];
    emit(here, { kind: 'store', place, value: literal('i32', index) });
    if (option.kind === 'reference') emitAll(here, deliver(option, { cx: here, value: leaf }));
    return UNDEFINED;
  };
  return {
    value: { kind: 'tagged', tag: load(place), options },
    deliver: ({ cx: here, value }) => capture(here, () => keep(here, value))[0],
  };
}

/** `c ? disc : box`. */
export function taggedChoice(cx: Context, condition: Expr, branches: readonly Branch[]): TaggedValue | undefined {
  const values = branches.map(({ value }) => value);
  if (needTag(values) && branches.every(({ statements }) => statements.length === 0)) {
    const tag = snapshotExpr(cx, select(condition, literal('i32', 0), literal('i32', 1)), 'tag');
    return { kind: 'tagged', tag, options: values.map((value) => snapshot(cx, value)) };
  }
  const result = taggedResult(cx, branches);
  if (!result) return undefined;
  const [then, otherwise] = branches.map((branch) => [...branch.statements, ...result.deliver(branch)]);
  emit(cx, { kind: 'if', condition, then, otherwise });
  return result.value;
}

/** Does a step for the object that the tag names. Out of range nothing is done, and a result is zero. */
export function dispatch(cx: Context, tagged: TaggedValue, step: (cx: Context, option: Value) => Value): Value {
  const { tag, options } = tagged;
  const branches = options.map((option, index): Branch => {
    const here = { ...cx, inference: cx.inference.child(cx.node).child(cx.node, index) };
    const [statements, value] = captureNested(here, () => settle(step(here, option)));
    return { cx: here, statements, value };
  });
  const givesItself = branches.every(({ value }, index) => value === options[index]);
  const givesNothing = givesItself || branches.every(({ value }) => isUndefined(value));
  const result = givesNothing ? undefined : declareResult(cx, commonShape(branches), 'dispatched');
  branches.forEach((branch, index) => {
    const then = result ? [...branch.statements, ...deliver(result, branch)] : branch.statements;
    emit(cx, { kind: 'if', condition: binary('==', tag, literal(scalarOf(tag.type), index)), then, otherwise: [] });
  });
  return result ? resultValue(result, branches) : givesItself ? tagged : UNDEFINED;
}

export function taggedTarget(
  cx: Context,
  tagged: TaggedValue,
  targetIn: (cx: Context, option: Value) => Target,
): Target {
  return {
    read: () => dispatch(cx, tagged, (here, option) => targetIn(here, option).read()),
    write: (value) => void dispatch(cx, tagged, (here, option) => (targetIn(here, option).write(value), UNDEFINED)),
    snapshotIndices: () => undefined,
  };
}
