// Tagged unions and unions of strings, in locals, uniforms, buffers and shared memory.
import { array, globalId, kernel, localIndex, shared, struct, vec2f, workgroupBarrier } from 'typekernel';
import type { f32, FixedArray, i32, u32 } from 'typekernel';

interface Disc {
  kind: 'disc';
  radius: f32;
}
export type Shape = Disc | { kind: 'box'; w: f32; h: f32 } | { kind: 'point' };
export const Shape = struct<Shape>();

export type Cell = { type: 'count'; value: i32 } | { type: 'weight'; value: f32 } | { type: 'flow'; value: vec2f };
export const Cell = struct<Cell>();

export enum Op {
  Add = 1,
  Scale = 5,
}
export type Step = { op: Op.Add; amount: f32 } | { op: Op.Scale; by: f32; times: i32 };
export const Step = struct<Step>();

export type Outcome = { ok: true; value: f32 } | { ok: false; why: 'negative' | 'large' };
export const Outcome = struct<Outcome>();

export type Phase = 'solid' | 'liquid' | 'gas';
export const Phase = struct<Phase>();

export interface Body {
  phase: Phase;
  parent: u32 | null;
  shape: Shape | null;
  drift?: vec2f;
  marks: FixedArray<i32 | undefined, 2>;
}
export const Body = struct<Body>();

export function area(s: Shape): f32 {
  switch (s.kind) {
    case 'disc':
      return 3 * s.radius * s.radius;
    case 'box':
      return s.w * s.h;
    case 'point':
      return 0;
  }
}

const shapeOf = (x: i32): Shape =>
  x > 1 ? { kind: 'disc', radius: x } : x < 0 ? { kind: 'box', w: -x, h: 2.5 } : { kind: 'point' };

function cellOf(x: i32): Cell {
  if (x < 0) return { type: 'flow', value: vec2f(x, 1) };
  if (x > 1) return { type: 'count', value: 16_777_217 + x };
  return { type: 'weight', value: x / 4 };
}

export function sizeOf(cell: Cell): f32 {
  if (cell.type === 'flow') return cell.value.x + cell.value.y;
  return cell.type === 'count' ? cell.value & 3 : cell.value;
}

export function grow(s: Shape, by: f32): void {
  if (s.kind === 'disc') s.radius += by;
  else if (s.kind !== 'point') s.w *= by;
}

export function root(x: f32): Outcome {
  if (x < 0) return { ok: false, why: 'negative' };
  return x > 6 ? { ok: false, why: 'large' } : { ok: true, value: x / 2 };
}

class Counter {
  limit: f32 | null = null;
  constructor(public n: i32) {}
  static above(n: i32, least: i32): Counter | null {
    return n > least ? new Counter(n) : null;
  }
  twice() {
    return 2 * this.n;
  }
}

const diameter = (disc: Disc) => 2 * disc.radius;
const radiusOr = (s: { kind: string; radius?: f32 }) => s.radius ?? -1;
const SHAPES: Shape[] = [{ kind: 'point' }, { kind: 'box', w: 2, h: 3 }, { kind: 'disc', radius: 0.5 }];
const DENSITY = { solid: 8, liquid: 1, gas: 0.25 };
const phaseOf = (x: i32): Phase => (x < 0 ? 'solid' : x < 3 ? 'liquid' : 'gas');

export const rules: readonly ((x: i32) => number)[] = [
  (x) => area(shapeOf(x)),
  (x) => area(x > 0 ? { kind: 'disc', radius: x } : { kind: 'box', w: -x, h: 2 }),
  (x) => area(x > 0 ? { kind: 'disc', radius: x } : { kind: 'point' }),
  (x) => sizeOf(cellOf(x)),
  (x) => {
    let s: Shape = { kind: 'point' };
    for (let k = 0; k < x; k++)
      s = s.kind === 'disc' ? { kind: 'box', w: s.radius, h: k } : { kind: 'disc', radius: k + 0.5 };
    return area(s);
  },
  (x) => {
    const s = shapeOf(x);
    grow(s, 1.5);
    return area(s);
  },
  (x) => {
    const s = shapeOf(x);
    if (s.kind !== 'box') return s.kind === 'disc' ? diameter(s) : -1;
    const { w, h } = s;
    return w - h;
  },
  (x) => {
    const { kind, value } = x > 0 ? { kind: 'up' as const, value: x } : { kind: 'down' as const, value: x / 4, by: 2 };
    return kind === 'up' ? value : -value;
  },
  (x) => {
    let first: Counter | null = null;
    for (let k = 0; k < x; k++) {
      const next = Counter.above(k, 1);
      if (next && !first) first = next;
    }
    return first?.twice() ?? -1;
  },
  (x) => {
    const counter = new Counter(x);
    if (x > 0) counter.limit = x + 0.5;
    return counter.limit ?? -1;
  },
  (x) => {
    const s = shapeOf(x);
    return area(s.kind === 'box' ? { ...s, h: 10 } : s);
  },
  (x) => {
    const s = shapeOf(x);
    return radiusOr(s) + ('w' in s ? s.w : 100);
  },
  (x) => {
    const outcome = root(x);
    return outcome.ok ? outcome.value : outcome.why === 'large' ? 100 : -100;
  },
  (x) => area(SHAPES[(x + 3) % 3]),
  (x) => {
    let sum = 0;
    for (const s of SHAPES) sum += area(s) * x;
    return sum;
  },
  (x) => {
    const stack = array<Shape>(2);
    stack[x & 1] = shapeOf(x);
    stack[1 - (x & 1)] = { kind: 'disc', radius: 1 };
    return area(stack[0]) + 10 * area(stack[1]);
  },
  (x) => {
    const cells = array<Cell>(1);
    cells[0] = cellOf(x);
    return sizeOf(cells[0]);
  },
  (x) => DENSITY[phaseOf(x)],
  (x) => {
    const state = { phase: 'solid' as Phase, heat: x };
    if (x > 0) state.phase = 'liquid';
    state.heat += 0.5;
    if (state.heat > 3) state.phase = 'gas';
    return DENSITY[state.phase] + state.heat;
  },
  (x) => {
    const s = x === 0 ? null : shapeOf(x);
    return s?.kind === 'disc' ? s.radius : s ? 1 : 2;
  },
];

export const applyRules = kernel((inputs: readonly i32[], out: f32[]) => {
  for (const [k, rule] of rules.entries()) out[globalId.x * rules.length + k] = rule(inputs[globalId.x]);
});

export const areas = kernel((shapes: readonly Shape[], out: f32[]) => {
  out[globalId.x] = area(shapes[globalId.x]);
});

export const growAll = kernel((shapes: Shape[], instead: Shape, by: f32 | null) => {
  const s = shapes[globalId.x];
  if (s.kind === 'point') shapes[globalId.x] = instead;
  else grow(s, by ?? 2);
});

export function turned(cell: Cell): Cell {
  switch (cell.type) {
    case 'count':
      return { type: 'count', value: cell.value + 1 };
    case 'weight':
      return { type: 'flow', value: vec2f(cell.value, 2) };
    default:
      return { type: 'weight', value: cell.value.y };
  }
}

export const turnCells = kernel((cells: readonly Cell[], out: Cell[]) => {
  out[globalId.x] = turned(cells[globalId.x]);
});

export function applied(step: Step): Step {
  return step.op === Op.Add
    ? { op: Op.Scale, by: step.amount, times: 2 }
    : { op: Op.Add, amount: step.by * step.times };
}

export const applySteps = kernel((steps: readonly Step[], out: Step[]) => {
  out[globalId.x] = applied(steps[globalId.x]);
});

export const roots = kernel((inputs: readonly f32[], out: Outcome[]) => {
  out[globalId.x] = root(inputs[globalId.x]);
});

export const melted = (phase: Phase): Phase => (phase === 'solid' ? 'liquid' : 'gas');

export const melt = kernel((phases: readonly Phase[], out: Phase[]) => {
  out[globalId.x] = melted(phases[globalId.x]);
});

export function update(body: Body, phase: Phase): void {
  if (body.phase === phase) body.phase = melted(phase);
  body.parent = body.parent === null ? 7 : body.parent > 0 ? null : 1;
  if (body.shape?.kind === 'disc') body.shape.radius++;
  else body.shape = body.shape ? null : { kind: 'box', w: 1, h: 2 };
  body.drift = body.drift ? undefined : vec2f(1, 2);
  body.marks[0] ??= body.marks[1];
}

export const updateBodies = kernel((bodies: Body[], phase: Phase) => update(bodies[globalId.x], phase));

export const mirror = kernel({ workgroupSize: 4 }, (shapes: readonly Shape[], out: Shape[]) => {
  const tile = shared<Shape>(4);
  tile[localIndex] = shapes[globalId.x];
  workgroupBarrier();
  out[globalId.x] = tile[3 - localIndex];
});
