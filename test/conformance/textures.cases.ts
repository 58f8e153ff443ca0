import { f32, vec3f, vec4f } from 'typekernel';
import type { Case } from './case.js';
import { sampled, type Picture } from './sampled.js';
import * as k from './textures.kernel.js';

const upTo = (length: number, item = (index: number) => index) => Array.from({ length }, (_, index) => item(index));
const zeros = (length: number) => upTo(length, () => 0);
const toLinear = (byte: number) => (byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
const clamp = (x: number, most: number) => Math.min(Math.max(x, 0), most);

/** A level for each size, of unrelated numbers. */
const pyramid = (...sizes: number[][]): Picture[] =>
  sizes.map((size, level) => ({
    image: 'r32float',
    size,
    data: upTo(
      size.reduce((a, b) => a * b),
      (index) => ((index * 37 + level * 11) % 23) + 1,
    ),
  }));
const asArgument = ([first, ...rest]: Picture[]) => ({ ...first, mipmaps: rest.map(({ data }) => data) });

const FLAT = pyramid([5, 4], [2, 2], [1, 1]);
const SOLID = pyramid([4, 3, 2], [2, 1, 1]);
const LAYERS = pyramid([4, 4, 3], [2, 2, 3], [1, 1, 3]);
const PROBES = [
  [0.3, 0.6, 0, 0],
  [0.3, 0.2, 1, 0.25],
  [0.3, 0.3, 2, 1.75],
  [0.1, 0.1, 1, 2],
  [0.6, 0.1, 0, 1],
  [0.9, 0.4, 5, 7],
  [0.1, 0.1, -1, -1],
];

function between(levels: Picture[], level: number, sample: (picture: Picture) => number): number {
  const within = clamp(level, levels.length - 1);
  const [finer, coarser] = [Math.floor(within), Math.ceil(within)].map((index) => sample(levels[index]));
  return finer + (coarser - finer) * (within % 1);
}

function loaded(picture: Picture | undefined, at: number[]): number {
  if (!picture || at.some((index, axis) => index < 0 || index >= picture.size[axis])) return 0;
  return picture.data[at.reduceRight((outer, index, axis) => outer * picture.size[axis] + index)];
}

function layerOf({ size: [width, height, count], data }: Picture, layer: number): Picture {
  const start = clamp(layer, count - 1) * width * height;
  return { image: 'r32float', size: [width, height], data: Array.from(data).slice(start, start + width * height) };
}

const probed = PROBES.flatMap(([u, v, z, w]) => {
  const [at, level] = [[Math.trunc(4 * u), Math.trunc(4 * v)], Math.floor(w)];
  const nearest = sampled(FLAT[clamp(Math.round(w), 2)], [u, v], { filter: 'nearest' })[0];
  const inLayer = (picture: Picture) => sampled(layerOf(picture, z), [u, v])[0];
  const inSolid = between(SOLID, w, (picture) => sampled(picture, [u, v, v], { address: 'repeat' })[0]);
  return [
    [between(FLAT, w, (picture) => sampled(picture, [u, v])[0]), nearest, loaded(FLAT[level], at), 3],
    [inSolid, 0, loaded(SOLID[level], [...at, z]), 2],
    [between(LAYERS, w, inLayer), inLayer(LAYERS[0]), loaded(LAYERS[level], [...at, z]), loaded(LAYERS[0], [...at, z])],
  ];
});

// On a cube of 2 × 2 faces, each texel touches one corner, which it is named for here.
const FACES = [
  (s: number, t: number) => [1, -t, -s],
  (s: number, t: number) => [-1, -t, s],
  (s: number, t: number) => [s, 1, t],
  (s: number, t: number) => [s, -1, -t],
  (s: number, t: number) => [s, -t, 1],
  (s: number, t: number) => [-s, -t, -1],
];
const shade = (face: number, [x, y, z]: number[]) => 100 * (face + 1) + x + 3 * y + 9 * z;
const SKY = FACES.flatMap((corner, face) =>
  upTo(4, (texel) => shade(face, corner(texel & 1 ? 1 : -1, texel & 2 ? 1 : -1))),
);
const mean = (...values: number[]) => values.reduce((a, b) => a + b) / values.length;
const coarse = (face: number) => 10 * face;

/** A direction, and what is there: the nearest texel, and the linear samples of both levels. */
const SIGHTS: [number[], number, number, number][] = [
  // The middle of each face, and each of the eight corners.
  ...FACES.map((corner, face): (typeof SIGHTS)[0] => {
    return [
      corner(0, 0).map((x) => 7 * x),
      SKY[4 * face + 3],
      mean(...SKY.slice(4 * face, 4 * face + 4)),
      coarse(face),
    ];
  }),
  ...upTo(8).map((bits): (typeof SIGHTS)[0] => {
    const corner = [0, 1, 2].map((axis) => ((bits >> axis) & 1 ? -1 : 1));
    const faces = corner.map((side, axis) => 2 * axis + Number(side < 0));
    return [
      corner,
      shade(faces[2], corner),
      mean(...faces.map((face) => shade(face, corner))),
      mean(...faces.map(coarse)),
    ];
  }),
  // Halfway between two texels, across the edge of +x and −y. On the next level it leans to +z.
  [
    [1, -1, 0.5],
    shade(3, [1, -1, 1]),
    mean(shade(0, [1, -1, 1]), shade(3, [1, -1, 1])),
    0.375 * (coarse(3) + coarse(0)) + 0.125 * (coarse(4) + mean(...[0, 3, 4].map(coarse))),
  ],
];

const SUMS = upTo(70 * 3 * 4, (index) => index % 97);
const LIGHT = [0.5, 1, 2, 4];
const added = SUMS.map((sum, index) => sum + LIGHT[index % 4]);
const VOXELS = upTo(3 * 2 * 2 * 4, (index) => 5 * index);

export default [
  {
    kernel: k.accumulate,
    launch: { threads: [72, 4] },
    args: [
      { image: 'rgba32float', size: [70, 3], data: SUMS },
      { image: 'rgba16float', size: [70, 3], data: SUMS },
      { value: LIGHT },
    ],
    expect: { 0: added, 1: added.map((sum, index) => 2 * (sum + SUMS[index])) },
  },
  {
    kernel: k.countUp,
    launch: { threads: [4, 2, 3] },
    args: [
      { image: 'rgba16sint', size: [3, 2, 2], data: VOXELS.map((value) => -value) },
      { image: 'rgba8unorm', size: [3, 2, 2], layers: 'array', data: VOXELS },
    ],
    expect: {
      0: VOXELS.map((value, index) => [3, 2, 2, 2][index % 4] - value),
      1: VOXELS.map((_, index) => VOXELS[index ^ 3]),
    },
  },
  {
    kernel: k.rotateInPlace,
    launch: { workgroups: 1 },
    args: [{ image: 'rgba8uint', size: [4, 1], data: upTo(16) }],
    expect: { 0: upTo(16, (index) => (index + 12) % 16) },
  },
  ...(
    [
      ['r8unorm', [255], [51], [1, 0, 0, 1], [0.2, 0, 0, 1]],
      ['rg16float', [1, 0.2], [3, -4], [1, 0.2, 0, 1], [3, -4, 0, 1]],
      ['bgra8unorm', [0, 51, 255, 153], [51, 102, 204, 255], [1, 0.2, 0, 0.6], [0.8, 0.4, 0.2, 1]],
    ] as const
  ).map(([format, stored, other, ...loads]): Case => ({
    name: format,
    kernel: k.stamps[format],
    launch: { threads: 2 },
    args: [
      { image: format, size: [3, 2], data: upTo(6).flatMap(() => other) },
      { buffer: vec4f, length: 2 },
    ],
    expect: { 0: upTo(6).flatMap((texel) => [...(texel % 3 ? other : stored)]), 1: loads },
    tolerance: 1e-3,
  })),
  {
    kernel: k.storeOnly,
    launch: { threads: 1 },
    args: [
      { image: 'rg8unorm', size: [3, 1], data: upTo(6) },
      { image: 'r16float', size: [3, 1], data: upTo(3) },
      { image: 'rg32float', size: [1, 1, 3], data: upTo(6, (index) => index / 8) },
      { value: [-0.75, 1.5, 9, 9] },
    ],
    expect: { 0: [0, 1, 0, 255, 4, 5], 1: [0, -0.75, 2], 2: [0, 0.125, -0.75, 1.5, 0.5, 0.625] },
  },
  {
    kernel: k.encode,
    launch: { threads: 256 },
    args: [
      { image: 'rgba8unorm-srgb', size: [256, 1], data: upTo(256).flatMap((byte) => [255 - byte, 0, byte, byte]) },
      { image: 'rgba8unorm-srgb', size: [256, 3] },
    ],
    expect: {
      1: [
        ...upTo(256).flatMap((byte) => [255 - byte, 0, byte, byte]),
        ...upTo(256).flatMap(() => [146, 0, 255, 51]),
        ...zeros(1024),
      ],
    },
  },
  ...(
    [
      ['rg32float', [1, 2, 3, 4], [3, 4, 0, 1], [2, 3, 0, 1]],
      ['r8unorm', [0, 102], [0.4, 0, 0, 1], [0.2, 0, 0, 1]],
      [
        'rgba8unorm-srgb',
        [0, 0, 0, 0, 128, 8, 255, 102],
        [toLinear(128), toLinear(8), 1, 0.4],
        [toLinear(128) / 2, toLinear(8) / 2, 0.5, 0.2],
      ],
    ] as const
  ).map(([format, data, ...loads]): Case => ({
    name: `of ${format}`,
    kernel: k.loadAny,
    launch: { threads: 1 },
    args: [
      { image: 'rg8unorm', size: [2, 1], data: [0, 0, 51, 255] },
      { image: format, size: [2, 1], data },
      { buffer: vec4f, length: 3 },
    ],
    expect: { 2: [[0.2, 1, 0, 1], ...loads] },
    tolerance: 1e-3,
  })),
  {
    kernel: k.throughLevels,
    launch: { threads: PROBES.length },
    args: [
      asArgument(FLAT),
      asArgument(SOLID),
      { ...asArgument(LAYERS), layers: 'array' },
      { buffer: vec4f, data: PROBES },
      { buffer: vec4f, length: 3 * PROBES.length },
    ],
    expect: { 4: probed },
    tolerance: 1e-5,
  },
  {
    kernel: k.aroundCube,
    launch: { threads: SIGHTS.length },
    args: [
      { image: 'r32float', size: [2, 2, 6], layers: 'cube', data: SKY, mipmaps: [upTo(6, coarse)] },
      { buffer: vec3f, data: SIGHTS.map(([direction]) => direction) },
      { buffer: f32, length: 3 * SIGHTS.length },
    ],
    expect: { 2: SIGHTS.flatMap(([, nearest, fine, next]) => [nearest, fine, mean(fine, next)]) },
    tolerance: 1e-5,
  },
] satisfies Case[];
