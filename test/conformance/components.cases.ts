import { f32, i32, mat2x2f, vec2f, vec3f } from 'typekernel';
import type { Case } from './case.js';
import * as k from './components.kernel.js';

const pairs = [-3, 0, 2.5].flatMap((a) => [0, 1, 2].map((axis) => [a, axis] as const));
const balls = () => pairs.map(([a, b]) => ({ pos: vec3f(a, b - 1, -a), vel: vec3f(1, 2, 3), spin: mat2x2f() }));
const bounced = balls();
bounced.forEach((ball, index) => k.bounce(ball, index & 1));

export default [
  {
    kernel: k.inLocals,
    launch: { threads: pairs.length },
    args: [
      { buffer: f32, data: pairs.map(([a]) => a) },
      { buffer: i32, data: pairs.map(([, axis]) => axis) },
      { buffer: f32, length: pairs.length * k.rules.length },
    ],
    expect: { 2: pairs.flatMap((pair) => k.rules.map((rule) => rule(...pair))) },
  },
  {
    kernel: k.inBuffers,
    launch: { threads: pairs.length },
    args: [{ buffer: k.Ball, data: balls() }],
    expect: { 0: bounced },
  },
  {
    kernel: k.outOfRange,
    launch: { threads: 3 },
    args: [
      { buffer: i32, data: [-1, 2, 3] },
      { buffer: vec3f, length: 3 },
    ],
    expect: { 1: [vec3f(1, 2, 3), vec3f(1, 2, 9), vec3f(1, 2, 3)] },
  },
  {
    kernel: k.inShared,
    launch: { workgroups: 1 },
    args: [{ buffer: vec2f, length: 4 }],
    expect: { 0: [vec2f(0, 4), vec2f(3, 0), vec2f(0, 2), vec2f(1, 0)] },
  },
] satisfies Case[];
