import { createRandom, f32, randomFloat, vec2f, vec3f, vec4f, type ImageFormat } from 'typekernel';
import type { Case } from './case.js';
import * as k from './fast-math.kernel.js';
import { mapCase } from './map-case.js';
import { sampled, type Picture } from './sampled.js';

const random = createRandom(23);
const between = (low: number, high: number) => f32(low + randomFloat(random) * (high - low));
const times = <T>(length: number, item: (index: number) => T) => Array.from({ length }, (_, index) => item(index));

/** Its channels differ by at most 1. */
function pictureOf(image: ImageFormat, size: number[]): Picture {
  const channel = () =>
    Math.floor(between(0, 128)) * (image.endsWith('float') ? 1 / 128 : image === 'rgba8unorm' ? 2 : -1);
  return { image, size, data: times(size.reduce((a, b) => a * b) * (image === 'r32float' ? 1 : 4), channel) };
}

/** Never so near the edge of a texel that a sampler may take its neighbour for the nearest. */
const coordinatesIn = (size: number[]) =>
  times(24, () => size.map((side) => f32((Math.floor(between(-2 * side, 3 * side)) + between(0.02, 0.98)) / side)));

const FORMATS = ['rgba8unorm', 'rgba8snorm', 'rgba16float', 'rgba32float', 'r32float'] as const;
const WAYS = [{}, { filter: 'nearest', address: 'repeat' }, { address: 'repeat' }, { address: 'mirror' }] as const;
const SAMPLER_TOLERANCE = 0.01;

function samplingCase(kernel: Case['kernel'], picture: Picture, right: (uv: number[]) => number[][]): Case {
  const coordinates = coordinatesIn(picture.size);
  const samples = coordinates.flatMap(right);
  return {
    name: `${kernel.name} of ${picture.image}`,
    kernel,
    launch: { threads: coordinates.length },
    args: [
      picture,
      { buffer: picture.size.length === 2 ? vec2f : vec3f, data: coordinates },
      { buffer: vec4f, length: samples.length },
    ],
    expect: { 2: samples },
    tolerance: SAMPLER_TOLERANCE,
  };
}

function blendCase(second: ImageFormat): Case {
  const [a, b] = [pictureOf('rgba8unorm', [4, 3]), pictureOf(second, [2, 5])];
  const at = coordinatesIn(a.size);
  const right = (i: number) =>
    times(4, (c) => {
      const terms = [sampled(a, at[i])[c], sampled(b, at[i + 1])[c] - sampled(a, at[i])[c]];
      return terms.slice(0, i % 3).reduce((sum, term) => sum + term, a.data[44 + c] / 255);
    });
  return {
    kernel: k.blend,
    launch: { threads: 20 },
    args: [a, b, { buffer: vec2f, data: at }, { buffer: vec4f, length: 20 }],
    expect: { 3: times(20, right) },
    tolerance: SAMPLER_TOLERANCE,
  };
}

const bases = [[0, 0], [0, 2], [-2, 3], [-2, 2], [-2, -1], [-1.5, 0], ...times(60, (n) => [between(-9, 9), n % 5])];

export default [
  mapCase(
    k.angles,
    f32,
    times(100, () => between(-0.99, 0.99)),
    k.Angles,
    k.functions,
    1e-3,
  ),
  mapCase(k.powers, vec2f, bases, k.Powers, ([x, n]) => k.powersOf(x, n), 1e-5),
  ...FORMATS.flatMap((format) => {
    const [flat, solid] = [pictureOf(format, [5, 3]), pictureOf(format, [3, 2, 4])];
    return [
      samplingCase(k.sampleFlat, flat, (uv) => WAYS.map((way) => sampled(flat, uv, way))),
      samplingCase(k.sampleSolid, solid, (uv) => [sampled(solid, uv, { address: 'mirror' })]),
    ];
  }),
  blendCase('rgba16float'),
  blendCase('r32float'),
] satisfies Case[];
