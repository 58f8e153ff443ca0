// Classes. The cases call the same rules as plain JavaScript.
import { array, copy, globalId, kernel, struct, vec3f, type f32, type i32, type u32 } from 'typekernel';

export type Rule = (a: f32, b: f32) => number;

function each(rules: readonly Rule[]) {
  return kernel((left: readonly f32[], right: readonly f32[], out: f32[]) => {
    const i = globalId.x;
    for (const [index, rule] of rules.entries()) out[i * rules.length + index] = rule(left[i], right[i]);
  });
}

export class Point {
  constructor(
    public x = 0,
    public y = 0,
  ) {}

  static diagonal(size: number) {
    return new this(size, size);
  }
  get sum() {
    return this.x + this.y;
  }
  set sum(total: number) {
    this.y = total - this.x;
  }
  add(other: Point) {
    this.x += other.x;
    this.y += other.y;
    return this;
  }
  scale(factor: number) {
    if (factor === 1) return this;
    this.x *= factor;
    this.y *= factor;
    return this;
  }
  plus(other: Point) {
    return new Point(this.x + other.x, this.y + other.y);
  }
  clone(): this {
    return new (this.constructor as new (x: number, y: number) => this)(this.x, this.y);
  }
}

class Segment {
  constructor(
    public from = new Point(),
    public to = new Point(1, 1),
  ) {}

  shift(by: Point) {
    this.from.add(by);
    this.to.add(by);
  }
}

class Dice {
  #state: u32;
  constructor(seed: u32) {
    this.#state = seed;
  }
  #advance() {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
  }
  roll() {
    this.#advance();
    return this.#state >>> 29;
  }
}

abstract class Shape {
  #calls = 0;
  constructor(readonly size: number) {}
  abstract area(): number;
  get calls() {
    return this.#calls;
  }
  weight(density: number) {
    this.#calls++;
    return this.area() * density;
  }
}

class Square extends Shape {
  area() {
    return this.size * this.size;
  }
}

class Frame extends Square {
  #calls = 100;
  hole = this.size / 2;
  constructor(
    size: number,
    readonly border: number,
  ) {
    super(size + border);
  }
  override area() {
    return super.area() - this.hole * this.border;
  }
  override get calls() {
    return super.calls + this.#calls;
  }
}

class Stack<T extends number> {
  private readonly items = array<T>(4);
  count = 0;
  put(item: T) {
    this.items[this.count++] = item;
  }
  take() {
    return this.items[--this.count];
  }
}

class Sign {
  value: number;
  constructor(x: number) {
    if (x < 0) this.value = -0.5;
    else this.value = 1;
  }
}

class Tint {
  mode = 'add';
  readonly twice = (x: number) => this.apply(this.apply(x));
  constructor(public amount: number) {}
  apply(x: number) {
    return this.mode === 'add' ? x + this.amount : x * this.amount;
  }
}

class Ray {
  constructor(
    public origin: vec3f,
    public along: vec3f,
  ) {}
  at(t: f32) {
    return this.origin.add(this.along.mul(t));
  }
}

export const memberRules: Rule[] = [
  (a, b) => new Point(a, b).add(Point.diagonal(2)).scale(b).sum,
  (a, b) => {
    const p = new Point(a);
    p.sum = b;
    p.sum += 1;
    return p.y;
  },
  (a) => {
    const dice = new Dice(Math.abs(a) >>> 0);
    let total = 0;
    for (let k = 0; k < 4; k++) total = total * 8 + dice.roll();
    return total;
  },
  (a, b) => {
    const frame = new Frame(a, b);
    return frame.weight(2) + (a > 0 ? frame.weight(1) : 0) + frame.calls;
  },
  (a, b) => {
    let total = 0;
    for (const shape of [new Square(a), new Frame(a, b)])
      total += shape.weight(shape instanceof Frame ? 2 : 3) + Number(shape instanceof Shape);
    return total;
  },
  (a, b) => {
    const stack = new Stack<f32>();
    stack.put(a);
    if (b > 0) stack.put(b);
    return stack.take() * 4 + stack.count;
  },
  (a) => new Sign(a).value,
  (a, b) => {
    function scaled(this: { size: number }, factor = 3) {
      return this.size * factor;
    }
    return { size: a, scaled }.scaled(b);
  },
  (a, b) => {
    const tint = new Tint(a);
    const before = tint.twice(b);
    tint.mode = 'multiply';
    return before + tint.twice(b);
  },
  (a, b) => new Ray(vec3f(a), vec3f(0, 1, 0)).at(b).y,
  (a, b) => {
    const tally = {
      total: a,
      add(x: number) {
        this.total += x;
        return this;
      },
      get half() {
        return this.total / 2;
      },
    };
    for (let k = 0; k < b; k++) tally.add(k).add(1);
    return tally.half;
  },
  (a, b) => {
    class Scaled extends Point {
      override get sum() {
        return (this.x + this.y) * b;
      }
    }
    return new Scaled(a, 1).clone().sum;
  },
  (a, b) => {
    const { x, sum } = new Point(a, b);
    return x * 8 + sum + { ...new Point(b, a) }.y;
  },
];
export const members = each(memberRules);

class Nearest {
  distance?: f32;
  state: 'empty' | 'found' = 'empty';
  offer(distance: f32) {
    if (distance < 0 || (this.distance !== undefined && this.distance < distance)) return;
    this.distance = distance;
    this.state = 'found';
  }
}

function nudged(p: Point, by: number) {
  if (by < 0) return p;
  p.x += by;
  return p;
}

function steppedOnce(x: number) {
  const p = new Point();
  if (x > 0) p.x = 1;
  return p.x;
}

class Counter {
  readonly at: Point;
  readonly tint = vec3f(1, 2, 3);
  constructor(x: number, y: number) {
    this.at = new Point(x, y);
  }
  bump(by: number) {
    if (by < 0) return this;
    this.at.x += by;
    return this;
  }
}

export const referenceRules: Rule[] = [
  (a, b) => {
    const p = new Point(a, b);
    const segment = new Segment(p, p);
    segment.shift(new Point(1, 2));
    if (a > 0) p.x = 10;
    return p.y + segment.to.x * 16;
  },
  (a, b) => {
    const [p, q] = [new Point(a, 1), new Point(b, 2)];
    const segment = new Segment(p);
    segment.from = q;
    segment.from.x += 1;
    return p.x + q.x * 16 + Number(segment.from === q) + Number(p === q) * 2;
  },
  (a, b) => {
    const p = new Point(a, b);
    const all = [p, p.clone(), p];
    for (const point of all) point.x += 1;
    return p.x + all[1].x * 16;
  },
  (a, b) => {
    const p = new Point(a, 0);
    const holder = { point: p, weight: b };
    nudged(holder.point, b).y = 3;
    return p.sum * holder.weight;
  },
  (a) => steppedOnce(a),
  (a, b) => {
    let counter = new Counter(a, b);
    const { at, tint } = counter;
    const bumped = counter.bump(b);
    counter = bumped;
    counter.tint.y = a;
    return at.x + counter.at.x * 16 + tint.y * 256;
  },
  (a, b) => {
    let best: Point | null = null;
    for (let k = 0; k < b; k++) {
      const found = a > k ? new Point(a, k) : null;
      if (found && (!best || found.sum > best.sum)) best = found;
    }
    return (best?.plus(best).sum ?? -1) + Number(best instanceof Point) * 64;
  },
  (a, b) => {
    const nearest = new Nearest();
    for (let k = 0; k < b; k++) nearest.offer(a - k);
    return (nearest.distance ?? 99) + (nearest.state === 'found' ? 0.25 : 0);
  },
  (a, b) => {
    const p = new Point(a, b);
    return p.x + p.scale(2).x * 16 + p.x;
  },
  (a, b) => {
    let p = new Point();
    for (let k = 0; k < 3; k++) p = p.plus(new Point(a / 2, b)).scale(2);
    p.x += 1;
    return p.sum;
  },
  (a, b) => {
    const segment = new Segment();
    for (let k = 0; k < b; k++) segment.to = segment.to.plus(new Point(a, 0.5));
    return segment.to.sum;
  },
  (a, b) => {
    const points = [new Point(1, 2), new Point(3, 4), new Point(a, b)];
    for (let k = 0; k < 3; k++) points[k].scale(k + 0.5);
    const chosen = points[a > 0 ? 2 : 0];
    chosen.sum = 7;
    return points[0].y + points[2].y * 16;
  },
  (a, b) => (a > b ? new Point(a, 1) : new Point(0.5, b)).scale(2).sum,
  (a, b) => {
    let total = 0;
    for (let k = 0; k < 3; k++) {
      const p = new Point(k, a);
      if (k < b) p.x += 0.5;
      total += p.sum;
    }
    return total;
  },
  (a, b) => {
    const p = new Point(a, b);
    const q = copy(p);
    p.x = 9;
    return q.sum + p.sum * 16;
  },
];
export const references = each(referenceRules);

class Disc {
  constructor(readonly size: number) {}
  area() {
    return 3 * this.size ** 2;
  }
}
class Box {
  static readonly SIDES = 4;
  constructor(
    readonly size: number,
    readonly depth: number,
  ) {}
  area() {
    return this.size * this.depth + Box.SIDES;
  }
}
const SCENE = [new Disc(2), new Box(1, 0.5), new Disc(1)];

class Nothing {
  area() {
    return 0.5;
  }
}

function shapeFor(kind: number) {
  if (kind > 2) return new Nothing();
  return kind > 0 ? new Box(kind, 2) : kind < 0 ? new Square(kind) : SCENE[0];
}

export const dispatchRules: Rule[] = [
  (a) => shapeFor(a).area(),
  (a, b) => {
    let total = 0;
    for (let k = 0; k < SCENE.length; k++) total = total * 4 + SCENE[k].area() * a + SCENE[k].size * b;
    return total;
  },
  (a, b) => {
    const frame = new Frame(a, b);
    const shapes = [new Square(a), frame];
    const chosen = shapes[a > 0 ? 1 : 0];
    return chosen.weight(2) + frame.calls + (chosen instanceof Frame ? chosen.border : 0.5) + Number(chosen === frame);
  },
  (a, b) => (a > b ? new Disc(a) : a > 0 ? new Box(a, b) : new Square(b)).area(),
  (a, b) => {
    const [point, sign] = [new Point(a, b), new (class extends Point {})(1, 2)];
    const chosen = a > b ? point : sign;
    chosen.add(point).x += 3;
    return point.sum * 16 + sign.sum;
  },
  (a) => SCENE[a > 0 ? 1 : 3]?.area() ?? -1,
];
export const dispatching = each(dispatchRules);

export class Particle {
  bounces: i32 = 0;
  constructor(
    public pos: Point,
    public vel: Point,
  ) {}
  get isLow() {
    return this.pos.y < 0;
  }
  step(dt: f32) {
    this.pos.add(this.vel.clone().scale(dt));
    if (!this.isLow) return this;
    this.vel.y = Math.abs(this.vel.y);
    this.bounces++;
    return this;
  }
}
export const ParticleType = struct<Particle>();

export const inBuffers = kernel((particles: Particle[], spawned: Particle[], wind: Point) => {
  const particle = particles[globalId.x];
  particle.step(0.5).step(1).vel.add(wind);
  spawned[globalId.x] = new Particle(particle.pos.clone(), new Point(wind.sum, 1));
});
