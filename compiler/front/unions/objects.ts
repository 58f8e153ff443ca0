// One shape for objects whose fields differ. A tagged union is a struct of its tag and the fields of all its variants.
import {
  isFloat,
  propertyName,
  sameType,
  type Field,
  type StructType,
  type Type,
  type Variant,
} from '../../ir/types.js';
import { isTuple, join, memberShape, structShape, type Shape } from '../types/shapes.js';
import { isUnion, unionShape, type Combine } from './shapes.js';

export type TaggedType = StructType & { readonly variants: readonly Variant[] };
export const isTagged = (type: Type | undefined): type is TaggedType => type?.kind === 'struct' && !!type.variants;

/** A variant's fields, but for its tag. */
export type Variants = Map<Variant['tag'], ReadonlyMap<string, Shape>>;

/** The position of the field that holds a variant's property. */
export const slotOf = ({ fields }: StructType, variant: Variant, name: string): number | undefined =>
  [0, ...variant.fields].find((slot) => propertyName(fields[slot]) === name);

export const propertiesOf = ({ fields }: StructType): string[] => [...new Set(fields.map(propertyName))];

/** The strings that a type consists of, if it is nothing else. */
export function stringsOf(type: Type | undefined): readonly string[] | undefined {
  const isStrings = isUnion(type) && type.fields.length === 1 && type.cases.every((each) => typeof each === 'string');
  return isStrings ? (type.cases as string[]) : undefined;
}

/** Variants share a field where `share` gives a shape for both. */
export function taggedShape(name: string, tagName: string, tag: Shape, variants: Variants, share: Combine): Shape {
  const slots = [{ property: tagName, shape: tag }];
  const slotFor = (property: string, shape: Shape): number => {
    for (const [index, slot] of slots.entries()) {
      const shared = slot.property === property && share(slot.shape, shape);
      if (!shared) continue;
      slot.shape = shared;
      return index;
    }
    return slots.push({ property, shape }) - 1;
  };
  const ordered = [...variants].sort(([a], [b]) => (a < b ? -1 : 1));
  const laidOut = ordered.map(([tag, fields]) => ({ tag, fields: [...fields].map((field) => slotFor(...field)) }));
  const fields = slots.map(({ property, shape: { type } }, index): Field => {
    const isFirst = slots.findIndex((other) => other.property === property) === index;
    return isFirst ? { name: property, type } : { name: `${property}#${index}`, property, type };
  });
  return { type: { kind: 'struct', name, fields, variants: laidOut }, members: slots.map(({ shape }) => shape) };
}

const isObject = (type: Type): type is StructType => type.kind === 'struct' && !isTuple(type) && !isUnion(type);

/** Whether two objects cannot be combined field by field. */
export function differInFields(a: Type, b: Type): boolean {
  if (!isObject(a) || !isObject(b)) return false;
  const names = new Set([...a.fields, ...b.fields].map(({ name }) => name));
  const sameVariants = JSON.stringify(a.variants) === JSON.stringify(b.variants);
  return !sameVariants || names.size > Math.min(a.fields.length, b.fields.length);
}

function variantsBy(shape: Shape, tagName: string): Variants {
  const { fields, variants } = shape.type as StructType;
  const tag = fields.findIndex(({ name }) => name === tagName);
  const others = [...fields.keys()].filter((slot) => slot !== tag);
  const all = variants ?? (stringsOf(fields[tag].type) ?? []).map((each) => ({ tag: each, fields: others }));
  const shapesOf = (slots: readonly number[]): Map<string, Shape> =>
    new Map(slots.map((slot) => [propertyName(fields[slot]), memberShape(shape, slot)]));
  return new Map(all.map((variant) => [variant.tag, shapesOf(variant.fields)]));
}

/** A field that one of them lacks may be undefined. */
function combineFields(
  x: ReadonlyMap<string, Shape>,
  y: ReadonlyMap<string, Shape>,
  combine: Combine,
): Map<string, Shape> | undefined {
  const absent = unionShape([undefined]);
  const fields = new Map<string, Shape>();
  for (const name of new Set([...x.keys(), ...y.keys()])) {
    const shape = combine(x.get(name) ?? absent, y.get(name) ?? absent);
    if (!shape) return undefined;
    fields.set(name, shape);
  }
  return fields;
}

/** One field for an integer and a float would lose the integer. */
function sharedShape(a: Shape, b: Shape): Shape | undefined {
  const [x, y] = [a, b].map(({ type }) => type.kind === 'scalar' && isFloat(type.scalar));
  return x === y || (x ? b : a).literal ? join(a, b) : undefined;
}

/** The field of strings that tells two objects apart, where one struct of plain fields would not do for both. */
function tagBetween(a: Shape, b: Shape): string | undefined {
  const [x, y] = [a.type, b.type] as StructType[];
  const tagged = [x, y].filter(isTagged);
  const [ours, theirs] = [a, b].map(plainFields);
  const tag = x.fields.find(({ name, type }) => {
    const [own, other] = [stringsOf(type), stringsOf(y.fields.find((field) => field.name === name)?.type)];
    if (!own || !other) return false;
    return tagged.length > 0
      ? tagged.every(({ fields }) => fields[0].name === name)
      : !own.some((each) => other.includes(each));
  });
  if (!tag || differInFields(x, y)) return tag?.name;
  const isPlain = tagged.length > 0 || [...ours!].every(([name, shape]) => sharedShape(shape, theirs!.get(name)!));
  return isPlain ? undefined : tag.name;
}

/** The fields as one who ignores the tag sees them. */
function plainFields(shape: Shape): Map<string, Shape> | undefined {
  const { fields, variants } = shape.type as StructType;
  if (!variants) return new Map(fields.map(({ name }, index) => [name, memberShape(shape, index)]));
  const [first, ...others] = variantsBy(shape, fields[0].name).values();
  const all = others.reduce((x: typeof first | undefined, y) => x && combineFields(x, y, join), first);
  return all && new Map([[fields[0].name, memberShape(shape, 0)], ...all]);
}

export const needsOwnShape = (a: Shape, b: Shape): boolean =>
  isObject(a.type) &&
  isObject(b.type) &&
  !sameType(a.type, b.type) &&
  (differInFields(a.type, b.type) || tagBetween(a, b) !== undefined);

export function combineObjects(a: Shape, b: Shape, combine: Combine): Shape | undefined {
  const tagName = tagBetween(a, b);
  if (tagName === undefined) {
    const [x, y] = [a, b].map(plainFields);
    const fields = x && y && combineFields(x, y, combine);
    return fields && structShape('Fields', [...fields.keys()], [...fields.values()]);
  }
  const variants = variantsBy(a, tagName);
  for (const [tag, fields] of variantsBy(b, tagName)) {
    const both = combineFields(variants.get(tag) ?? fields, fields, variants.has(tag) ? combine : (same) => same);
    if (!both) return undefined;
    variants.set(tag, both);
  }
  return taggedShape('Variants', tagName, unionShape([...variants.keys()] as string[]), variants, sharedShape);
}
