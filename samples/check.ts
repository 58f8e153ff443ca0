/** Throws unless each number is within `tolerance * max(1, |right value|)` of the right one. */
export function check(what: string, actual: ArrayLike<number>, right: ArrayLike<number>, tolerance = 0): void {
  if (actual.length !== right.length) throw new Error(`${what}: ${actual.length} values, not ${right.length}`);
  for (let i = 0; i < right.length; i++) {
    if (Math.abs(actual[i] - right[i]) <= tolerance * Math.max(1, Math.abs(right[i]))) continue;
    throw new Error(`${what}: value ${i} is ${actual[i]}, not ${right[i]}`);
  }
}
