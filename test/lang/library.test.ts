// The library as plain JavaScript, against known values. The conformance suite then holds every target to it.
import { build } from 'esbuild';
import * as tk from 'typekernel';
import {
  mat2x2f,
  mat2x3f,
  mat3x2f,
  mat3x3f,
  vec2f,
  vec2i,
  vec2u,
  vec3b,
  vec3f,
  vec3i,
  vec4f,
  vec4i,
  vec4u,
} from 'typekernel';
import { describe, expect, test } from 'vitest';
import { BUILTINS } from '../../compiler/builtins/index.js';
import { fromHalfBits, toHalfBits } from '../../runtime/lang/half.js';

const numbers = (value: any): unknown => (typeof value === 'object' ? Array.from(value, numbers) : value);

test.each<[() => unknown, unknown]>([
  [
    () => [tk.i32(3e9), tk.i32(-1.9), tk.u32(-1), tk.u32(NaN), tk.u32(true), tk.f16(0.1)],
    [2147483647, -1, 0, 0, 1, 0.0999755859375],
  ],
  [
    () => [vec3f(), vec3f(2), vec4f(1, vec2f(2, 3), 4).wzyx, vec4f(1, 2, 3, 4).bgr],
    [
      [0, 0, 0],
      [2, 2, 2],
      [4, 3, 2, 1],
      [3, 2, 1],
    ],
  ],
  [
    () => [vec2u(-1, 2.9), vec2u(vec2f(-1, 5e9)), vec2i(vec2u(2 ** 31, 1))],
    [
      [2 ** 32 - 1, 2],
      [0, 2 ** 32 - 1],
      [-(2 ** 31), 1],
    ],
  ],
  [
    () => [vec3i(-7, 7, 7).div(vec3i(2, -2, 0)), vec3i(-7, 7, 7).mod(vec3i(2, -2, 0))],
    [
      [-3, -3, 0],
      [-1, 1, 0],
    ],
  ],
  [
    () => [vec2u(2 ** 32 - 1, 3).mul(2 ** 32 - 1), vec2i(-8, 8).shr(1), vec2u(-8, 8).shr(1)],
    [
      [1, 2 ** 32 - 3],
      [-4, 4],
      [2 ** 31 - 4, 4],
    ],
  ],
  [
    () => [
      vec3f(1, 2, 3).with({ y: 0 }),
      vec3f(1, 2, 3)
        .ge(2)
        .not()
        .or(vec3b(false, false, true)),
    ],
    [
      [1, 0, 3],
      [true, false, true],
    ],
  ],
  [
    () => [mat2x3f(1, 2, 3, 4, 5, 6).mul(vec2f(1, 10)), vec3f(1, 10, 100).mul(mat2x3f(1, 2, 3, 4, 5, 6))],
    [
      [41, 52, 63],
      [321, 654],
    ],
  ],
  [
    () =>
      mat3x2f(1, 2, 3, 4, 5, 6)
        .mul(mat2x3f(1, 0, 0, 0, 1, 1))
        .sub(mat2x2f(1, 1, 1, 1)),
    [
      [0, 1],
      [7, 9],
    ],
  ],
  [
    () => [tk.transpose(mat2x3f(1, 2, 3, 4, 5, 6)), tk.determinant(mat3x3f(2, 0, 1, 1, 3, 2, 1, 1, 4))],
    [
      [
        [1, 4],
        [2, 5],
        [3, 6],
      ],
      18,
    ],
  ],
  [
    () => [
      tk.cross(vec3f(1, 2, 3), vec3f(4, 5, 6)),
      tk.dot(vec2i(2, 3), vec2i(4, -5)),
      tk.distance(vec2u(0, 0), vec2u(3, 4)),
    ],
    [[-3, 6, -3], -7, 5],
  ],
  [
    () => [tk.reflect(vec2f(1, -1), vec2f(0, 1)), tk.refract(vec2f(1, 0), vec2f(0, 1), 2)],
    [
      [1, 1],
      [0, 0],
    ],
  ],
  [
    () => [tk.round(vec4f(0.5, 1.5, 2.5, -1.5)), tk.smoothstep(4, 0, 1), tk.clamp(0, 2, 1), tk.step(1, 1)],
    [[0, 2, 2, -2], 0.84375, 1, 1],
  ],
  [() => [Object.values(tk.modf(-2.75)), Object.values(tk.frexp(48)), tk.ldexp(0.75, 6)], [[-0.75, -2], [0.75, 6], 48]],
  [
    () => [tk.countOneBits(-1), tk.countTrailingZeros(40), tk.reverseBits(1), tk.firstLeadingBit(vec4i(0, -1, -8, 8))],
    [32, 3, 2 ** 31, [-1, -1, 2, 3]],
  ],
  [
    () => [tk.extractBits(vec2i(0xf0, 0x70), 4, 4), tk.extractBits(0xf0, 4, 40), tk.insertBits(0xffff, 0, 4, 8)],
    [[-1, 7], 15, 0xf00f],
  ],
  [
    () => [tk.bitcastToU32(-2), tk.bitcastToF32(0x3f800000), tk.pack2x16float(vec2f(1, -2))],
    [0xc0000000, 1, 0xc0003c00],
  ],
  [
    () => [
      tk.pack4x8unorm(vec4f(0, 0.5, 1, 9)),
      tk.pack4x8snorm(vec4f(-1, -0.5, 0.5, 1)),
      tk.unpack2x16snorm(0x7fff8000),
    ],
    [0xffff8000, 0x7f40c181, [-1, 1]],
  ],
  [
    () => [tk.pack4xU8Clamp(vec4u(1, 2, 3, 999)), tk.unpack4xI8(0x80ff017f), tk.dot4I8Packed(0xff02, 0x0304)],
    [0xff030201, [127, 1, -1, -128], 5],
  ],
])('%s', (compute, right) => {
  expect(numbers(compute())).toEqual(right);
});

test('every half survives a round trip, and ties go to the even one', () => {
  for (let bits = 0; bits <= 0x7c00; bits++) {
    if (toHalfBits(fromHalfBits(bits)) !== bits) expect.fail(`${bits} changed`);
    if (bits < 0x7bff && toHalfBits((fromHalfBits(bits) + fromHalfBits(bits + 1)) / 2) !== bits + (bits & 1))
      expect.fail(`after ${bits}`);
  }
  expect([65519, 65520, -0, NaN].map(toHalfBits)).toEqual([0x7bff, 0x7c00, 0x8000, 0x7e00]);
});

test('data types have the layouts of WGSL', () => {
  const layouts = [tk.f16, vec3f, tk.vec3h, mat3x3f, mat3x2f].map(({ size, align, stride }) => [size, align, stride]);
  expect(layouts).toEqual([
    [2, 2, 2],
    [12, 16, 16],
    [6, 8, 8],
    [48, 16, 48],
    [24, 8, 24],
  ]);
});

test('a constructor refuses the wrong number of components', () => {
  expect(() => (vec3f as any)(1, 2)).toThrow('A vector of 3 components cannot be made from 2');
  expect(() => (mat2x2f as any)(1, 2, 3)).toThrow('A matrix of 4 numbers cannot be made from 3');
});

test('copy shares nothing that can change', () => {
  const original = { inner: { list: [1, 2] }, pos: vec2f(1, 2) };
  const copied = tk.copy(original);
  copied.inner.list[0] = 9;
  expect([original.inner.list, copied.pos.yx]).toEqual([[1, 2], { x: 2, y: 1 }]);
});

test('kernel and struct say how to set up the build', () => {
  const error = expect.objectContaining({ code: 'not-compiled', message: expect.stringContaining('typekernel/vite') });
  expect(() => tk.kernel(() => {})).toThrow(error);
  expect(() => tk.struct()).toThrow(error);
});

test('every builtin that users can call has a JavaScript body', () => {
  const internal =
    /^(Math\.|Number\.|carryOf|unwrap|quotientTo|frexp[FE]|opaque|ifSmall|floatAsIndex|\w+Of(Short|Small|Whole|Quotient|Positive|FewTurns|Reduced)|remainderByPowerOfTwo|reducedAngle|loadHalves|bigint|numberOfBigint|doubleOfWords|wordOfDouble|saturateTo|wrapTo|\w+UpTo|(int|floor|ceil|float)(Divide|Remainder))/;
  expect([...BUILTINS.keys()].filter((name) => !internal.test(name) && !(name in tk))).toEqual([]);
});

test('a bundle holds only what it imports', async () => {
  const contents = "import { f32 } from './runtime/lang/index.ts'; console.log(f32)";
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: '.' },
    bundle: true,
    minify: true,
    write: false,
  });
  expect(outputFiles[0].text.length).toBeLessThan(500);
});

describe('random numbers', () => {
  test('never change, since users rely on their seeds', () => {
    const random = tk.createRandom(42, 7);
    expect([tk.hashU32(0), tk.randomU32(random), tk.randomFloat(random) * 2 ** 24, tk.randomInt(random, 100)])
      .toMatchInlineSnapshot(`
      [
        566699590,
        3562710620,
        7898342,
        37,
      ]
    `);
  });

  const first = (seed: number, stream: number) => tk.randomInt(tk.createRandom(seed, stream), 16);
  const along = tk.createRandom(1);
  test.each<[string, (n: number) => number]>([
    ['along a stream', () => tk.randomInt(along, 16) * 16 + Math.floor(tk.randomFloat(along) * 16)],
    ['across streams', (n) => first(0, 2 * n) * 16 + first(0, 2 * n + 1)],
    ['across seeds', (n) => first(2 * n, 0) * 16 + first(2 * n + 1, 0)],
    ['where seed and stream are swapped', (n) => first(n, 3) * 16 + first(3, n)],
    ['where seed and stream are equal', (n) => first(2 * n, 2 * n) * 16 + first(2 * n + 1, 2 * n + 1)],
  ])('pairs are evenly spread %s', (_, pair) => {
    const counts = new Array(256).fill(0);
    for (let n = 0; n < 25_600; n++) counts[pair(n)]++;
    // Chi-square with 255 degrees of freedom passes 340 once in 3,000 tries.
    expect(counts.reduce((sum, count) => sum + (count - 100) ** 2 / 100, 0)).toBeLessThan(340);
  });
});

describe('noise', () => {
  const random = tk.createRandom(3);
  const points = Array.from({ length: 200 }, () =>
    vec3f(tk.randomFloat(random), tk.randomFloat(random), tk.randomFloat(random)).mul(40).sub(20),
  );
  const axes = [vec3f(1e-5, 0, 0), vec3f(0, 1e-5, 0), vec3f(0, 0, 1e-5)];

  test.each([tk.perlinNoise3D, (p: vec3f) => tk.perlinNoise2D(p.xy)])(
    'varies within ±1, and is continuous across cells',
    (noise) => {
      const sizes = points.map((p) => Math.abs(noise(p)));
      expect(Math.max(...sizes)).toBeLessThan(1);
      expect(Math.max(...sizes)).toBeGreaterThan(0.25);
      for (const p of points.slice(0, 20)) {
        const onFace = p.with({ x: Math.round(p.x) });
        expect(noise(onFace.sub(axes[0]))).toBeCloseTo(noise(onFace.add(axes[0])), 3);
      }
    },
  );

  test('curl noise moves, and has no divergence', () => {
    for (const p of points.slice(0, 40)) {
      const slopes = axes.map((step, k) => (tk.curlNoise(p.add(step))[k] - tk.curlNoise(p.sub(step))[k]) / 2e-5);
      expect(slopes[0] + slopes[1] + slopes[2]).toBeCloseTo(0, 5);
      expect(Math.hypot(...slopes)).toBeGreaterThan(0.01);
    }
  });
});
