import { createRandom, f32, randomFloat, randomU32, u32, vec2f, vec3f, vec4f } from 'typekernel';
import type { Case } from './case.js';
import * as k from './library.kernel.js';
import { mapCase } from './map-case.js';
import { sampled } from './sampled.js';

const random = createRandom(11);
const between = (low: number, high: number) => f32(low + randomFloat(random) * (high - low));

const streams = Array.from({ length: 16 }, (_, stream) => createRandom(5, stream));
const advanced = streams.map((stream) => ({ ...stream }));
const drawn = advanced.map(randomU32);

type Address = (at: number, size: number) => number;
const clamp: Address = (at, size) => Math.min(Math.max(at, 0), size - 1);
const repeat: Address = (at, size) => at - size * Math.floor(at / size);
const mirror: Address = (at, size) =>
  Math.floor(at / size) % 2 === 0 ? repeat(at, size) : size - 1 - repeat(at, size);

function samplingCase(kernel: Case['kernel'], size: number[]): Case {
  const texels = Array.from({ length: size.reduce((a, b) => a * b) * 4 }, () => between(-1, 1));
  const coordinates = Array.from({ length: 48 }, () => size.map(() => between(-1.5, 2.5)));

  const sample = (uv: number[], address: Address, nearest = false) => {
    const channel = (c: number, axis: number, index: number): number => {
      if (axis < 0) return texels[index * 4 + c];
      const along = (at: number) => channel(c, axis - 1, index * size[axis] + address(at, size[axis]));
      if (nearest) return along(Math.floor(uv[axis] * size[axis]));
      const position = uv[axis] * size[axis] - 0.5;
      const low = Math.floor(position);
      return along(low) * (low + 1 - position) + along(low + 1) * (position - low);
    };
    return [0, 1, 2, 3].map((c) => channel(c, size.length - 1, 0));
  };
  const samples = coordinates.map((uv) => ({
    plain: sample(uv, clamp),
    nearest: sample(uv, clamp, true),
    repeated: sample(uv, repeat),
    mirrored: sample(uv, mirror),
  }));
  return {
    kernel,
    launch: { threads: coordinates.length },
    args: [
      { image: 'rgba32float', size, data: texels },
      { buffer: size.length === 2 ? vec2f : vec3f, data: coordinates },
      { buffer: k.Samples, length: coordinates.length },
    ],
    expect: { 2: samples },
    tolerance: 1e-5,
  };
}

function marchingCase(): Case {
  const size = [3, 2, 4];
  const picture = { image: 'rgba32float', size, data: Array.from({ length: 96 }, () => between(-1, 1)) } as const;
  const step = [0.125, 0.0625, 0.09375];
  const sums = Array.from({ length: 70 }, (_, thread) => {
    const sum = [0, 0, 0, 0];
    for (let k = 0; k < 12; k++) {
      const at = step.map((part) => part * (k + thread / 64));
      const [clamped, repeated] = [sampled(picture, at), sampled(picture, at, { address: 'repeat' })];
      for (const c of sum.keys()) sum[c] += clamped[c] - repeated[c] / 2;
    }
    return sum;
  });
  return {
    kernel: k.sampleAlong,
    launch: { threads: sums.length },
    args: [picture, { value: step }, { buffer: vec4f, length: sums.length }],
    expect: { 2: sums },
    tolerance: 1e-5,
  };
}

const points = Array.from({ length: 100 }, () => vec3f(between(-50, 50), between(-50, 50), between(-50, 50)));

export default [
  mapCase(k.randomNumbers, u32, [0, 0, 1, 2 ** 31, 2 ** 32 - 1, ...drawn], k.Draws, k.draws),
  {
    kernel: k.randomInBuffer,
    launch: { threads: streams.length },
    args: [
      { buffer: k.RandomState, data: streams },
      { buffer: u32, length: streams.length },
    ],
    expect: { 0: advanced, 1: drawn },
  },
  mapCase(k.noise, vec3f, points, k.Noises, k.noises, 2e-5),
  samplingCase(k.sampleFlat, [5, 3]),
  samplingCase(k.sampleSolid, [3, 2, 4]),
  marchingCase(),
] satisfies Case[];
