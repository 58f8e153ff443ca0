import type { Layout, StoredKind } from '../../runtime/core/format.js';
import type { CaseArgument } from './case.js';
import { fieldValues, numberOf, UNUSED } from '../native/values.js';

const MAX_DIFFERENCES = 8;

type Visit = (value: number, scalar: StoredKind, path: string) => void;

/** A value of any layout, in which every number is zero. */
const anything: any = new Proxy({}, { get: (_, key) => (key === Symbol.toPrimitive ? () => 0 : anything) });

function visitScalars(layout: Layout, value: any, path: string, visit: Visit): void {
  switch (layout.kind) {
    case 'scalar':
      return visit(numberOf(value), layout.scalar, path);
    case 'vector':
      for (let i = 0; i < layout.length; i++) visit(Number(value[i]), layout.scalar, `${path}[${i}]`);
      return;
    case 'matrix':
      for (let c = 0; c < layout.columns; c++) {
        for (let r = 0; r < layout.rows; r++) {
          const entry = typeof value[0] === 'number' ? value[c * layout.rows + r] : value[c][r];
          visit(entry, layout.scalar, `${path}[${c}][${r}]`);
        }
      }
      return;
    case 'array':
      for (let i = 0; i < layout.length; i++) visitScalars(layout.element, value[i], `${path}[${i}]`, visit);
      return;
    case 'struct':
      (value === anything ? layout.fields.map(() => anything) : fieldValues(layout, value)).forEach((part, k) => {
        const field = layout.fields[k];
        visitScalars(field.layout, part === UNUSED ? anything : part, `${path}.${field.name}`, visit);
      });
  }
}

/** Elements may come one by one, or as all their numbers in a row. */
function numbersOf(layout: Layout, elements: ArrayLike<unknown>): ArrayLike<number> {
  if (ArrayBuffer.isView(elements)) return elements as ArrayLike<number>;
  if (typeof elements[0] !== 'object' && !('cases' in layout)) return Array.from(elements, numberOf);
  const numbers: number[] = [];
  for (const element of Array.from(elements)) visitScalars(layout, element, '', (value) => numbers.push(value));
  return numbers;
}

/** The kind and path of each scalar in one element. */
function slotsOf(layout: Layout): { scalar: StoredKind; path: string }[] {
  const slots: { scalar: StoredKind; path: string }[] = [];
  visitScalars(layout, anything, '', (_, scalar, path) => slots.push({ scalar, path }));
  return slots;
}

function layoutOf(arg: CaseArgument): Layout {
  if ('buffer' in arg) return arg.buffer.layout;
  if ('value' in arg) throw new Error('A case expects contents of an argument that is a plain value');
  return { kind: 'scalar', scalar: arg.image.endsWith('float') ? 'f32' : 'i32', size: 4, align: 4 };
}

/** The first few places where a buffer's or image's contents are not the right ones. */
export function compareValues(
  arg: CaseArgument,
  actual: ArrayLike<unknown>,
  expected: ArrayLike<unknown>,
  tolerance: number,
): string[] {
  const layout = layoutOf(arg);
  const [got, right, slots] = [numbersOf(layout, actual), numbersOf(layout, expected), slotsOf(layout)];
  if (got.length !== right.length) return [` has ${got.length} numbers, not ${right.length}`];

  const steps = 'image' in arg && arg.image.includes('norm') ? tolerance : 0;
  const differences: string[] = [];
  for (let i = 0; i < right.length && differences.length < MAX_DIFFERENCES; i++) {
    const { scalar, path } = slots[i % slots.length];
    const isFloat = scalar === 'f32' || scalar === 'f16';
    const wanted = isFloat ? Math.fround(right[i]) : right[i];
    const allowed = isFloat || scalar === 'f64' ? tolerance * Math.max(1, Math.abs(wanted)) : steps;
    // A double's zero must have its sign too.
    const isBitwise = scalar === 'f64' && tolerance === 0;
    const same = (got[i] === wanted && !isBitwise) || Object.is(got[i], wanted);
    if (same || (!isBitwise && Number.isFinite(wanted) && Math.abs(got[i] - wanted) <= allowed)) continue;
    differences.push(`[${Math.floor(i / slots.length)}]${path} is ${got[i]}, not ${right[i]}`);
  }
  return differences;
}
