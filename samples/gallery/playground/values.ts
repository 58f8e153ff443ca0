// Values on their way from JSON to a kernel, and from a kernel to text.
import type { Layout } from './arguments.js';

export const MOST_SHOWN = 256;

/** The layout of a value itself, where it is stored as an optional one. */
const present = (layout?: Layout): Layout | undefined =>
  layout?.kind === 'struct' && layout.cases ? layout.fields[1]?.layout : layout;

function layoutOfMember(layout: Layout | undefined, key: string): Layout | undefined {
  if (layout?.kind !== 'struct') return layout?.kind === 'array' ? layout.element : undefined;
  const position = layout.variants?.flatMap(({ fields }) => fields).find(({ name }) => name === key)?.field;
  return layout.fields.find(({ name }, index) => (position === undefined ? name === key : index === position))?.layout;
}

const scalarOf = (layout?: Layout): string => (layout?.kind === 'scalar' ? layout.scalar : '');

/** JSON has no bigints, so a whole number or a string of digits stands for one. */
export function withBigints(value: unknown, stored?: Layout): unknown {
  const layout = present(stored);
  if (/^[iu]64$/.test(scalarOf(layout))) {
    const isWhole = typeof value === 'string' ? /^-?\d+$/.test(value) : Number.isSafeInteger(value);
    return isWhole ? BigInt(value as string) : value;
  }
  if (typeof value !== 'object' || !value || !layout) return value;
  if (Array.isArray(value)) return value.map((item) => withBigints(item, layoutOfMember(layout, '')));
  return Object.fromEntries(
    Object.entries(value).map(([key, each]) => [key, withBigints(each, layoutOfMember(layout, key))]),
  );
}

/** All its digits if it has few, as 1234567.25 does. Otherwise the fewest that tell it from every other f32. */
function formatSingle(value: number): string {
  if (Number.isSafeInteger(value) || Number(value.toPrecision(10)) === value) return String(value);
  const shorter = Array.from({ length: 9 }, (_, index) => Number(value.toPrecision(index + 1)));
  return String(shorter.find((each) => Math.fround(each) === value) ?? value);
}

function format(value: unknown, stored?: Layout): string {
  const layout = present(stored);
  if (Object.is(value, -0)) return '-0';
  if (typeof value === 'number' && scalarOf(layout) !== 'f64') return formatSingle(value);
  if (typeof value !== 'object' || value === null) return typeof value === 'string' ? `"${value}"` : String(value);
  // Vectors and matrices are array-like.
  if (0 in value) {
    const items = Array.from(value as unknown as ArrayLike<unknown>, (item) =>
      format(item, layoutOfMember(layout, '')),
    );
    return `[${items.join(', ')}]`;
  }
  const fields = Object.entries(value).map(([key, each]) => `${key}: ${format(each, layoutOfMember(layout, key))}`);
  return `{ ${fields.join(', ')} }`;
}

/** The first values, of `total` in all. */
export function formatList(values: ArrayLike<unknown>, total: number, layout?: Layout): string {
  const texts = Array.from({ length: Math.min(total, MOST_SHOWN) }, (_, index) => format(values[index], layout));
  if (total > MOST_SHOWN) texts.push(`and ${total - MOST_SHOWN} more`);
  return texts.join(typeof values[0] === 'object' ? '\n' : ', ');
}
