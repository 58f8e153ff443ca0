import { expect, test } from 'vitest';
import { parseThreads } from '../../samples/gallery/playground/threads.js';
import { formatList } from '../../samples/gallery/playground/values.js';
import { hashOf, workInHash, workOf } from '../../samples/gallery/playground/work.js';

test.each([
  ['1,024', [1024, 1, 1]],
  ['1 024', [1024, 1, 1]],
  ['1,048,576', [2 ** 20, 1, 1]],
  ['1,024 x 2', [1024, 2, 1]],
  ['16_384', [16384, 1, 1]],
  ['1e3', [1000, 1, 1]],
  ['8,8', [8, 8, 1]],
  ['256, 256', [256, 256, 1]],
  ['256 256', [256, 256, 1]],
  [' 2 × 3X4 ', [2, 3, 4]],
])('threads "%s" are %j', (text, sides) => expect(parseThreads(text)).toEqual(sides));

test.each([
  ['16,384', 'may mean 16384 or 16 × 384'],
  ['1.000', 'whole numbers'],
  ['1, 024', 'whole numbers'],
  ['', 'whole numbers'],
  ['1,1,1,1', 'one to three'],
  ['1e9', 'at most 1048576'],
])('threads "%s" are refused', (text, message) => expect(() => parseThreads(text)).toThrow(message));

test('numbers are shown with the digits that they have', () => {
  const singles = Float32Array.of(1234567.5, 1234567.25, 0.1, 1 + 2 ** -23, 2 ** 32, 1e30, -0, NaN, -Infinity);
  expect(formatList(singles, 9)).toBe('1234567.5, 1234567.25, 0.1, 1.0000001, 4294967296, 1e+30, -0, NaN, -Infinity');
  expect(formatList([Math.fround(0.1)], 1, { kind: 'scalar', scalar: 'f64', size: 8, align: 8 })).toBe(
    '0.10000000149011612',
  );
});

test('a link carries all of the work, and older or damaged links open', () => {
  const work = workOf({
    source: 'a&b=#%',
    kernel: 'k',
    threads: '2, 2',
    backend: 'cpu',
    arguments: { 'x: f32[]': '[1]' },
  });
  expect(workInHash(hashOf(work))).toEqual(work);
  expect(workInHash('#threads=4&source=a%0D%0Ab&backend=none')).toEqual({
    source: 'a\nb',
    kernel: '',
    threads: '4',
    backend: 'checked-cpu',
    arguments: {},
  });
});
