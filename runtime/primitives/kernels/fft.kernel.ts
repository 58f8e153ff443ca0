// Stockham's FFT. Each pass joins short transforms into longer ones, and leaves them in order in another buffer.
import {
  array,
  globalId,
  kernel,
  localIndex,
  shared,
  vec2f,
  workgroupBarrier,
  workgroupId,
  type Const,
  type f32,
  type i32,
} from '../../lang/index.js';

/** Each length is a power of two, and is given as its bits. */
export interface Pass {
  /** Between the points of a transform: 1, or for columns the width. */
  stride: i32;
  /** Between the inputs of a butterfly. */
  from: i32;
  /** Between its outputs: the stride times the length of the transforms so far. */
  to: i32;
  /** An inverse transform is a forward one between two conjugations. */
  before: vec2f;
  after: vec2f;
}

/** A thread holds 2⁴ points. */
export const LEVELS = 4;
const POINTS = 1 << LEVELS;

const times = (a: vec2f, b: vec2f): vec2f => vec2f(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);

/** e^(−2πi · k / 2^bits). The angle is reduced in integers, and a GPU's own sine may be right to only 11 bits. */
function root(k: i32, bits: i32): vec2f {
  const turn = k << (32 - bits);
  const quadrant = ((turn + (1 << 29)) | 0) >> 30;
  const x: f32 = ((turn << 2) >> 2) * (Math.PI / 2 ** 31);
  const square = x * x;
  const sine = x + x * square * (-1.6666654611e-1 + square * (8.3321608736e-3 - square * 1.9515295891e-4));
  const cosine =
    1 +
    square *
      (-0.5 + square * (4.166664568298827e-2 + square * (-1.388731625493765e-3 + square * 2.443315711809948e-5)));
  const near = quadrant & 1 ? vec2f(-sine, -cosine) : vec2f(cosine, -sine);
  return quadrant & 2 ? near.neg() : near;
}

/** The first four 16th roots, by their number with its bits reversed. */
const TWISTS = [0, 2, 1, 3].map((k) => vec2f(Math.cos((Math.PI * k) / 8), -Math.sin((Math.PI * k) / 8)));

/** Where `points` has output `k` of a butterfly, once it is done. */
const reversed = (k: i32): i32 => ((k & 1) << 3) | ((k & 2) << 1) | ((k & 4) >> 1) | (k >> 3);

/**
 * Butterflies of 2^levels points, which lie interleaved in `points`. Their inputs are point `k` of transforms of
 * 2^bits points.
 */
function butterflies(points: vec2f[], levels: i32, k: i32, bits: i32): void {
  const level = (done: i32): void => {
    if (done >= levels) return;
    const base = root(k, bits + done + 1);
    const gap = POINTS >> (done + 1);
    for (let pair = 0; pair < POINTS / 2; pair++) {
      const block = pair >> (LEVELS - 1 - done);
      const twisted = block < 2 ? base : times(base, TWISTS[block >> 1]);
      const w = block & 1 ? vec2f(twisted.y, -twisted.x) : twisted;
      const [a, b] = [points[pair + block * gap], points[pair + block * gap + gap]];
      const turned = times(w, b);
      points[pair + block * gap] = a.add(turned);
      points[pair + block * gap + gap] = a.sub(turned);
    }
  };
  level(0);
  level(1);
  level(2);
  level(3);
}

const lowBits = (value: i32, bits: i32): i32 => value & ((1 << bits) - 1);

/** Makes room for `bits` more bits at `at`. So it gives a butterfly's first point, where its points are 2^at apart. */
const widen = (value: i32, at: i32, bits: i32): i32 => ((value >> at) << (at + bits)) | lowBits(value, at);

/** A thread for each butterfly, of 2 or 4 points. */
export const joinInThreads = {
  serial: kernel(
    { workgroupSize: 64, boundsChecks: false },
    (levels: i32, input: readonly vec2f[], output: vec2f[], pass: Pass) => {
      const [from, to] = [widen(globalId.x, pass.from, levels), widen(globalId.x, pass.to, levels)];
      const get = (k: i32): vec2f => input[from + (k << pass.from)].mul(pass.before);
      const putPair = (k: i32, a: vec2f, b: vec2f): void => {
        output[to + (k << pass.to)] = a.add(b).mul(pass.after);
        output[to + ((k + levels) << pass.to)] = a.sub(b).mul(pass.after);
      };
      const w = root(lowBits(globalId.x, pass.to) >> pass.stride, pass.to - pass.stride + levels);
      const [a, b] = [get(0), times(w, get(1))];
      let [c, d] = [vec2f(), vec2f()];
      if (levels === 2) {
        const square = times(w, w);
        [c, d] = [times(square, get(2)), times(times(square, w), get(3))];
        putPair(1, a.sub(c), vec2f(b.y - d.y, d.x - b.x));
      }
      putPair(0, a.add(c), b.add(d));
    },
  ),
};

/** A thread for each point of the output. */
export const joinByGathering = kernel(
  { workgroupSize: 64, boundsChecks: false },
  (levels: i32, input: readonly vec2f[], output: vec2f[], pass: Pass) => {
    const butterfly = ((globalId.x >> (pass.to + levels)) << pass.to) | lowBits(globalId.x, pass.to);
    const from = widen(butterfly, pass.from, levels);
    const w = root(globalId.x >> pass.stride, pass.to - pass.stride + levels);
    let sum = vec2f();
    for (let k = (1 << levels) - 1; k >= 0; k--)
      sum = times(sum, w).add(input[from + (k << pass.from)].mul(pass.before));
    output[globalId.x] = sum.mul(pass.after);
  },
);

interface Tiling {
  threads: Const<i32>;
  /** A butterfly has 2^levels points, and more than a thread holds. */
  levels: Const<i32>;
  /** The bits of how many of a workgroup's butterflies are neighbours in the input, and in the output. */
  from: Const<i32>;
  to: Const<i32>;
}

/** Spreads the points that neighbouring threads exchange over the banks. It can be applied to each term of an xor. */
const swizzle = (place: i32): i32 => place ^ ((place >> 4) & 15);

/** A workgroup does its butterflies in stages of up to 16 points, and exchanges the points between stages. */
export const joinInTiles = {
  workgroups: kernel(
    { workgroupSize: 'tiling.threads', boundsChecks: false },
    (tiling: Tiling, input: readonly vec2f[], output: vec2f[], pass: Pass) => {
      const { threads, levels } = tiling;
      const tile = shared<vec2f>(threads * POINTS);
      const points = array<vec2f>(POINTS);
      const teamBits = levels - LEVELS;
      const first = workgroupId.x * (threads >> teamBits);
      const total = input.length >> levels;

      // Which butterfly a thread helps with, and its rank in that team, are chosen so that its loads or stores coalesce.
      const ownOf = (neighbours: i32): i32 =>
        ((localIndex >> (neighbours + teamBits)) << neighbours) | lowBits(localIndex, neighbours);
      const rankOf = (neighbours: i32): i32 => lowBits(localIndex >> neighbours, teamBits);
      const inTile = (own: i32, point: i32): i32 => swizzle(widen(own, tiling.from, levels) | (point << tiling.from));
      const [own, rank] = [ownOf(tiling.to), rankOf(tiling.to)];
      const join = (stageLevels: i32, own: i32, rank: i32, done: i32): void => {
        const bits = pass.to - pass.stride;
        const k = (lowBits(first + own, pass.to) >> pass.stride) | (lowBits(rank, done) << bits);
        butterflies(points, stageLevels, k, bits + done);
      };

      const from =
        widen(Math.min(first + ownOf(tiling.from), total - 1), pass.from, levels) + (rankOf(tiling.from) << pass.from);
      for (let k = 0; k < POINTS; k++) points[k] = input[from + (k << (teamBits + pass.from))].mul(pass.before);
      // The first stage takes the odd levels, since all of a thread's butterflies there have the same twiddles.
      const odd = ((levels - 1) % LEVELS) + 1;
      join(odd, ownOf(tiling.from), 0, 0);
      const start = inTile(ownOf(tiling.from), rankOf(tiling.from) << odd);
      for (let k = 0; k < POINTS; k++)
        tile[start ^ inTile(0, (lowBits(k, LEVELS - odd) << (teamBits + odd)) | lowBits(reversed(k), odd))] = points[k];

      for (let done = odd; done < levels; done += LEVELS) {
        workgroupBarrier();
        for (let k = 0; k < POINTS; k++) points[k] = tile[inTile(own, rank) ^ inTile(0, k << teamBits)];
        join(LEVELS, own, rank, done);
        if (done < teamBits) {
          workgroupBarrier();
          for (let k = 0; k < POINTS; k++)
            tile[inTile(own, widen(rank, done, LEVELS)) ^ inTile(0, k << done)] = points[reversed(k)];
        }
      }

      if (first + own >= total) return;
      const to = widen(first + own, pass.to, levels) + (rank << pass.to);
      for (let k = 0; k < POINTS; k++) output[to + (k << (teamBits + pass.to))] = points[reversed(k)].mul(pass.after);
    },
  ),
};
