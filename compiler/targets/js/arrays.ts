// The typed array behind each flat array of the IR, and how an element is kept in it.
import type { ExprOf, Place, Variable } from '../../ir/nodes.js';
import { isFloat, memberType, scalarOf, storedIn, type ComponentKind } from '../../ir/types.js';
import { indicesOf } from '../../ir/walk.js';
import { text } from './expressions.js';
import type { JsPrinter } from './printer.js';
import { lengthFormula } from '../../ir/formulas.js';

const TO_HALF_BITS = `(x) => { const size = Math.abs(x), exponent = Math.max(31 - Math.clz32(size * 16384), 0); return (x < 0 || 1 / x < 0 ? 32768 : 0) | (size < Infinity ? (exponent << 10) + size * 2 ** (24 - exponent) : size > 0 ? 31744 : 32256); }`;
const FROM_HALF_BITS = `(bits) => { const exponent = (bits >> 10) & 31, fraction = bits & 1023; return (bits & 32768 ? -1 : 1) * (exponent === 0 ? fraction * 2 ** -24 : exponent < 31 ? (fraction + 1024) * 2 ** (exponent - 25) : fraction ? NaN : Infinity); }`;

const VIEWS = {
  f32: Float32Array,
  f16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  f64: Float64Array,
  bool: Int32Array,
  u8: Uint8Array,
  i8: Int8Array,
  u16: Uint16Array,
  i16: Int16Array,
} as const;

/** A bigint has become words by now. */
type Element = ComponentKind | 'f64';
const elementOf = (array: Variable): Element => scalarOf(memberType(array.type)) as Element;

export function elementText(printer: JsPrinter, place: Place): string {
  const [index] = indicesOf(place);
  // An index is in range, so adding to one that is a variable cannot wrap.
  const isOffset =
    index.kind === 'binary' &&
    index.operator === '+' &&
    index.left.kind === 'load' &&
    index.right.kind === 'literal' &&
    scalarOf(index.type) === 'i32' &&
    Number(index.right.value) >= 0;
  const spelled = isOffset ? `${text(printer, index.left)} + ${text(printer, index.right)}` : text(printer, index);
  return `${arrayText(printer, place.root)}[${spelled}]`;
}

export function arrayText(printer: JsPrinter, array: Variable): string {
  const { name, view, space } = array;
  const scalar = storedIn(array.type) ?? elementOf(array);
  if (!view) {
    // Doubles save a conversion at every load. With a buffer of its own, even a small array stays at one address.
    const Kind = isFloat(elementOf(array)) ? Float64Array : VIEWS[scalar];
    const length = lengthFormula(array.type);
    // Before its constants have values, a kernel takes any formula for 1, which is no size in bytes.
    const size =
      typeof length === 'number'
        ? length * Kind.BYTES_PER_ELEMENT
        : `${Kind.BYTES_PER_ELEMENT} * evaluate$(${JSON.stringify(length).replaceAll('<', '\\u003c')})`;
    const made = `new ${Kind.name}(new ArrayBuffer(${size}))`;
    return printer.once(name, made, array);
  }
  const View = VIEWS[scalar];
  if (space === 'uniform')
    return View === Int32Array
      ? 'uniforms'
      : printer.perRun(`uniforms_${scalar}`, `new ${View.name}(uniforms.buffer, uniforms.byteOffset)`);
  const given = printer.resource(view.of);
  if (view.of.space === 'image') return printer.perRun(name, `new ${View.name}(${given}.memory)`);
  return printer.perRun(
    name,
    `new ${View.name}(${given}.memory, ${given}.offset, ${given}.size / ${View.BYTES_PER_ELEMENT})`,
  );
}

export function printTables(printer: JsPrinter): void {
  for (const { variable, value } of printer.kernel.constants) {
    const elements = (value as ExprOf<'construct'>).parts.map((part) => text(printer, part));
    printer.onLoad.line(`${arrayText(printer, variable)}.set([${elements.join(', ')}]);`);
  }
}

/** Gives code that needs no parentheses around it. */
export function decode(printer: JsPrinter, array: Variable, element: string): string {
  const scalar = elementOf(array);
  if (scalar === 'f16' && array.view) return `${printer.once('fromHalfBits', FROM_HALF_BITS)}(${element})`;
  return scalar === 'bool' ? `(${element} !== 0)` : element;
}

export function encode(printer: JsPrinter, array: Variable, value: string): string {
  const scalar = elementOf(array);
  if (scalar === 'f16' && array.view) return `${printer.once('toHalfBits', TO_HALF_BITS)}(${value})`;
  return scalar === 'bool' ? `(${value}) ? 1 : 0` : value;
}
