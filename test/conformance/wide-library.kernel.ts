// Every function of the 64-bit library, with two pairs of words in and one out.
import { bitcastToF32, bitcastToU32, globalId, kernel, vec2u, vec4u } from 'typekernel';
import * as w from '../../runtime/lang/wide/index.js';

type Operation = (a: vec2u, b: vec2u) => vec2u;

const flag = (holds: boolean) => vec2u(holds ? 1 : 0, 0);
const word = (bits: number) => vec2u(bits, 0);
const single = (a: vec2u) => bitcastToF32(a.y);
/** A GPU may flush a subnormal f32, and change a NaN. */
const isPlain = (bits: number) => (((bits >>> 23) + 1) & 0xfe) !== 0;
const plain = (bits: number) => word(isPlain(bits) ? bits : (bits & 0x7f800000) >>> 0);

export const ARITHMETIC: Record<string, Operation> = {
  add: w.addF64,
  subtract: w.subtractF64,
  multiply: w.multiplyF64,
  divide: w.divideF64,
  remainder: w.remainderF64,
  sqrt: (a) => w.sqrtF64(a),
  min: w.minF64,
  max: w.maxF64,
  negate: (a) => w.negateF64(a),
  abs: (a) => w.absF64(a),
  sign: (a) => w.signF64(a),
  floor: (a) => w.floorF64(a),
  ceil: (a) => w.ceilF64(a),
  trunc: (a) => w.truncF64(a),
  round: (a) => w.roundF64(a),
  roundEven: (a) => w.roundEvenF64(a),
  fround: (a) => w.froundF64(a),
  fromF32: (a) => (isPlain(a.y) ? w.f64FromF32(single(a)) : word(0)),
};

export const OF_DOUBLES: Record<string, Operation> = {
  equal: (a, b) => flag(w.equalF64(a, b)),
  less: (a, b) => flag(w.lessF64(a, b)),
  lessEqual: (a, b) => flag(w.lessEqualF64(a, b)),
  isNaN: (a) => flag(w.isNaNF64(a)),
  isFinite: (a) => flag(w.isFiniteF64(a)),
  isInteger: (a) => flag(w.isIntegerF64(a)),
  isSafeInteger: (a) => flag(w.isSafeIntegerF64(a)),
  isTruthy: (a) => flag(w.isTruthyF64(a)),
  toF32: (a) => plain(bitcastToU32(w.f32FromF64(a))),
  toInt32: (a) => word(w.toInt32F64(a)),
  toI32: (a) => word(w.i32FromF64(a)),
  toIndex: (a) => word(w.indexFromF64(a)),
  toU32: (a) => word(w.u32FromF64(a)),
  toI64: (a) => w.i64FromF64(a),
  toU64: (a) => w.u64FromF64(a),
  wrap: (a) => w.wrap64FromF64(a),
};

export const OF_INTEGERS: Record<string, Operation> = {
  add: w.add64,
  subtract: w.subtract64,
  negate: (a) => w.negate64(a),
  multiply: w.multiply64,
  multiplyHighU: w.multiplyHighU64,
  multiplyHighI: w.multiplyHighI64,
  divideU: w.divideU64,
  divideI: w.divideI64,
  remainderU: w.remainderU64,
  remainderI: w.remainderI64,
  divideByWordU: (a, b) => w.divideByWordU64(a, word(b.y || b.x)),
  divideByWordI: (a, b) => w.divideByWordI64(a, w.i64FromI32(b.x | 0)),
  remainderByWordU: (a, b) => w.remainderByWordU64(a, word(b.y || b.x)),
  remainderByWordI: (a, b) => w.remainderByWordI64(a, w.i64FromI32(b.x | 0)),
  power: (a, b) => w.power64(a, word(b.x & 63)),
  bits: (a, b) => w.xor64(w.or64(a, b), w.not64(w.and64(a, b))),
  equal: (a, b) => flag(w.equal64(a, b)),
  lessU: (a, b) => flag(w.lessU64(a, b)),
  lessI: (a, b) => flag(w.lessI64(a, b)),
  shiftLeft: (a, b) => w.shiftI64(a, w.countFromI64(b)),
  shiftRightU: (a, b) => w.shiftU64(a, -w.countFromU64(b)),
  asUintN: (a, b) => w.asUintN64(b.x, a),
  asIntN: (a, b) => w.asIntN64(b.x, a),
  saturateU: (a) => vec2u(w.u32FromU64(a), w.i32FromU64(a)),
  saturateI: (a) => vec2u(w.u32FromI64(a), w.i32FromI64(a)),
  fromI32: (a) => w.i64FromI32(a.x | 0),
  doubleFromU32: (a) => w.f64FromU32(a.x),
  doubleFromI32: (a) => w.f64FromI32(a.x | 0),
  doubleFromU64: (a) => w.f64FromU64(a),
  doubleFromI64: (a) => w.f64FromI64(a),
  singles: (a) => vec2u(bitcastToU32(w.f32FromU64(a)), bitcastToU32(w.f32FromI64(a))),
};

/** JavaScript cannot tell one NaN from another. */
const oneNaN = (a: vec2u) => (((a.y & 0x7fffffff) + (a.x === 0 ? 0 : 1)) >>> 0 > 0x7ff00000 ? vec2u(0, 0x7ff80000) : a);

// The operands are joined into two long ones, and the halves of a long result are mixed into one.
const joined = (a: vec2u, b: vec2u) => vec4u(a, b);
const other = (a: vec2u, b: vec2u) => ((a.x & 1) === 0 ? vec4u(b, 0, 0) : vec4u(b, (a.x & 2) === 0 ? b : a));
const mixed = (a: vec4u) => w.add64(a.xy, w.multiply64(a.zw, word(3)));
const long = (operation: (a: vec4u, b: vec4u) => vec4u) => (a: vec2u, b: vec2u) =>
  mixed(operation(joined(b, a), other(a, b)));
const countIn = (a: vec4u) => (a.x << 23) >> 23;

export const OF_LONG_INTEGERS: Record<string, Operation> = {
  add: long(w.add128),
  subtract: long(w.subtract128),
  multiply: long(w.multiply128),
  divideU: long(w.divideU128),
  divideI: long(w.divideI128),
  remainderU: long(w.remainderU128),
  remainderI: long(w.remainderI128),
  power: long((a, b) => w.power128(a, word(b.x & 15))),
  shiftU: long((a, b) => w.shift128(a, countIn(b))),
  shiftI: long((a, b) => w.shiftI128(a, countIn(b))),
  less: long((a, b) => vec4u(flag(w.lessU128(a, b)), flag(w.lessI128(a, b)))),
  toDoubles: long((a) => vec4u(w.f64FromU128(a), w.f64FromI128(a))),
  fromDouble: (a) => mixed(w.wrap128FromF64(vec2u(a.x, (a.y & 0x87ffffff) | 0x40000000))),
};

/** Between them, these reach every series and each operation on the working numbers. */
export const FUNCTIONS: Record<string, Operation> = {
  pow: w.powF64,
  sin: (a) => w.sinF64(a),
  acos: (a) => w.acosF64(a),
};

function applying(operations: Operation[], finish = (a: vec2u) => a) {
  return kernel((a: readonly vec2u[], b: readonly vec2u[], results: vec2u[]) => {
    const i = globalId.x;
    operations.forEach((operation, k) => {
      results[i * operations.length + k] = finish(operation(a[i], b[i]));
    });
  });
}

export const arithmetic = applying(Object.values(ARITHMETIC), oneNaN);
export const ofDoubles = applying(Object.values(OF_DOUBLES));
export const ofIntegers = applying(Object.values(OF_INTEGERS));
export const ofLongIntegers = applying(Object.values(OF_LONG_INTEGERS));
export const functions = applying(Object.values(FUNCTIONS), oneNaN);
