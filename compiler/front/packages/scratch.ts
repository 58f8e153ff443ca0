// A module's scratch objects, such as `const _v = new Vector3()`. A kernel that writes to one gets a copy for each thread,
// which is right if nothing is read from it that an earlier call could have left there.
import { diagnostic } from '../../diagnostics/diagnostic.js';
import type { Block, Place, Variable } from '../../ir/nodes.js';
import type { Span } from '../../ir/span.js';
import { I32, memberCount, memberType, type Type } from '../../ir/types.js';
import { walkStatements } from '../../ir/walk.js';
import { holderOfVariable, isFinished, sourceOfTable } from '../build-time/index.js';
import { finished, nameNode, newInstance, readField } from '../classes/instances.js';
import { AlreadyReported, fail, requireKernel, spanOf, type Context } from '../lowering/context.js';
import { declareLocal } from '../names/locals.js';
import { PROBLEMS } from '../problems.js';
import { runFlow } from '../references/flow.js';
import { shapeOf } from '../types/shapes.js';
import {
  UNDEFINED,
  constant,
  isNumberConstant,
  mapParts,
  partsOf,
  type ListValue,
  type RecordValue,
  type Value,
} from '../values/values.js';
import { ts } from 'ts-morph';
import { literal, placeOf, read } from '../../ir/build.js';
import { emit, newVariable } from '../lowering/emit.js';
import { targetIn, type Target } from '../syntax/assignments.js';
import { initialiseLazily } from './lazy.js';

type Table = ListValue | RecordValue;

interface Entry {
  readonly table: Table;
  /** Absent for one that only holds another. */
  readonly writtenAt?: Span;
  /** Where the user's code may change it. Then none of its first contents can be relied on. */
  changedAt?: Span;
  /** The fields that get another value, and are kept at build time where they can be: strings, booleans and objects. */
  readonly changing: Map<string, Span>;
  /** In this attempt. */
  copy?: Value;
  /** A number for each changing field. It is read and written along with that, for `checkScratch` to follow. */
  shadows?: Map<string, Variable>;
}

/** Those of one kernel, by the build-time objects that they stand for. */
export type Scratch = Map<object, Entry>;

const tableIn = (value: Value): Table | undefined => (sourceOfTable(value) ? (value as Table) : undefined);
const OUTSIDE = 'This table lives outside the kernel, so the kernel cannot change it.';
const FULL_WIDTH = [Array, Float32Array, Float64Array, Int32Array, Uint32Array];

function canBeScratch(table: Table, source: object): boolean {
  if (Object.isFrozen(source)) return false;
  if (table.kind === 'record') return true;
  const isView = ArrayBuffer.isView(source) && source.byteLength < source.buffer.byteLength;
  const holdsNumbers = table.items.every((item) => !tableIn(item));
  return !isView && FULL_WIDTH.some((type) => source instanceof type) && holdsNumbers && shapeOf(table) !== undefined;
}

/** Has the next attempt give each thread its own copy of a table that is written. */
export function makeScratch(cx: Context, table: Table, isWritten = true): never {
  const { session } = cx;
  const source = sourceOfTable(table);
  if (isWritten) initialiseLazily(cx);
  if (!source || !canBeScratch(table, source) || session.scratch.get(source)?.copy)
    fail(cx, PROBLEMS.moduleState, OUTSIDE, {
      fix: 'Write to a copy(table), or to a buffer.',
    });
  requireKernel(cx);
  if (!session.scratch.has(source))
    session.scratch.set(source, { table, writtenAt: isWritten ? spanOf(cx) : undefined, changing: new Map() });
  session.buildTime.scratchObjects.add(source);
  // A helper may have been specialised for its first contents.
  session.specialisations = new WeakMap();
  cx.attempt.retry = true;
  throw new AlreadyReported();
}

/** A package's variable from outside the kernel, as the left side of an assignment. */
export function outerTarget(cx: Context, symbol: ts.Symbol): Target {
  const { name } = symbol;
  cx.session.buildTime.followedCalls.add(cx.node);
  const holder = inThread(cx, holderOfVariable(cx, symbol));
  if (holder.kind === 'record') makeScratch(cx, holder);
  const node = ts.factory.createPropertyAccessExpression(cx.node as ts.Expression, name);
  return targetIn(cx, node, holder, constant(name));
}

/** For a field that is read, or with a value for one that is written. */
export function noteFieldUse(cx: Context, object: Value, key: string, written?: Value): void {
  const entry = object.kind === 'instance' && [...cx.session.scratch.values()].find(({ copy }) => copy === object);
  if (!entry) return;
  const shadow = entry.shadows?.get(key);
  if (shadow) {
    requireKernel(cx);
    if (written) emit(cx, { kind: 'store', place: placeOf(shadow), value: literal('i32', 0) });
    else emit(cx, { kind: 'let', variable: newVariable(cx, key, I32, 'value'), value: read(shadow) });
    return;
  }
  const first = (entry.table as RecordValue).fields.get(key) ?? UNDEFINED;
  const isSame = written?.kind === 'constant' && first.kind === 'constant' && written.value === first.value;
  if (!written || isSame || isNumberConstant(first)) return;
  requireKernel(cx);
  entry.changing.set(key, spanOf(cx));
  cx.attempt.retry = true;
}

/** The value, with the thread's copies in place of the scratch objects in it. */
export function inThread(cx: Context, value: Value): Value {
  const { scratch } = cx.session;
  const table = scratch.size > 0 && tableIn(value);
  if (!table) return value;
  const entry = scratch.get(sourceOfTable(table) as object);
  const inside = new Set<Value>([table]);
  for (const each of inside) for (const part of partsOf(each)) if (tableIn(part)) inside.add(part);
  if (![...inside].some((each) => scratch.has(sourceOfTable(each) as object))) return value;
  requireKernel(cx);
  if (entry) return entry.copy ?? makeScratch(cx, table);
  // What holds a scratch object is the thread's too, so that no way leads to the first contents.
  if (table.kind === 'record') return makeScratch(cx, table, false);
  const moveToMemory = (user: Context): never => makeScratch(user, table);
  return { ...mapParts(table, (part) => inThread(cx, part)), isTable: undefined, moveToMemory };
}

/** At the start of a kernel. */
export function declareScratch(outer: Context): void {
  const { scratch } = outer.session;
  const started = new Set<Entry>();
  const declare = (entry: Entry): void => {
    if (started.has(entry)) return;
    started.add(entry);
    const { table } = entry;
    const declareParts = (whole: Value): void =>
      partsOf(whole).forEach((part) => {
        const inner = scratch.get(sourceOfTable(part) as object);
        if (inner) declare(inner);
        else if (part.kind === 'list') declareParts(part);
      });
    declareParts(table);
    const cx = { ...outer, inference: outer.inference.child(outer.node, outer.session.identityOf(entry)) };
    if (table.kind === 'list') {
      entry.copy = declareLocal(cx, nameNode(table.name ?? 'scratch'), { kind: 'list', items: table.items }, undefined);
      return;
    }
    entry.shadows = new Map([...entry.changing.keys()].map((key) => [key, newVariable(cx, key, I32, 'local')]));
    for (const variable of entry.shadows.values()) emit(cx, { kind: 'var', variable, value: literal('i32', 0) });
    const fields = [...table.fields].map(([key, field]): [string, Value] => [key, inThread(cx, field)]);
    const numbers = fields.filter(([, field]) => field.kind === 'constant' && typeof field.value === 'number');
    entry.copy = finished(
      newInstance(
        cx,
        table.class,
        fields,
        numbers.map(([key]) => key),
      ),
    );
  };
  for (const entry of scratch.values()) entry.copy = undefined;
  for (const entry of [...scratch.values()]) declare(entry);
}

function variablesOf(copy: Value | undefined): Variable[] {
  if (copy?.kind === 'reference') return [copy.place.root];
  const fields = copy?.kind === 'instance' ? [...copy.fields.keys()].map((key) => readField(copy, key)) : [];
  return fields.flatMap((field) => (field?.kind === 'reference' ? [field.place.root] : []));
}

/** One number of a scratch object. */
interface Cell {
  readonly root: Variable;
  readonly path: readonly number[];
}

function cellsOf(root: Variable, type: Type = root.type, path: number[] = []): Cell[] {
  if (type.kind !== 'array' && type.kind !== 'struct') return [{ root, path }];
  return Array.from({ length: memberCount(type) ?? 0 }, (_, k) =>
    cellsOf(root, memberType(type, k), [...path, k]),
  ).flat();
}

/** Refuses a read of a number that the kernel writes, but may not have written yet. */
export function checkScratch({ session, attempt }: Context, body: Block): void {
  if (attempt.subject !== 'kernel' || attempt.retry) return;
  const roots = [...session.scratch.values()].flatMap(({ copy, shadows }) => [
    ...variablesOf(copy),
    ...(shadows?.values() ?? []),
  ]);
  const cells = new Map(roots.map((root) => [root, cellsOf(root)]));
  if (cells.size === 0) return;
  const positionsOf = ({ path }: Place): (number | undefined)[] =>
    path.map((step) =>
      step.kind === 'field' ? step.field : step.index.kind === 'literal' ? Number(step.index.value) : undefined,
    );
  const cellsAt = (place: Place): Cell[] => {
    const positions = cells.has(place.root) ? positionsOf(place) : [];
    return (cells.get(place.root) ?? []).filter(({ path }) => path.every((k, depth) => (positions[depth] ?? k) === k));
  };
  const writes = new Map<Cell, Span>();
  for (const { copy, changedAt, changing, shadows = [] } of session.scratch.values()) {
    if (changedAt)
      for (const cell of variablesOf(copy).flatMap((root) => cells.get(root) ?? [])) writes.set(cell, changedAt);
    for (const [key, shadow] of shadows) writes.set(cells.get(shadow)![0], changing.get(key) as Span);
  }
  walkStatements(body, (statement) => {
    if (statement.kind === 'store') for (const cell of cellsAt(statement.place)) writes.set(cell, statement.span);
  });

  const used = new Set<Variable>();
  let isReported = false;
  runFlow<Cell>(body, {
    read(place, unwritten, statement) {
      // An alias's snapshot is read only where the object is overwritten whole.
      if (attempt.aliases.has(statement)) return;
      used.add(place.root);
      const cell = cellsAt(place).find((each) => unwritten.has(each));
      if (!cell || isReported) return;
      isReported = true;
      const message =
        "This may read what an earlier call left in one of a module's objects, which threads cannot share.";
      attempt.diagnostics.push(
        diagnostic(PROBLEMS.moduleState, place.path.length > 0 ? place.span : statement.span, message, {
          fix: 'Set the object before it is read, or make it inside the kernel.',
          notes: [{ message: 'it is written here', span: writes.get(cell) as Span }],
        }),
      );
    },
    apply(statement, unwritten) {
      if (statement.kind === 'var')
        for (const cell of cells.get(statement.variable) ?? []) if (writes.has(cell)) unwritten.add(cell);
      if (statement.kind === 'store' && !positionsOf(statement.place).includes(undefined))
        for (const cell of cellsAt(statement.place)) unwritten.delete(cell);
    },
  });
  // The user's object that a kernel only writes was meant for the host to read.
  for (const [source, { copy, writtenAt }] of session.scratch) {
    if (writtenAt && isFinished(source) && !variablesOf(copy).some((root) => used.has(root)))
      attempt.diagnostics.push(diagnostic(PROBLEMS.moduleState, writtenAt, OUTSIDE, { fix: 'Write to a buffer.' }));
  }
}
