// Finds where contents differ from the right values.
import { isBuffer, type DeviceBuffer } from '../core/buffer.js';
import type { Layout } from '../core/format.js';
import { membersOf, memoize } from '../core/layout.js';
import { texelFormat } from '../core/texels.js';
import { isImage } from '../graph/node.js';
import type { Region } from '../images/image.js';
import { assertTolerance, gapBetween, type NumberKind, type Tolerance } from './tolerance.js';

const MAX_SHOWN = 8;

export type Resource = DeviceBuffer | Region;
export const isResource = (value: unknown): value is Resource => isBuffer(value) || isImage(value);

type Key = string | number;
type Composite = Readonly<Record<Key, unknown>>;

const isComposite = (value: unknown): value is Composite => typeof value === 'object' && value !== null;
/** A struct may have a field named `length`, but none named 0. */
const isList = (value: unknown): value is Composite & ArrayLike<unknown> =>
  Array.isArray(value) || ArrayBuffer.isView(value) || (isComposite(value) && 0 in value && 'length' in value);

const memberLayouts = memoize(
  (layout: Exclude<Layout, { kind: 'scalar' }>) => new Map(membersOf(layout).map(([key, , member]) => [key, member])),
);

function layoutAt(layout: Layout | undefined, key: Key): Layout | undefined {
  if (layout?.kind === 'array') return layout.element;
  return layout && layout.kind !== 'scalar' ? memberLayouts(layout).get(key) : undefined;
}

/** The layout that a value of a union has. */
function layoutFor(value: unknown, layout: Layout | undefined): Layout | undefined {
  if (layout?.kind !== 'struct') return layout;
  const { cases, variants, fields } = layout;
  if (cases) return layoutFor(value, fields[1]?.layout);
  const variant = isComposite(value) && variants?.find(({ tag }) => tag === value[fields[0].name]);
  return variant
    ? { ...layout, fields: [fields[0], ...variant.fields.map(({ name, field }) => ({ ...fields[field], name }))] }
    : layout;
}

/** Where no type is known, only a typed array can tell that a number is an integer. */
function kindOf(layout: Layout | undefined, container: unknown): NumberKind {
  if (layout?.kind === 'scalar') return layout.scalar[0] === 'f' ? (layout.scalar as NumberKind) : 'integer';
  if (container instanceof Float64Array) return 'f64';
  const holdsIntegers = ArrayBuffer.isView(container) && !/^Float/.test(container.constructor.name);
  return holdsIntegers ? 'integer' : 'f32';
}

class Comparison {
  private readonly shown: string[] = [];
  private count = 0;
  private readonly path: Key[] = [];

  constructor(private readonly tolerance: Tolerance) {
    assertTolerance(tolerance);
  }

  private differ(complaint: string, place = this.place()): void {
    if (this.count++ < MAX_SHOWN) this.shown.push(`  ${place} ${complaint}`);
  }

  private place(): string {
    return this.path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`)).join('') || 'it';
  }

  private number(kind: NumberKind, actual: unknown, right: unknown, place = (): string => this.place()): void {
    const bothNumbers = typeof actual === 'number' && typeof right === 'number';
    const gap = bothNumbers ? gapBetween(kind, actual, right, this.tolerance) : actual === right ? undefined : '';
    if (gap === undefined) return;
    this.differ(`is ${String(actual)}, not ${String(right)}${gap}`, this.count < MAX_SHOWN ? place() : '');
  }

  /** Visits a composite's members. A vector's are named. */
  private members(actual: Composite, layout: Layout | undefined, visit: (key: Key, layout?: Layout) => void): void {
    const keys = isList(actual) ? undefined : Object.keys(actual);
    const isVector = !keys && 'x' in actual;
    for (let index = 0; index < (keys ?? (actual as unknown as ArrayLike<unknown>)).length; index++) {
      const key = keys?.[index] ?? index;
      this.path.push(isVector ? 'xyzw'[index] : key);
      visit(key, layoutAt(layout, key));
      this.path.pop();
    }
  }

  values(actual: unknown, right: unknown, declared?: Layout, container?: unknown): void {
    const layout = layoutFor(actual, declared);
    if (!isComposite(actual)) {
      const isUntypedWhole =
        !layout && !ArrayBuffer.isView(container) && Number.isInteger(actual) && Number.isInteger(right);
      // It may be an integer, so rounding the right value to f32 must not make the two equal.
      const roundsAway =
        isUntypedWhole && Math.fround(right as number) === actual && Object.keys(this.tolerance).length === 0;
      return this.number(roundsAway ? 'integer' : kindOf(layout, container), actual, right);
    }
    if (!isComposite(right)) return this.differ(`has parts, where ${String(right)} was expected`);
    if (isList(actual) && isList(right)) {
      if (isComposite(actual[0]) && ['number', 'bigint'].includes(typeof right[0]))
        return this.flat(actual, right, layout);
      if (actual.length !== right.length) return this.differ(`has the length ${actual.length}, not ${right.length}`);
    } else {
      const extra = Object.keys(right).filter((key) => !Object.hasOwn(actual, key));
      if (extra.length > 0) return this.differ(`has no ${extra.slice(0, MAX_SHOWN).join(', ')}`);
    }
    this.members(actual, layout, (key, member) => {
      this.values(actual[key], right[isList(right) ? key : this.path.at(-1)!], member, actual);
    });
  }

  /** Against all the numbers in a row. */
  private flat(actual: Composite, right: ArrayLike<unknown>, layout?: Layout): void {
    let next = 0;
    const visit = (value: Composite, outer?: Layout): void =>
      this.members(value, outer, (key, member) => {
        const part = value[key];
        if (isComposite(part)) visit(part, member);
        else if (next++ < right.length) this.values(part, right[next - 1], member, value);
      });
    visit(actual, layout);
    if (next !== right.length) this.differ(`has ${next} numbers, not ${right.length}`);
  }

  texels({ format, width, height, shape }: Region, actual: ArrayLike<number>, right: unknown): void {
    const numbers = Array.isArray(right)
      ? right.flatMap((texel) => (isList(texel) ? Array.from(texel) : [texel]))
      : right;
    if (!isList(numbers) || numbers.length !== actual.length) {
      return this.differ(`has ${actual.length} numbers, not ${isList(numbers) ? numbers.length : String(right)}`);
    }
    const { channels, kind } = texelFormat(format);
    const floatKind = format.endsWith('16float') ? 'f16' : 'f32';
    const numberKind = kind === 'float' ? floatKind : kind.endsWith('norm') ? 'norm' : 'integer';
    for (let index = 0; index < actual.length; index++) {
      this.number(numberKind, actual[index], numbers[index], () => {
        const texel = Math.floor(index / channels);
        const at = [texel % width, Math.floor(texel / width) % height, Math.floor(texel / width / height)];
        return `(${at.slice(0, shape.dimensions).join(', ')}).${'rgba'[index % channels]}`;
      });
    }
  }

  summary(): string | undefined {
    const { count, shown } = this;
    if (count === 0) return undefined;
    const more = count > shown.length ? [`  and ${count - shown.length} more`] : [];
    return [count === 1 ? '1 value differs:' : `${count} values differ:`, ...shown, ...more].join('\n');
  }
}

function layoutOf({ type: { layout, stride }, length, byteLength }: DeviceBuffer): Layout {
  return { kind: 'array', element: layout, stride, length, size: byteLength, align: layout.align };
}

/** Nothing if they agree; otherwise the first places where they do not. `source` is what `actual` was read from. */
export function differences(
  actual: unknown,
  right: unknown,
  tolerance: Tolerance,
  source?: Resource,
): string | undefined {
  const comparison = new Comparison(tolerance);
  if (isImage(source)) comparison.texels(source, actual as ArrayLike<number>, right);
  else comparison.values(actual, right, source && layoutOf(source));
  return comparison.summary();
}

const describeImage = ({ format, size, shape }: Region): string =>
  `${size.slice(0, shape.dimensions).join(' × ')} ${format}`;

/** Like `differences`, where either side may be a buffer or an image. Both are read as of this call. */
export async function readDifferences(
  actual: unknown,
  right: unknown,
  tolerance: Tolerance,
): Promise<string | undefined> {
  if (isImage(actual) && isImage(right) && describeImage(actual) !== describeImage(right)) {
    return `The image is ${describeImage(actual)}, not ${describeImage(right)}`;
  }
  const [got, wanted] = await Promise.all([actual, right].map((side) => (isResource(side) ? side.read() : side)));
  return differences(got, wanted, tolerance, [actual, right].find(isResource));
}
