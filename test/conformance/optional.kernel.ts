// null, undefined and strings as results, locals, fields and arguments.
import { copy, dot, globalId, kernel, vec2f, type f32, type i32 } from 'typekernel';

export type Rule = (x: i32, data: readonly i32[]) => number;

interface Hit {
  t: f32;
  id: i32;
}
interface Search {
  best: Hit | null;
  tries: i32;
  note?: f32;
}
type Speed = 'slow' | 'fast' | 'off';

const test = (t: f32, id: i32): Hit | null => (t < 0 ? null : { t, id });
const half = (x: i32): i32 | null => (x & 1 ? null : x >> 1);
const anyOf = (x: i32) => (x < 0 ? null : x > 2 ? undefined : x);
const towards = (x: i32): vec2f | undefined => (x > 0 ? vec2f(x, 1) : undefined);
const speedOf = (x: i32): Speed => (x < 0 ? 'off' : x > 2 ? 'fast' : 'slow');
const scaled = (x: f32, by: f32 | null = 5) => (by === null ? -x : x * by);
const sized = ({ width, height = 3 }: { width: f32; height?: f32 }) => width * height;
const orSeven = (x: number) => x ?? 7;
const lengthOf = (v?: vec2f) => (v ? v.x + v.y : -1);

function indexOf(data: readonly i32[], wanted: i32) {
  for (let k = 0; k < data.length; k++) if (data[k] === wanted) return k;
}

function sideOf(x: i32): f32 | undefined {
  switch (x) {
    case 1:
      return 10;
    case 2:
      return 20;
  }
}

function consider(search: Search, hit: Hit | null): void {
  search.tries++;
  if (hit !== null && (search.best === null || hit.t < search.best.t)) search.best = copy(hit);
}

const NEXT = [2, null, 0, null];
const NOTHING = null;

export const rules: readonly Rule[] = [
  (x, data) => {
    let best: Hit | null = null;
    for (let k = 0; k < 3; k++) {
      const hit = test(data[k] - 10 - x, k);
      if (hit && (!best || hit.t < best.t)) best = hit;
    }
    return best?.id ?? -1;
  },
  (x) => half(x) ?? 99,
  (x, data) => orSeven(data[x]) + orSeven(x),
  (x) => half(x) || 99,
  (x) => (half(x) === 0 ? 1 : 2) + (half(x) !== x ? 10 : 20),
  (x) => Number(anyOf(x) === null) + 2 * Number(anyOf(x) === undefined) + 4 * Number(anyOf(x) == null),
  (x) => Number(anyOf(x) === half(x)) + 2 * Number(anyOf(x) == half(x)) + 4 * Number(Boolean(anyOf(x))),
  (x) => anyOf(x) ?? half(x) ?? -5,
  (x) => scaled(2, anyOf(x)),
  (x) => towards(x)?.mul(2).x ?? -1,
  (x) => lengthOf(towards(x)) + lengthOf() + lengthOf(vec2f(x, 2)),
  (x) => {
    const v = towards(x);
    return v === undefined ? 0 : dot(v, v) + Math.max(v.x, 2);
  },
  (x, data) => indexOf(data, x + 10) ?? -1,
  (x) => sideOf(x) ?? -1,
  (x) => sized({ width: x }) + sized({ width: 1, height: x > 1 ? x : undefined }),
  (x) => sized(x > 1 ? { width: 2 } : { width: 3, height: x }),
  (x, data) => {
    const search: Search = { best: null, tries: 0 };
    for (let k = 0; k < 3; k++) consider(search, test(data[k] - 10 - x, k));
    if (x > 0) search.note ??= 0.5;
    search.note ??= 0.25;
    return (search.best ? search.best.t : 100) + search.tries + search.note;
  },
  (x) => {
    let last = null;
    let sum = 0;
    for (let k = 0; k < x; k++) {
      if (last !== null) sum += last;
      last = k === 2 ? null : k + 0.5;
    }
    return sum;
  },
  (x) => {
    let found: i32 | null = 4;
    const forget = () => void (found = null);
    if (x > 1) forget();
    return found ?? -1;
  },
  (x) => {
    let hit = test(x, 1);
    const before = hit;
    hit = test(-x, 2);
    return (before?.id ?? 0) + 10 * (hit?.id ?? 0);
  },
  (x) => {
    const hit = test(x, 1);
    const same = hit;
    if (same) same.t += 5;
    return hit?.t ?? -1;
  },
  (x) => {
    let calls = 0;
    const pair = x > 0 ? { items: [x, 7] } : null;
    return (pair?.items[++calls] ?? 0) + 100 * calls;
  },
  (x) => {
    const hit = test(x, 3);
    const isNear = hit && hit.t < 2;
    return isNear === null ? -1 : isNear ? 1 : 0;
  },
  (x) => NEXT[x & 3] ?? NOTHING ?? -1,
  (x) => {
    const slots = [half(x), null, 3];
    slots[1] = half(x + 1);
    let sum = 0;
    for (const slot of slots) sum += slot ?? 100;
    return sum;
  },
  (x) => {
    let r: i32 | undefined;
    if (x > 0) r = x - 1;
    return (r === 0 ? 1 : 2) + ((given = 50) => given)(r);
  },
  (x) => {
    switch (speedOf(x)) {
      case 'slow':
        return 1;
      case 'fast':
        return 2;
      case 'off':
        return 3;
    }
  },
  (x) => {
    let speed: Speed | null = null;
    if (x > 0) speed = 'fast';
    if (x === 1) speed = speedOf(-x);
    return Number(speed === speedOf(x)) + ((speed ?? 'slow') === 'slow' ? 2 : 0) + (speed !== 'off' ? 4 : 0);
  },
  (x) => {
    const size = x > 1 ? 'auto' : x * 1.5;
    return size === 'auto' ? 100 : size + 1;
  },
];

export const applyRules = kernel((inputs: readonly i32[], data: readonly i32[], out: f32[]) => {
  for (const [k, rule] of rules.entries()) out[globalId.x * rules.length + k] = rule(inputs[globalId.x], data);
});
