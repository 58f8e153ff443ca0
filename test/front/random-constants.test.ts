// Random build-time code, against the same source run by Node.
import { expect, test } from 'vitest';
import { loadKernels } from '../support/compile.js';

const COUNT = Number(process.env.CONSTANTS ?? 40);

function program(seed: number): string {
  let state = seed;
  const below = (count: number) => (
    (state = (Math.imul(state, 1664525) + 1013904223) >>> 0),
    Math.floor((state / 2 ** 32) * count)
  );
  const pick = <T>(...choices: T[]): T => choices[below(choices.length)];
  const list = () => pick('plain', 'alias', 'words', 'floats', 'view', 'bytes', 'box.list');
  const place = (depth: number) =>
    pick(
      () => pick('a', 'b', 'c', 'box.x', 'box.n'),
      () => `${list()}[${number(depth)} & 1]`,
    )();
  const number = (depth: number): string => {
    const inner = () => number(depth - 1);
    if (depth <= 0)
      return pick(
        '0',
        '1',
        '0.0',
        '0.1',
        '3',
        '16777216',
        '0x9e3779b9',
        'a',
        'b',
        'c',
        'box.x',
        'words[1]',
        'floats[0]',
      );
    return pick(
      () => `(${inner()} ${pick('+', '-', '*', '/', '%', '^', '>>', '>>>', '<<', '&&', '||')} ${inner()})`,
      () => `(${inner()} ${pick('<', '===', '>=')} ${inner()} ? ${inner()} : ${inner()})`,
      () => `(${place(depth - 1)} ${pick('=', '+=', '*=', '||=')} ${inner()})`,
      () => `(${place(depth - 1)}${pick('++', '--')})`,
      () => `(${pick('-', '~', '+')}(${inner()} as ${pick('u32', 'i32', 'f32', 'f16')}))`,
      () =>
        `${pick('f32', 'u32', 'i32', 'f16', 'same', 'Math.abs', 'Math.round', 'Math.fround', 'Math.sign', 'fract')}(${inner()})`,
      () => `Math.${pick('max', 'imul', 'pow')}(${inner()}, ${inner()})`,
      () => `vec2f(${inner()}, 0.1).mul(${inner()}).x`,
      () => `${list()}.reduce((sum, x, k, all) => (all[(k + 1) % 2] = ${inner()}, sum + x))`,
      () =>
        `${list()}.${pick(`fill(${inner()}, ${inner()})`, `map((x) => x + ${inner()})`, 'reverse()', 'slice()', 'sort()')}[1]`,
    )();
  };
  return `(() => {
    let a: u32 = 5, b: f32 = 0.7, c = -2;
    const plain = [3, 0.5, 8], alias: f32[] = plain, words = new Uint32Array([3, 5, 7]), floats = new Float32Array([0.1, 2, 9]);
    const view = words.subarray(1), bytes = new Int8Array(3), box: { x: f32; n: i32; list: number[] } = { x: 1, n: 2, list: alias };
    const same = (x: i32): u32 => x;
    return [${Array.from({ length: 6 }, () => number(3))}, a, b, c, box.x, box.n, ...plain, ...words, ...floats, ...bytes];
  })()`;
}

test('random constants have the values that the host computes', async () => {
  for (let first = 0; first < COUNT; first += 20) {
    const programs = Array.from({ length: 20 }, (_, index) => program(first + index));
    const file = await loadKernels(
      `import { f16, f32, fract, i32, kernel, u32, vec2f } from 'typekernel';
      export const RESULTS = [${programs}];
      export const built = (() => ({ doubles: RESULTS, k: kernel(() => {}) }))();`,
      { targets: [] },
    );
    programs.forEach((source, index) => expect(file.built.doubles[index], source).toEqual(file.RESULTS[index]));
  }
});
