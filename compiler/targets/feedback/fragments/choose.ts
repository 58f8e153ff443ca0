// Which kernels also get a fragment shader. A pixel can write only itself, so each thread must write only what is its own.
import { MAX_PLANES } from '../../../../runtime/webgl2/fragments/format.js';
import { accessesOf } from '../../../analysis/access.js';
import { Ownership, type Numbering } from '../../../analysis/ownership.js';
import { member, splitLevel } from '../../../ir/build.js';
import type { Block, Kernel, Place, StatementOf, Variable } from '../../../ir/nodes.js';
import { memberType, type ImageType } from '../../../ir/types.js';
import { someStatement, walkExpressions, walkPlaces, walkStatements } from '../../../ir/walk.js';
import { strideInWords, usedWords } from '../../../memory/words.js';
import { findNumbering, isOwn, markOwnIndices, writesIn } from '../own-indices.js';

export interface Choice {
  /** With `marker` in place of each own index. */
  readonly body: Block;
  /** One image, or buffers. */
  readonly targets: readonly Variable[];
  readonly numbering?: Numbering;
  /** See `Fragments`. */
  readonly keeps: boolean;
}

export const wordsOf = (buffer: Variable): number => strideInWords(memberType(buffer.type));
export const planesOf = (buffer: Variable): number => Math.ceil(wordsOf(buffer) / 4);

const isFlat = ({ type }: Variable): boolean => (type as ImageType).dimensions === 2;

export function chooseFragments(kernel: Kernel, marker: Variable): Choice | undefined {
  const { body } = kernel;
  if (kernel.wholeWorkgroups || kernel.shared.length > 0) return undefined;
  if (someStatement(body, ({ kind }) => ['atomic', 'barrier', 'log'].includes(kind))) return undefined;
  const used = [...accessesOf(body).keys()];
  if (used.some((each) => each.space === 'buffer' && planesOf(each) > MAX_PLANES)) return undefined;
  return used.some(({ space }) => space === 'image') ? toImage(kernel) : toBuffers(kernel, marker);
}

function toImage(kernel: Kernel): Choice | undefined {
  const { body } = kernel;
  const stores: StatementOf<'imageStore'>[] = [];
  walkStatements(body, (statement) => statement.kind === 'imageStore' && stores.push(statement));
  if (stores.length === 0 || writesIn(body).size > 0) return undefined;
  const [{ image: target }] = stores;
  const ownership = new Ownership(kernel);
  let fits = stores.every(
    ({ image, at }) => image === target && isFlat(image) && [0, 1].every((k) => ownership.isId(member(at, k), k)),
  );
  walkExpressions(body, (expr) => {
    if (expr.kind !== 'imageLoad' || expr.sampling) return;
    fits &&= expr.image !== target && isFlat(expr.image) && !splitLevel(expr.image, expr.at)[1];
  });
  return fits ? { body, targets: [target], keeps: false } : undefined;
}

function toBuffers(kernel: Kernel, marker: Variable): Choice | undefined {
  const numbering = findNumbering(kernel);
  if (!numbering) return undefined;
  const { body } = markOwnIndices(kernel, marker, numbering);
  const writes = writesIn(body);
  const targets = [...writes.keys()];
  const places: Place[] = [];
  walkPlaces(body, (place) => place.root.space === 'buffer' && places.push(place));
  if (places.some((place) => writes.has(place.root) && !isOwn(place, marker))) return undefined;
  if (targets.reduce((sum, each) => sum + planesOf(each), 0) > MAX_PLANES) return undefined;
  const [first] = targets;
  const isReplaced =
    accessesOf(body).get(first) === 'write' &&
    writes.get(first)!.every(({ place }) => usedWords(place.type).length === wordsOf(first));
  return { body, targets, numbering, keeps: targets.length > 1 || !isReplaced };
}
