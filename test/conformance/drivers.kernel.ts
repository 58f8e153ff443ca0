// Shapes of code that a driver gets wrong. The cases call the same rules as plain JavaScript.
import { globalId, kernel, shared, vec3f, vec3i, vec4f, vec4i, vec4u, type i32, type Image2D } from 'typekernel';

export type Rule = (t: i32, x: i32) => number;

/** The optimiser can tell that this never returns. */
function spin(x: i32): i32 {
  for (let k = 0; ; k++) if ((x & 3) > 5) return k;
}

export const rules: Rule[] = [
  (t, x) => (x > 1000 ? spin(x) + spin(t) : t),
  (t, x) => {
    const list = Array.from({ length: 8 }, (_, k) => ({ a: k, b: 77 }));
    for (let k = 0; k < 3; k++) list[x & 7].b = (list[0].b + t + k) | 0;
    return list[0].b * 3 + list[1].a;
  },
  (t, x) => {
    const rows = [
      [1, 2],
      [3, 4],
    ];
    for (let k = 0; k < 3; k++) rows[1][x & 1] = (rows[1][0] + t + k) | 0;
    return rows[1][0] * 3 + rows[1][1];
  },
  (t, x) => {
    const list = [
      { a: 0, b: 77 },
      { a: 0, b: 0 },
    ];
    let digest = t;
    for (let k = 0; k < 3; k++) {
      list[x & 1] = { a: list[0].b, b: digest };
      digest = Math.imul(digest, 31);
    }
    return list[0].b * 3 + list[1].a;
  },
  (t, x) =>
    vec3i(x, x, Math.min(x, x))
      .div(7)
      .sub(vec3i(x, x * x, t)).z,
  (t, x) => vec3i(t * 5, t * 5, t).sub(vec3i(x).mod(7)).z,
  (t, x) => vec3f((t & 7) * 0.25).sub((x & 1) * 1.5).y,
  (t, x) => vec3f((t & 15) * 0.25, (x & 7) * 0.5, 1).add(vec3f((x & 3) * 1.5, (t & 3) * 1.25, 2)).y,
  (t, x) => vec4f((x & 7) * -0.75).add(vec4f(0, 0, 0, (t & 15) * 1.5)).w,
  (t, x) => {
    const a = vec3f((t & 3) * 0.75);
    const b = vec3f((x & 15) * 2.5);
    return a.sub(b).z;
  },
  (t, x) => {
    const list = [3, 1, 4, t];
    return x < list.length ? (list[x] ?? 0) : 7;
  },
];

export const shapes = kernel((xs: readonly i32[], out: number[]) => {
  for (const [k, rule] of rules.entries()) out[globalId.x * rules.length + k] = rule(globalId.x, xs[globalId.x]);
});

export const narrowTexels = kernel(
  (shorts: Image2D<'rgba16sint'>, halves: Image2D<'rgba16float'>, fractions: Image2D<'rgba8unorm'>, out: number[]) => {
    out[3 * globalId.x] = shorts.load(globalId.xy).x & 65535;
    out[3 * globalId.x + 1] = halves.load(globalId.xy).x * 4097;
    out[3 * globalId.x + 2] = Math.round(fractions.load(globalId.xy).x * 65535);
  },
);

export const largeTexels = kernel(
  (xs: readonly i32[], signed: Image2D<'rgba8sint'>, unsigned: Image2D<'rgba16uint'>) => {
    signed.store(globalId.xy, vec4i(xs[globalId.x] * 50));
    unsigned.store(globalId.xy, vec4u((xs[globalId.x] + 3) * 9000));
  },
);

export function afterStores(list: { a: i32; b: i32 }[], x: i32): i32 {
  for (let k = 1; k < 4; k++) list[x & 3].b = list[0].b + k;
  return list[0].b;
}

export const sharedStores = kernel({ workgroupSize: 1 }, (xs: readonly i32[], out: i32[]) => {
  out[globalId.x] = afterStores(shared<{ a: i32; b: i32 }>(4), xs[globalId.x]);
});
