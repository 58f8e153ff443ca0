// Code that tempts the optimiser to drop a check, or to fold, wrongly. Each rule also runs as plain JavaScript.
import { array, globalId, i32, kernel, u32, workgroupBarrier, type FixedArray } from 'typekernel';

type Rule = (x: i32, data: readonly i32[], four: Readonly<FixedArray<i32, 4>>) => i32;

const over = (rules: readonly Rule[]) =>
  kernel((inputs: readonly i32[], data: readonly i32[], four: FixedArray<i32, 4>, out: i32[]) => {
    const i = globalId.x;
    for (const [k, rule] of rules.entries()) out[i * rules.length + k] = rule(inputs[i], data, four);
  });

export const indexRules: readonly Rule[] = [
  (x, data) => (x < data.length ? data[x] : -1),
  (x, data) => (x < 6 ? data[x] : -1),
  (x, _, four) => (x < 4 ? four[x] : -1),
  (x, data) => (x >= 0 && x <= data.length ? data[x] : -1),
  (x, data) => (x >= 0 && x < data.length ? data[x + 1] + 100 * data[x - 1] : -1),
  (x, data) => (x > 0 && x < data.length - 1 ? data[x + 1] + 100 * data[x + 2] : -1),
  (x, data) => (x >= 0 && ((x + 1) | 0) < data.length ? data[x] : -1),
  (x, data, four) => (x >= 0 && x < data.length ? four[x] : -1),
  (x, data) => (x >= 0 && x < data.length && data[data[x] - 9] > 12 ? 1 : 0),
  (x, data) => (x < 0 || x >= data.length ? data[x] : -1),
  (x, data, four) => (x >= 0 && x < Math.max(data.length, 2) ? four[x] : -1),
  (x, _, four) => four[x % 4] + 100 * four[x & 4] + 10000 * four[Math.min(x, 3)],
  (x, _, four) => four[Math.abs(x) >> 29] + 100 * four[x >>> 29] + 10000 * four[(x & 3) ^ (x & 6)],
  (x, _, four) => four[Math.imul(x & 0xffff, 0x10000) >> 30],
  (x, _, four) => four[-1 + (x & 0)] + four[4 + (x & 0)] + four[3 + (x & 0)],
  (x, _, four) => {
    let at = x;
    if (at < 0 || at > 3) return -1;
    at++;
    return four[at];
  },
  (x, _, four) => {
    let at = 1;
    const wasInRange = at < 4;
    if (x > 2) at = x;
    return wasInRange ? four[at] : -1;
  },
  (x, _, four) => {
    let at = 0;
    found: {
      at = 9;
      if (x > 3) break found;
      at = 2;
    }
    return four[at];
  },
];
export const indices = over(indexRules);

export const loopRules: readonly Rule[] = [
  (x, data) => {
    let sum = 0;
    for (let k = x & 3; k <= data.length; k++) sum += data[k] + 1;
    return sum;
  },
  (x, _, four) => {
    let sum = 0;
    for (let k = 0; k < 4; k++) {
      if (k === x) k += 2;
      sum += four[k];
    }
    return sum;
  },
  (x, _, four) => {
    let sum = 0;
    for (let k = 3, turns = 0; k < 4 && turns < 6; k -= x & 1, turns++) sum += four[k];
    return sum;
  },
  (_, __, four) => {
    let sum = 0;
    for (let k = 1, turns = 0; k < 4 && turns < 3; k = (k + 0x7fffffff) | 0, turns++) sum += four[k] + 1;
    return sum;
  },
  (x, _, four) => {
    let [at, sum] = [0, 0];
    for (let k = 0; k < (x & 7); k++) {
      sum += four[at];
      if (k === 0) continue;
      at += 3;
    }
    return sum + four[at];
  },
  (x, data) => {
    let at = x & 3;
    while (data[at] !== 0) at++;
    do at--;
    while (data[at] > 11);
    return at;
  },
  (x) => {
    const squares = array<i32>(5);
    let k = 0;
    for (; k < 5; k += 2) squares[k] = k * k + (x & 3);
    return squares[4] + 100 * squares[1] + 1000 * k;
  },
  (x) => {
    const cells = array<i32>(4);
    for (let row = 0; row < 4; row++) {
      for (let k = 0; k <= row; k++) {
        let step = x & 7;
        step += k;
        cells[k] += step;
      }
      if (cells[row] === 5) return -row;
    }
    return cells[0] + 100 * cells[3];
  },
  (x) => {
    const marks = array<i32>(4);
    for (let k = 3; k >= 0; k--) {
      if (k === (x & 3)) break;
      marks[k] = k + 1;
    }
    return marks[0] + marks[1] + marks[2] + marks[3];
  },
  (x, data) => {
    for (let k = 0; k <= 0x7fffffff; k++) if (data[k] === 0 || k === x) return k;
    return -1;
  },
  (x, data) => {
    let k = -2_000_000_000;
    for (; k < 2_000_000_000; k++) if (data[k & 7] === 0 || k + 2_000_000_000 === x) break;
    return k;
  },
  (x) => {
    const cells = [x, 5, 7];
    let [digest, turns] = [3, 0];
    do digest = (Math.imul(digest, 31) + cells[x & 1]) | 0;
    while (x < 0 && ++turns < 3);
    return digest;
  },
  (x, data) => {
    let [at, found] = [x & 7, 0];
    for (;;) {
      found = data[at++] + 1;
      if (found % 4 === 1) break;
    }
    return found;
  },
  (x, data) => {
    let sum = 0;
    for (let k = data.length - 1, turns = 0; k >= 0 && turns < 4; k -= (x & 3) - 1, turns++) sum += data[k] + 1;
    for (let k = data.length - 1; k >= 0; k -= 2) sum += data[k] + data[k + 1];
    return sum;
  },
  (x) => {
    const zeros = [0, 0];
    let last = x;
    for (let k = 0; k <= (x & 3); k += 2) last = (k < zeros.length ? zeros[k] : 7) & 3;
    return last;
  },
  (x, data) => {
    const near = [data[x & 3], x, data[x & 1] - 12];
    for (let k = 0; k < 3; k++) {
      const value = near[k] ^ 1;
      if (value < 0) return 7;
    }
    return 8;
  },
];
export const loops = over(loopRules);

/** Steps that must not happen on the turn that breaks. */
export const stepRules: readonly Rule[] = [
  (x, data) => {
    const state = { total: 0, row: [1, x], step: 8 };
    for (let k = 0; k < 3; k++, state.total ^= state.step) if (x <= data[x & 3] - 10) break;
    return state.total;
  },
  (x, data) => {
    let total = 0;
    for (let k = 0; k < 3; k++, total += 5) if (x <= data[x & 3] - 10) break;
    return total;
  },
  (x) => {
    let total = 0;
    for (let k = 0; k < 3; total += 5, k++) if (x === k) break;
    return total;
  },
  (x) => {
    let total = 0;
    for (let k = 0; k < 4; k++, total += 5) {
      if (x === k + 4) continue;
      if (x === k) break;
      total += 100;
    }
    return total;
  },
  (x) => {
    let k = 0;
    for (; k < 3; k++) if (x === k) break;
    return k;
  },
  (x) => {
    const state = { k: 0, total: 0 };
    for (; state.k < 3; state.total += 5) if (x === state.k++) break;
    return state.total;
  },
  (x) => {
    const state = { k: 0, row: [1, x] };
    for (; state.k < 3; state.k++) if (x === state.k) break;
    return state.k;
  },
];
export const steps = over(stepRules);

/** Unrolling gives each turn a statement of its own that is no different from the others. */
export const returnsEarly = kernel((inputs: readonly i32[], out: i32[]) => {
  const near = [inputs[globalId.x], inputs[globalId.x + 1]];
  for (let k = 0; k < 2; k++) {
    const value = near[k] ^ 1;
    if (value < 0) return;
  }
  out[globalId.x] = 1;
});

export const waitsSometimes = kernel({ workgroupSize: 4 }, (inputs: readonly i32[], out: i32[]) => {
  const counts = [inputs.length, -inputs.length];
  for (let k = 0; k < 2; k++) {
    const value = counts[k] ^ 1;
    if (value < 0) workgroupBarrier();
  }
  out[globalId.x] = inputs[globalId.x];
});

const leadingZeros = (x: i32): i32 => Math.clz32(x);

export const divisionRules: readonly Rule[] = [
  (x) => Math.floor(x / 4),
  (x) => (x / 4) | 0,
  (x) => x % 4,
  (x) => Math.ceil((x & 15) / 4),
  (x) => (x >= 0 ? Math.floor(x / 3) + (x % 3) : -1),
  (x) => (x >= 0 ? ((x + 1) | 0) % 8 : -1),
  (x) => (x >= 0 ? (((x + 1) | 0) / 3) | 0 : -1),
  (x) => (100 / (x & 3)) | 0,
  (x) => (100 % (x & 3)) | 0,
  (x) => Math.floor((x & 255) / ((x & 3) - 4)),
  (x) => (x >= 0 && ((x + 1) | 0) > x ? 1 : 0),
  (x) => (x >>> 0 > 5 ? 1 : 0) + (x > 5 ? 2 : 0) + (x !== 5 && x >= 5 && x <= 5 ? 4 : 0),
  (x) => i32(x / -1),
  (x) => u32(x / ((x & 1) - 1 || 3)) | 0,
  (x) => (x & 1) + leadingZeros(0),
];
export const divisions = over(divisionRules);
