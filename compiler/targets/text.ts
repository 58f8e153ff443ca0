// What the text of WGSL and of GLSL have in common.
import { cached } from '../ir/collections.js';
import { typeKey, type StructType } from '../ir/types.js';

export const indent = (lines: readonly string[]): string[] => lines.map((line) => line && `  ${line}`);

export const braced = (head: string, lines: readonly string[], tail = ''): string[] => [
  `${head} {`,
  ...indent(lines),
  `}${tail}`,
];

/** The groups that are not empty, with a blank line between them. */
export const paragraphs = (groups: readonly (readonly string[])[]): string[] =>
  groups.filter((group) => group.length > 0).flatMap((group, index) => (index > 0 ? ['', ...group] : group));

export const call = (name: string, args: readonly string[]): string => `${name}(${args.join(', ')})`;

export const swizzleText = (components: readonly number[]): string => `.${components.map((k) => 'xyzw'[k]).join('')}`;

/** `chains`: the other side is a lone `if`. */
export function ifLines(test: string, then: string[], otherwise: string[], chains: boolean): string[] {
  const first = braced(`if (${test})`, then);
  if (otherwise.length === 0) return first;
  const second = chains ? [`} else ${otherwise[0]}`, ...otherwise.slice(1)] : braced('} else', otherwise);
  return [...first.slice(0, -1), ...second];
}

/** A number as a float literal. */
export function decimal(value: number): string {
  const digits = Object.is(value, -0) ? '-0' : String(value);
  return /[.e]/.test(digits) ? digits : `${digits}.0`;
}

const LARGEST_F32 = 3.4028234663852886e38;

/** The literal with the fewest digits that reads back as this finite f32. */
export function shortestDecimal(value: number): string {
  for (let digits = 1; digits <= 9 && value !== 0; digits++) {
    const candidate = Number(value.toPrecision(digits));
    if (Math.fround(candidate) === value && Math.abs(candidate) <= LARGEST_F32) return decimal(candidate);
  }
  return decimal(value);
}

/** Names the fields of each struct type once, with a namer that `inOwnScope` makes for it. */
export function fieldNamer(inOwnScope: () => (name: string) => string): (type: StructType, index: number) => string {
  const known = new Map<string, string[]>();
  return (type, index) =>
    cached(known, typeKey(type), () => type.fields.map(({ name }) => name).map(inOwnScope()))[index];
}
