import { f32, i32, vec2f } from 'typekernel';
import type { Case } from './case.js';
import { mapCase } from './map-case.js';
import * as k from './unions.kernel.js';

const INPUTS = [-2, -1, 0, 1, 2, 3, 7];
const right = INPUTS.flatMap((x) => k.rules.map((rule) => rule(x)));

const SHAPES: k.Shape[] = [
  { kind: 'disc', radius: 2 },
  { kind: 'point' },
  { kind: 'box', w: 3, h: 0.5 },
  { kind: 'disc', radius: 0 },
];
const CELLS: k.Cell[] = [
  { type: 'count', value: 16_777_218 },
  { type: 'weight', value: 0.5 },
  { type: 'flow', value: vec2f(3, 4) },
];
const STEPS: k.Step[] = [
  { op: k.Op.Add, amount: 1.5 },
  { op: k.Op.Scale, by: 0.5, times: 3 },
];
const bodies = (): k.Body[] => [
  { phase: 'solid', parent: null, shape: null, marks: [undefined, 4] as any },
  { phase: 'gas', parent: 0, shape: { kind: 'disc', radius: 1 }, drift: vec2f(0, 0), marks: [0, 4] as any },
  { phase: 'liquid', parent: 3, shape: { kind: 'point' }, marks: [undefined, undefined] as any },
];

function growing(instead: k.Shape, by: number | null): Case {
  const grown = structuredClone(SHAPES).map((s) => (s.kind === 'point' ? instead : (k.grow(s, by ?? 2), s)));
  return {
    kernel: k.growAll,
    launch: { threads: SHAPES.length },
    args: [{ buffer: k.Shape, data: SHAPES }, { value: instead }, { value: by }],
    expect: { 0: grown },
  };
}

export default [
  {
    kernel: k.applyRules,
    launch: { threads: INPUTS.length },
    args: [
      { buffer: i32, data: INPUTS },
      { buffer: f32, length: right.length },
    ],
    expect: { 1: right },
    tolerance: 1e-6,
  },
  mapCase(k.areas, k.Shape, SHAPES, f32, k.area),
  growing({ kind: 'box', w: 7, h: 8 }, null),
  growing({ kind: 'disc', radius: 9 }, 0),
  mapCase(k.turnCells, k.Cell, CELLS, k.Cell, k.turned),
  mapCase(k.applySteps, k.Step, STEPS, k.Step, k.applied),
  mapCase(k.roots, f32, INPUTS, k.Outcome, k.root),
  mapCase(k.melt, k.Phase, ['gas', 'solid', 'liquid'] as const, k.Phase, k.melted),
  {
    kernel: k.updateBodies,
    launch: { threads: 3 },
    args: [{ buffer: k.Body, data: bodies() }, { value: 'solid' }],
    expect: { 0: bodies().map((body) => (k.update(body, 'solid'), body)) },
  },
  mapCase(k.mirror, k.Shape, SHAPES, k.Shape, (_, index) => SHAPES[3 - index]),
] satisfies Case[];
