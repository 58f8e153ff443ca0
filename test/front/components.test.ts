import { expect, test } from 'vitest';
import { diagnosticsOf, warningsOf } from '../support/compile.js';

const source = (body: string, before = '') => `
import { array, copy, globalId, kernel, vec3f, type f32, type i32 } from 'typekernel';
const UP = vec3f(0, 1, 0); ${before}
export const k = kernel((f: f32[], s: i32[], vs: vec3f[], fixed: readonly vec3f[], g: vec3f) => {
${body}
});`;

test.each([
  ['TK1008', 'f[0] = UP.y;', 'UP.y = 2;'],
  ['TK1201', 'g.x = 1;'],
  ['TK1201', 'const v = fixed[0]; v.x = 1;'],
  ['TK1008', 'const v = UP; v.x = 1;'],
  ['TK1201', 'g.add(1).x = 1;'],
  ['TK1202', 'const v = vs[0]; vs[s[0]] = vec3f(); v.x = 1;'],
  ['TK1207', 'const v = vec3f(); vs[0] = v.add((v.y = f[0]));'],
  ['TK1207', 'vs[1] = vs[0]; vs[0].x = 1;'],
  ['TK1008', 'let v = UP; if (s[0]) v = vec3f(); v.x = 1;'],
  ['TK1207', 'const v = s[0] ? vs[0] : vs[1]; v.x = 1;'],
  ['TK1207', 'const v = vec3f(f[0]), o = { v }; o.v.x = 1; f[1] = v.x + o.v.x; v.y = 2; f[2] = o.v.y;'],
  [
    'TK1207',
    'const v = vec3f(), a = array<vec3f>(3); for (let k = 0; k < 3; k++) a[k] = v; a[0].x = 1; f[0] = a[1].x;',
  ],
  [
    'TK1207',
    'const v = vec3f(f[0]); let r = new R(v); if (s[0]) r = new S(vec3f()); nudge(r.at); f[0] = v.x;',
    'class R { constructor(public at: vec3f) {} } class S extends R { n = 1; } function nudge(v: vec3f) { v.x++; }',
  ],
])('%s: %s', async (code, body, before = '') => {
  expect((await diagnosticsOf(source(body, before))).map((report) => report.code)).toEqual([code]);
});

test.each([
  [['TK1502'], 'vs[globalId.x >> 2][globalId.x & 3] = 1;'],
  [['TK1502'], 'vs[globalId.x][globalId.y] = 1;'],
  [['TK1502'], 'const i = globalId.x; if (i & 1) vs[i >> 1].x = 1; else vs[i >> 1].y = 2;'],
  [[], 'vs[globalId.x][globalId.x % 3] = 1;'],
  [[], 'const v = vs[s[globalId.x]]; if (v.x < 0) v.x = 0; if (v.y < 0) v.y = 0;'],
  [[], 'const v = copy(UP), w = vec3f(g); v.x = w.y = 1; vs[0] = v.add(w); vs[0].z = 2;'],
])('warns %j: %s', async (codes, body) => {
  expect((await warningsOf(source(body))).map(({ code }) => code)).toEqual(codes);
});
