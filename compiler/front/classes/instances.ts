// An instance takes no memory. Writing a field only gives it a new value at compile time, which is right if the write runs
// whenever the instance is made. `checkFieldWrites` finds the writes that may not, and the next attempt makes those fields
// locals. An instance that is copied into memory, or chosen at run time, is made as a struct by the next attempt.
import { ts } from 'ts-morph';
import { cached } from '../../ir/collections.js';
import type { Block, Label } from '../../ir/nodes.js';
import { rewriteStatements } from '../../ir/rewrite.js';
import { blocksOf, someStatement } from '../../ir/walk.js';
import {
  AlreadyReported,
  NeedsInlining,
  fail,
  type Attempt,
  type Binding,
  type Context,
  type Inference,
} from '../lowering/context.js';
import { emit } from '../lowering/emit.js';
import { bindFixed, bindVariable, declareLocal, store } from '../names/locals.js';
import { PROBLEMS } from '../problems.js';
import { adapt } from '../types/coerce.js';
import { wantedBy, type Wanted } from '../types/declared.js';
import { storedShapeOf } from '../types/shapes.js';
import { UNDEFINED, describe, type ReferenceValue, type Value } from '../values/values.js';
import { annotationOf } from './declare.js';
import { lineage, recordOf, type ClassValue, type InstanceValue } from './values.js';

/** What earlier attempts learned about the instance that one `new` makes. */
interface Arrangement {
  /** The fields that are locals. An `early` one may never be written, so it is declared before the constructor runs. */
  readonly variables: Map<string, 'atFirstWrite' | 'early'>;
  isStored: boolean;
}

interface Write {
  readonly marker: Label;
  readonly key: string;
  readonly isFirst: boolean;
  readonly isStorable: boolean;
}

/** One instance in one attempt. Markers are empty blocks, which show where it is made and written. */
interface History {
  readonly marker: Label;
  readonly arrangement: Arrangement;
  /** The arrangement as it was when the instance was made. */
  readonly followed: Arrangement;
  readonly writes: Write[];
}

const arrangements = new WeakMap<Inference, Arrangement>();
const histories = new WeakMap<Attempt, Map<InstanceValue, History>>();
const historyOf = (instance: InstanceValue): History => histories.get(instance.site.attempt)!.get(instance)!;

const names = new Map<string, ts.Identifier>();

/** Locals are known to inference by the node of their name, which a field lacks. */
export function nameNode(text: string): ts.Identifier {
  return cached(names, text, () => ts.factory.createIdentifier(text.replace('#', '')));
}

export const isField = (name: ts.Identifier): boolean => name.parent === undefined;

function mark(cx: Context): Label {
  const label = { name: 'marker' };
  emit(cx, { kind: 'block', label, body: [] });
  return label;
}

export function newInstance(
  cx: Context,
  owner?: ClassValue,
  fields: Iterable<[string, Value]> = [],
  locals: readonly string[] = [],
): InstanceValue {
  const inference = cx.inference.child(cx.node).child(owner?.node ?? cx.node);
  const arrangement: Arrangement = arrangements.get(inference) ?? {
    variables: new Map(locals.map((key) => [key, 'atFirstWrite'])),
    isStored: false,
  };
  arrangements.set(inference, arrangement);
  const instance: InstanceValue = { kind: 'instance', class: owner, fields: new Map(), site: { ...cx, inference } };
  const followed = { ...arrangement, variables: new Map(arrangement.variables) };
  const made = histories.get(cx.attempt) ?? new Map<InstanceValue, History>();
  histories.set(cx.attempt, made.set(instance, { marker: mark(cx), arrangement, followed, writes: [] }));
  for (const [key, when] of arrangement.variables) if (when === 'early') writeField(cx, instance, key, UNDEFINED);
  for (const [key, value] of fields) writeField(cx, instance, key, value);
  return instance;
}

export function readField({ fields }: InstanceValue, key: string): Value | undefined {
  const binding = fields.get(key);
  if (binding && !binding.value) throw new AlreadyReported();
  return binding?.value;
}

function wantedFor({ class: owner, site }: InstanceValue, key: string): Wanted {
  const annotations = [...lineage(owner)].map((each) => annotationOf(each, key));
  const annotation = annotations.find(Boolean);
  return wantedBy(site, annotation);
}

const isSame = (a: Value | undefined, b: Value): boolean =>
  a === b || (a?.kind === 'constant' && b.kind === 'constant' && Object.is(a.value, b.value) && a.float === b.float);

/** Up to a 4 × 4 matrix, an array in a field is likely to be written, so no attempt is spent to find that out. */
const SMALL_ARRAY = 16;

export function writeField(cx: Context, instance: InstanceValue, key: string, given: Value): void {
  if (cx.attempt !== instance.site.attempt) throw new NeedsInlining();
  const { followed, writes } = historyOf(instance);
  const [old, wanted, name] = [instance.fields.get(key), wantedFor(instance, key), nameNode(key)];
  const value = adapt(cx, given, wanted);
  const isVariable = followed.variables.has(key);
  if (old && isVariable) return store(cx, readField(instance, key) as ReferenceValue, value);
  if (isSame(old?.value, value)) return;

  const binding: Binding = { value: undefined, owner: cx.attempt };
  instance.fields.set(key, binding);
  const isStorable = storedShapeOf(value) !== undefined;
  writes.push({ marker: mark(cx), key, isFirst: !old, isStorable });
  const here = { ...cx, inference: isVariable ? instance.site.inference : cx.inference.child(cx.node) };
  const isSmallArray =
    value.kind === 'list' &&
    !(value.isTable ?? value.moveToMemory) &&
    value.items.length <= SMALL_ARRAY &&
    value.items.length > 0 &&
    value.items.every((item) => item.kind === 'constant' && typeof item.value === 'number');
  if (isVariable) bindVariable(here, name, value, wanted, binding);
  else binding.value = (isSmallArray ? declareLocal : bindFixed)(here, name, value, wanted);
}

/** Asks for another attempt if a field is written in a branch or loop that its instance is made outside of. */
export function checkFieldWrites(attempt: Attempt): void {
  const made = histories.get(attempt);
  if (!made) return;
  const homes = new Map<Label, Block>();
  const visit = (block: Block): void => {
    for (const statement of block) {
      if (statement.kind === 'block') homes.set(statement.label, block);
      blocksOf(statement).forEach(visit);
    }
  };
  visit(attempt.statements);
  const isIncomplete = attempt.retry;
  for (const { marker, arrangement, writes } of made.values()) {
    for (const { key, isFirst, isStorable, marker: written } of writes) {
      const [home, block] = [homes.get(marker), homes.get(written)];
      // An error drops statements, and may itself come from a value that the field only seemed to have.
      const isCertain = home && block ? home === block : isIncomplete || isFirst || !isStorable;
      if (isCertain || arrangement.variables.get(key) === 'early' || (arrangement.variables.has(key) && !isFirst))
        continue;
      arrangement.variables.set(key, isFirst ? 'early' : 'atFirstWrite');
      attempt.retry = true;
    }
  }
}

export function withoutMarkers(attempt: Attempt, body: Block): Block {
  const made = [...(histories.get(attempt)?.values() ?? [])];
  const markers = new Set(made.flatMap(({ marker, writes }) => [marker, ...writes.map((write) => write.marker)]));
  if (markers.size === 0) return body;
  return rewriteStatements(body, (each) => (each.kind === 'block' && markers.has(each.label) ? [] : each));
}

export function isMadeIn(body: Block, instance: InstanceValue): boolean {
  const { marker } = historyOf(instance);
  return someStatement(body, (statement) => statement.kind === 'block' && statement.label === marker);
}

export function refuseStorage(cx: Context, instance: InstanceValue): never {
  const [key, value] = [...recordOf(instance).fields].find(([, field]) => !storedShapeOf(field)) ?? [];
  const why = value ? `its field ${key} holds ${describe(value)}` : 'its class is declared inside a kernel';
  const message = `This is ${describe(instance)}, which cannot be kept in memory or chosen at run time: ${why}.`;
  return fail(cx, PROBLEMS.notStorable, message, { fix: 'Bind it with const, and change its fields instead.' });
}

/** The instance's contents, for a copy. Only the next attempt, in which it is a struct, can check that copy. */
export function contentsToCopy(cx: Context, instance: InstanceValue): Value {
  if (cx.attempt !== instance.site.attempt) throw new NeedsInlining();
  if (!storedShapeOf(instance)) refuseStorage(cx, instance);
  const { arrangement, followed } = historyOf(instance);
  if (followed.isStored)
    fail(cx, PROBLEMS.notStorable, `This copies ${describe(instance)} before its constructor has ended.`, {
      fix: 'Store it after new has given it.',
    });
  arrangement.isStored = cx.attempt.retry = true;
  return recordOf(instance);
}

/** What `new` gives, once the constructor has ended. */
export function finished(instance: InstanceValue): Value {
  const { site } = instance;
  if (!historyOf(instance).followed.isStored) return instance;
  if (!storedShapeOf(instance)) refuseStorage(site, instance);
  const name = nameNode(instance.class?.name.replace(/^./u, (first) => first.toLowerCase()) ?? 'object');
  instance.stored = declareLocal(
    { ...site, inference: site.inference.child(name) },
    name,
    recordOf(instance),
    undefined,
  );
  return instance.stored;
}
