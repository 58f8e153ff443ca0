// Optional values, strings and tagged unions to and from bytes. A kernel or struct that has one brings this code along.
import { packerOf } from './composites.js';
import type { Codec, Pack, Unpack } from './codec.js';
import type { CaseLayout, FieldLayout, Layout, VariantLayout } from './format.js';
import { describeValue, Mismatch, mismatch, within } from './scalars.js';
import { unpackerOf } from './struct-type.js';
import { typeName } from './type-name.js';

const constantOf = (each: CaseLayout): unknown =>
  each.kind === 'string' ? each.text : each.kind === 'null' ? null : undefined;
const listed = (names: string[]): string => [names.slice(0, -1).join(', '), names.at(-1)].filter(Boolean).join(' or ');

function casesCodec([, payload]: readonly FieldLayout[], cases: readonly CaseLayout[]): Codec {
  const constants = cases.filter(({ kind }) => kind !== 'value').map(constantOf);
  const tags = new Map(constants.map((constant, tag) => [constant, tag]));
  const names = [
    ...(payload ? [typeName(payload.layout)] : []),
    ...constants.map((each) => JSON.stringify(each) ?? 'undefined'),
  ];
  const [pack, unpack] = payload ? [packerOf(payload.layout), unpackerOf(payload.layout)] : [];
  return {
    name: `(${names.join(' | ')})`,
    pack(view, start, value) {
      const tag = tags.get(value) ?? constants.length;
      view.setUint32(start, tag, true);
      if (tag < constants.length) return;
      if (
        !pack ||
        (value ?? null) === null ||
        (typeof value === 'string' && constants.some((each) => typeof each === 'string'))
      )
        mismatch(listed(names), value);
      pack(view, start + payload.offset, value);
    },
    unpack(view, start) {
      const tag = view.getUint32(start, true);
      return tag === constants.length ? unpack?.(view, start + payload.offset) : constants[tag];
    },
  };
}

function variantsCodec(fields: readonly FieldLayout[], variants: readonly VariantLayout[]): Codec {
  const [{ name: tagName, layout: tagLayout }] = fields;
  const codeOf = ({ name, field }: VariantLayout['fields'][number]): [string, number, Pack, Unpack] => {
    const { offset, layout } = fields[field];
    return [name, offset, packerOf(layout), unpackerOf(layout)];
  };
  const tagCode = codeOf({ name: tagName, field: 0 });
  const codes = new Map<unknown, (typeof tagCode)[]>(
    variants.map((each) => [each.tag, [tagCode, ...each.fields.map(codeOf)]]),
  );
  const spelled = variants.map((variant) => {
    const others = variant.fields.map(
      ({ name, field }) => `, ${name}: ${typeName(fields[field].layout)} @${fields[field].offset}`,
    );
    return `{ ${tagName}: ${JSON.stringify(variant.tag)}${others.join('')} }`;
  });
  const unpackTag = unpackerOf(tagLayout);
  return {
    name: `(${spelled.join(' | ')})`,
    pack(view, start, value) {
      if (typeof value !== 'object' || !value) mismatch(`an object with a ${tagName}`, value);
      const code = codes.get(value[tagName]);
      if (!code) {
        const wanted = listed(variants.map(({ tag }) => JSON.stringify(tag)));
        throw within(tagName, new Mismatch(` must be ${wanted}, not ${describeValue(value[tagName])}`));
      }
      for (const [name, offset, pack] of code) {
        try {
          pack(view, start + offset, value[name]);
        } catch (error) {
          throw within(name, error);
        }
      }
    },
    unpack(view, start) {
      const code = codes.get(unpackTag(view, start)) ?? [tagCode];
      return Object.fromEntries(code.map(([name, offset, , unpack]) => [name, unpack(view, start + offset)]));
    },
  };
}

/** Gives each union in the layout its codec, where JSON does not see it. */
export function addCodecs(layout: Layout): void {
  if (layout.kind === 'array') addCodecs(layout.element);
  if (layout.kind !== 'struct' || layout.codec) return;
  const { fields, cases, variants, size } = layout;
  for (const field of fields) addCodecs(field.layout);
  const codec = cases ? casesCodec(fields, cases) : variants && variantsCodec(fields, variants);
  if (!codec) return;
  // The block of uniforms is used again, so what a value leaves out would keep an earlier run's bytes.
  const pack: Pack = (view, start, value) => {
    for (let at = 0; at < size; at += 2) view.setUint16(start + at, 0);
    codec.pack(view, start, value);
  };
  Object.defineProperty(layout, 'codec', { value: { ...codec, pack } });
}
