import { globalId, kernel, vec2f, type f32, type i32 } from 'typekernel';

class Queue {
  private readonly items: number[] = [];
  add(item: number) {
    this.items.push(item);
  }
  take() {
    return this.items.shift() ?? -1;
  }
}

function digitsOf(n: i32) {
  const digits = [];
  for (let rest = Math.abs(n); rest > 0; rest = Math.trunc(rest / 10)) digits.unshift(rest % 10);
  return digits;
}

function addTwo(list: number[], item: number) {
  list.push(item, item + 0.5);
}

export const rules: ((x: i32, data: readonly i32[]) => number)[] = [
  (x) => {
    const open: i32[] = [1];
    let order = 0;
    while (open.length > 0) {
      const node = open.pop()!;
      order = (order * 3 + node) % 1000;
      for (const child of [2 * node, 2 * node + 1]) if (child <= x) open.push(child);
    }
    return order;
  },
  (x) => {
    const list = [x, 2];
    if (x > 0) list.push(list.length, list.length);
    return list.push(7) + 10 * list.reduce((sum, item) => sum + item, 0);
  },
  (x) => {
    const list = [1];
    if (x > 0) list.pop();
    return (list.pop() ?? 50) + (list[0] ?? 100) + list.length;
  },
  (x) => {
    const spans = [{ low: 0, high: x }];
    let total = 0;
    while (spans.length) {
      const span = spans.pop()!;
      const middle = (span.low + span.high) >> 1;
      if (span.high - span.low > 1) spans.push({ low: span.low, high: middle }, { low: middle, high: span.high });
      total += span.low + 2 * span.high;
    }
    return total;
  },
  (x) => {
    const points = [];
    for (let k = 0; k < x; k++) points.push(vec2f(k, 1));
    return points.at(-1)?.x ?? -1;
  },
  (x) => {
    const queue = new Queue();
    for (let k = 0; k < x; k++) queue.add(k + 3);
    return queue.take() * 10 + queue.take();
  },
  (x) => digitsOf(x * 123).reduce((sum, digit, k) => sum + digit * (k + 1), 0),
  (x) => {
    const list: number[] = [];
    addTwo(list, x);
    addTwo(list, 1);
    list.sort((a, b) => b - a);
    return list[0] - list[3];
  },
  (x) => {
    const list: i32[] = [];
    let top = 0;
    while (top < x) list[top++] = top * 2;
    if (x > 2) list.length = 2;
    if (x > 0) list[0] += 5;
    let sum = list.length;
    for (const item of list) sum += item;
    return sum;
  },
  (x) => {
    const queue = [x];
    for (const item of queue) if (item > 0) queue.push(item - 2);
    return queue.length;
  },
  (x) =>
    [x, 3, -x, 4]
      .filter((item) => item > 0)
      .map((item, k) => item / 2 + k)
      .reduce((sum, item) => sum + item, 0),
  (x, data) => data.filter((item) => item > x + 9).length,
];

export const applyRules = kernel({ arrayCapacity: 20 }, (inputs: readonly i32[], data: readonly i32[], out: f32[]) => {
  for (const [k, rule] of rules.entries()) out[globalId.x * rules.length + k] = rule(inputs[globalId.x], data);
});

export const roomy = kernel({ arrayCapacity: 100 }, (counts: readonly i32[], out: i32[]) => {
  const list = [];
  for (let k = 0; k < counts[globalId.x]; k++) list.push(k);
  out[globalId.x] = list.length + (list.pop() ?? 0);
});
