// Arrays and objects as people use them before they have read the manual.
import { globalId, kernel, vec2i, type f32, type i32 } from 'typekernel';

type Rule = (x: i32, data: readonly i32[]) => number;

/** Tells order and length apart too. */
const digest = (items: readonly number[]) => items.reduce((sum, item) => (sum * 7 + item + 1) % 9973, 0);

/** Copies of arrays whose length only the run tells. */
export const copies: Rule[] = [
  (x, data) => {
    const row = data.slice(x);
    const most = Math.max(...row);
    return digest(row.map((item) => most - item)) + Math.min(4, ...data.slice(1, x));
  },
  (x, data) => digest(data.slice(x).sort((a, b) => a - b)),
  (x) => {
    const all = [x, 1, 2, 3];
    const rest = all.slice(x);
    all[3] = 50;
    return digest(rest);
  },
  (x) => {
    const list = [x];
    const both = [...list, list.push(2), ...list];
    return digest(both.concat(4, [5]));
  },
  (x, data) => {
    const list = [...data];
    return digest(list.splice(x - 2, x, 7, 8)) + digest(list.copyWithin(x, 1));
  },
  (x, data) => digest(Int8Array.from(data.slice(x), (item) => item * 40).map((item) => item * 2) as never),
  (x) => digest([x, 2].flatMap((item) => [item, 9]).with(-1, x)) + digest([...Array(x).keys()]),
];

const NEIGHBOURS = [[1, 2], [3], [], [0, 1, 2], [4], [5]];

/** Arrays that are assigned, nested, or written past their end. */
export const lists: Rule[] = [
  (x) => {
    let frontier = [x];
    for (let depth = 0; depth < 2; depth++) {
      const next: number[] = [];
      for (const node of frontier) next.push(...NEIGHBOURS[node]);
      frontier = next;
    }
    return digest(frontier);
  },
  (x, data) => {
    const buckets: number[][] = [[], [], []];
    for (const item of data) buckets[(item + x) % 3].push(item);
    return digest(buckets.flat());
  },
  (x) => {
    let now = [x, 1];
    let next = [0, 0];
    for (let step = 0; step < x; step++) {
      next[0] = now[0] + now[1];
      next[1] = now[0];
      [now, next] = [next, now];
    }
    return now[0] * 100 + next[1];
  },
  (x) => {
    const fibonacci = [0, 1];
    for (let k = 2; k <= x; k++) fibonacci[k] = fibonacci[k - 1] + fibonacci[k - 2];
    const pair = [x, 1];
    pair[3] = 7;
    return digest(fibonacci) + pair.length + (pair[x] ?? 500);
  },
  (x, data) => {
    const first = new Array<number>(10);
    data.forEach((item, k) => void (first[item] ??= k));
    const found = first[x];
    return found === undefined ? -1 : found;
  },
  (x, data) => {
    const runs: { odd: number; count: number }[] = [];
    for (const item of data.slice(x)) {
      const last = runs.at(-1);
      if (last?.odd === item % 2) last.count++;
      else runs.push({ odd: item % 2, count: 1 });
    }
    const long = runs.find((run) => run.count > 1);
    if (long) long.count += 10;
    return digest(runs.map((run) => run.count));
  },
];

abstract class Material {
  abstract shade(light: number): number;
}
class Mirror extends Material {
  shade(light: number) {
    return -light;
  }
}
class Matte extends Material {
  constructor(public albedo: number) {
    super();
  }
  shade(light: number) {
    return light * this.albedo++;
  }
}
const WALLS = [
  { at: 1, material: new Mirror() },
  { at: 3, material: new Mirror() },
];
const materialFor = (code: number): Material | null => (code > 5 ? null : code > 2 ? new Matte(code) : new Mirror());

const OPERATIONS = { sum: (a: number, b: number) => a + b, least: Math.min };
const EASINGS = [(t: number) => t, (t: number) => t * t];

enum Phase {
  Solid = 1,
  Liquid,
}
const DENSITY: Record<Phase, number> = { [Phase.Solid]: 9, [Phase.Liquid]: 7 };
const BONUS: Partial<Record<number, number>> = { 0: 4, 5: 6 };

/** Classes, functions and fields that are chosen at run time. */
export const choices: Rule[] = [
  (x) => {
    let hit: { t: number; material: Material } | null = null;
    for (const { at, material } of WALLS) if (at > x) hit ??= { t: at - x, material };
    if (x === 3) hit = { t: 2, material: new Matte(x) };
    return hit?.material.shade(hit.t) ?? 99;
  },
  (x, data) => {
    const materials: Material[] = [];
    for (const code of data) {
      const material = materialFor(code + x);
      if (material) materials.push(material);
    }
    const lit = materials.reduce((sum, material) => sum + material.shade(2), 0);
    const matte = materials.find((material) => material instanceof Matte);
    return lit * 100 + (matte instanceof Matte ? matte.albedo : 0);
  },
  (x) => OPERATIONS[x > 2 ? 'sum' : 'least'](x, 1) * 100 + EASINGS[x & 1](3),
  (x, data) => {
    const counts: Record<'low' | 'high', number> = { low: 0, high: 0 };
    for (const item of data) counts[item > x ? 'high' : 'low']++;
    return counts.low * 10 + counts.high;
  },
  (x) => {
    const phase = x > 1 ? Phase.Liquid : Phase.Solid;
    const mass = { [Phase.Solid]: 0, [Phase.Liquid]: 1 };
    mass[phase] += DENSITY[phase];
    return mass[Phase.Liquid] * 10 + (BONUS[x] ?? -1);
  },
  (x) => 'kernel'.charCodeAt(x) - 'a'.charCodeAt(0),
];

class Window {
  reads?: number;
  constructor(
    private items: readonly i32[],
    private start: number,
  ) {}
  at(k: number) {
    this.reads = (this.reads ?? 0) + 1;
    return this.items[this.start + k];
  }
}
class Box<T> {
  constructor(public held: T) {}
}

/** Optional elements, keys, and what memory cannot hold. */
export const mixtures: Rule[] = [
  (x, data) => {
    const hits = data.map((t, id) => (t > x ? { t, id } : null)).filter((hit) => hit !== null);
    const last = hits.reduce<number | undefined>(
      (before, { id }) => (id < 3 ? id + (before ?? 50) : before),
      undefined,
    );
    return hits.length * 100 + (last ?? -1);
  },
  (x) => [x > 1 ? x : undefined, 2].sort((a, b) => (a ?? 0) - (b ?? 0))[1] ?? -1,
  (x, data) => {
    const sides = { low: [] as number[], high: [x] };
    data.forEach((item) => item > 1 && sides[item > x ? 'high' : 'low'].push(item));
    (x & 1 ? sides.low : sides.high).pop();
    return Object.values(sides).reduce((sum, side) => sum * 10 + side.length, 0);
  },
  (x) => {
    const list = [1, x];
    list.forEach((item) => list.push(item));
    return digest(list);
  },
  (x, data) => {
    const windows = [0, 1].map((start) => new Window(data, start));
    return windows[x & 1].at(new Box<number>(x).held) * 10 + (windows[0].reads ?? 5);
  },
  (x) => {
    const size = Object.assign({ w: 1, h: 2 }, { h: x });
    const twice = Object.fromEntries(Object.entries(size).map(([key, value]) => [key, 2 * value]));
    const v = vec2i(Object.assign(size, { w: 7 }).w, twice.h);
    v[x > 2 ? 'x' : 'y'] += 10;
    return v.x * 100 + v.y;
  },
];

const applying = (rules: Rule[]) =>
  kernel({ arrayCapacity: 12 }, (inputs: readonly i32[], data: readonly i32[], out: f32[]) => {
    for (const [k, rule] of rules.entries()) out[globalId.x * rules.length + k] = rule(inputs[globalId.x], data);
  });

export const applyCopies = applying(copies);
export const applyLists = applying(lists);
export const applyChoices = applying(choices);
export const applyMixtures = applying(mixtures);
