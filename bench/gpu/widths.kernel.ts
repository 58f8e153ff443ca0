import { globalId, kernel, type f32, type f64, type i32, type u32, type u64 } from 'typekernel';

/** Each step needs the last one's result, so a run times the arithmetic and not the memory. */
function repeating<T>(step: (x: T, y: T) => unknown) {
  return kernel((input: readonly T[], output: T[], steps: i32) => {
    const y: T = input[globalId.x];
    let x: T = y;
    for (let k = 0; k < steps; k++) x = step(x, y) as T;
    output[globalId.x] = x;
  });
}

/** For a `y` just below 1. */
export const FLOAT_STEPS: Record<string, (x: number, y: number) => number> = {
  'x + y': (x, y) => x + y,
  'x * y': (x, y) => x * y,
  'y / x': (x, y) => y / x,
  'Math.sqrt': (x) => Math.sqrt(x),
  'Math.exp': (x) => Math.exp(-x),
  'Math.log': (x) => Math.log(x + 2),
  'Math.cos': (x) => Math.cos(x),
  'y ** x': (x, y) => y ** x,
};

export const WORD_STEPS: ((x: u32, y: u32) => number)[] = [
  (x, y) => ((x ^ (x >>> 7)) + y) >>> 0,
  (x, y) => (Math.imul(x, x) + y) >>> 0,
  (x, y) => (Math.floor(y / (((x >>> 16) | 1) >>> 0)) ^ y) >>> 0,
];

export const BIGINT_STEPS: Record<string, (x: u64, y: u64) => bigint> = {
  'Shift, xor and add': (x, y) => BigInt.asUintN(64, (x ^ (x >> 7n)) + y),
  'Multiply and add': (x, y) => BigInt.asUintN(64, x * x + y),
  'Divide by half as many bits': (x, y) => (y / ((x >> 32n) | 1n)) ^ y,
};

export const ofSingles = Object.values(FLOAT_STEPS).map((step) => repeating<f32>(step));
export const ofDoubles = Object.values(FLOAT_STEPS).map((step) => repeating<f64>(step));
export const ofWords = WORD_STEPS.map((step) => repeating<u32>(step));
export const ofBigints = Object.values(BIGINT_STEPS).map((step) => repeating<u64>(step));

function scaleAndAdd<T extends number>() {
  return kernel((x: readonly T[], y: readonly T[], output: T[], a: T) => {
    output[globalId.x] = (a * x[globalId.x] + y[globalId.x]) as T;
  });
}
export const [saxpy, daxpy] = [scaleAndAdd<f32>(), scaleAndAdd<f64>()];
