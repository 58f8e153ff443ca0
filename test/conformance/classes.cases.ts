import { f32 } from 'typekernel';
import type { Case } from './case.js';
import * as k from './classes.kernel.js';

const pairs = [-3, 0, 1, 2.5].flatMap((a) => [-2, 0, 1, 3].map((b) => [a, b] as const));

const caseOf = (kernel: Case['kernel'], rules: k.Rule[]): Case => ({
  kernel,
  launch: { threads: pairs.length },
  args: [
    ...[0, 1].map((side) => ({ buffer: f32, data: pairs.map((pair) => pair[side]) })),
    { buffer: f32, length: pairs.length * rules.length },
  ],
  expect: { 2: pairs.flatMap((pair) => rules.map((rule) => rule(...pair) + 0)) },
});

const particles = () => pairs.map(([a, b]) => new k.Particle(new k.Point(1, a), new k.Point(a, b)));
const wind = new k.Point(0.25, 2);
const moved = particles();
for (const particle of moved) particle.step(0.5).step(1).vel.add(wind);

export default [
  caseOf(k.members, k.memberRules),
  caseOf(k.references, k.referenceRules),
  caseOf(k.dispatching, k.dispatchRules),
  {
    kernel: k.inBuffers,
    launch: { threads: pairs.length },
    args: [
      { buffer: k.ParticleType, data: particles() },
      { buffer: k.ParticleType, length: pairs.length },
      { value: wind },
    ],
    expect: { 0: moved, 1: moved.map(({ pos }) => new k.Particle(pos, new k.Point(wind.sum, 1))) },
  },
] satisfies Case[];
