/** The same words for the same seed. */
export function randomWords(count: number, seed: number): Uint32Array<ArrayBuffer> {
  const words = new Uint32Array(count);
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  for (let i = 0; i < count; i++) {
    state ^= state << 13;
    state ^= state >>> 17;
    words[i] = state ^= state << 5;
  }
  return words;
}

/** From 0 up to 1. */
export function randomFloats(count: number, seed: number): Float32Array<ArrayBuffer> {
  const words = randomWords(count, seed);
  const floats = new Float32Array(words.buffer);
  for (let i = 0; i < count; i++) floats[i] = (words[i] >>> 8) / 2 ** 24;
  return floats;
}

/** Throws unless every `step`th value is within `tolerance * max(1, |right value|)` of the right one. */
export function expectEach(actual: ArrayLike<number>, right: (index: number) => number, tolerance = 0, step = 1): void {
  if (actual.length === 0) throw new Error('there are no results');
  for (let i = 0; i < actual.length; i += step) {
    const wanted = right(i);
    if (!(Math.abs(actual[i] - wanted) <= tolerance * Math.max(1, Math.abs(wanted)))) {
      throw new Error(`value ${i} is ${actual[i]}, not ${wanted}`);
    }
  }
}

/** Throws unless the two hold the same bits. Far quicker than `expectEach`. */
export function expectSame(
  actual: ArrayLike<number> & ArrayBufferView,
  right: ArrayLike<number> & ArrayBufferView,
): void {
  const bytesOf = (data: ArrayBufferView): Buffer => Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  if (bytesOf(actual).equals(bytesOf(right))) return;
  expectEach(actual, (i) => right[i]);
  if (actual.length !== right.length) throw new Error(`there are ${actual.length} results, not ${right.length}`);
}
