import { f32, vec2f } from 'typekernel';
import * as k from './angles.kernel.js';
import type { Case } from './case.js';
import { mapCase } from './map-case.js';

const times = (length: number, item: (index: number) => number) =>
  Array.from({ length }, (_, index) => f32(item(index)));

// Angles up to 10⁵ are reduced one way, and larger ones another.
const angles = [
  ...times(400, (n) => (n - 200) / 31),
  ...times(400, (n) => (-1.035) ** n),
  ...times(200, (n) => 1e5 + (n - 100) * 0.37),
  ...times(200, (n) => ((63_000 + n) * Math.PI) / 2),
];
const quarters = times(17, (n) => ((n - 8) * Math.PI) / 2);

export default [
  mapCase(k.sineAndCosine, f32, angles, vec2f, (x) => [Math.sin(x), Math.cos(x)], 5e-7),
  mapCase(k.tangent, f32, [...times(200, (n) => (n - 100) / 63.7), f32(Math.PI / 2)], f32, Math.tan, 4e-6),
  mapCase(k.peaks, f32, quarters, vec2f, (x) => [Math.round(Math.sin(x)) + 0, Math.round(Math.cos(x)) + 0]),
] satisfies Case[];
