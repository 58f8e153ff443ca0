// That the passes do their work. The conformance topics `ranges` and `elements` show that they do no more.
import { beforeAll, describe, expect, test, vi } from 'vitest';
import { changedFields } from '../../compiler/analysis/changed-fields.js';
import { defaultWorkgroupSizes } from '../../compiler/analysis/workgroup.js';
import { binary, literal, read } from '../../compiler/ir/build.js';
import { dump } from '../../compiler/ir/dump.js';
import type { Kernel, Statement, Variable } from '../../compiler/ir/nodes.js';
import { I32 } from '../../compiler/ir/types.js';
import { validate } from '../../compiler/ir/validate.js';
import { OPTIMISE } from '../../compiler/passes/optimise/index.js';
import { findOwnElement, moveOwnElementsAsRows } from '../../compiler/passes/optimise/own-elements.js';
import { runPasses } from '../../compiler/passes/run.js';
import { Namer } from '../../compiler/targets/namer.js';
import { lowerKernels } from '../support/compile.js';

const CHECKS: [isProven: boolean, body: string][] = [
  [true, 'if (i < a.length) a[i] = 1;'],
  [true, 'if (i >= a.length || i === 0) return; if (i > 0) a[i - 1] = a[i];'],
  [true, 'if (i < a.length - 1) a[i + 1] = a[i];'],
  [true, 'for (let k = 0; k < a.length; k++) a[k] = k;'],
  [true, 'for (let k = a.length - 1; k >= 0; k--) a[k] = k;'],
  [false, 'for (let k = a.length; k >= 0; k--) a[k] = k;'],
  [false, 'for (let k = a.length - 1; k >= 0; k -= n) a[k] = k;'],
  [true, 'const end = Math.min(n, a.length); for (let k = 0; k < end; k++) a[k] = k;'],
  [
    true,
    'for (let step = 32; step > 0; step >>= 1) if (localIndex < step) tile[localIndex] += tile[localIndex + step];',
  ],
  [true, 'tile[n & 63] = tile[i % 64] + tile[Math.floor(localIndex / 3)];'],
  [false, 'if (n < a.length) a[n] = 1;'],
  [false, 'if (i <= a.length) a[i] = 1;'],
  [false, 'if (i < a.length) a[i + 1] = 1;'],
  [false, 'if (n >= 0 && n + 1 < a.length) a[n] = 1;'],
  [false, 'for (let k = i; k < a.length; k += 64) a[k] = 1;'],
  [false, 'let k = i; if (k < a.length) { k++; a[k] = 1; }'],
  [false, 'a[i % a.length] = 1;'],
  [false, 'tile[n % 64] = 1;'],
];

const STRUCTS: [changed: number[] | undefined, body: string][] = [
  [[2], 'p[i].life -= 1;'],
  [[2], 'p[i] = { ...p[i], life: 0 };'],
  [[1], 'const q = copy(p[i]); q.vel = q.pos; p[i] = q;'],
  [[0, 1], 'p[i] = { pos: p[i].vel, vel: p[i].pos, life: p[i].life };'],
  [undefined, 'p[i].life = p[i + 1].life;'],
  [undefined, 'if (globalId.y > 0) p[i].life = 0;'],
  [undefined, 'if (turn[0].add(1) > 0) p[i].life = 0;'],
  [[2], 'if (i < w) p[globalId.y * w + i].life = 0;'],
  [[2], 'if (i >= 64 || w < 0) return; p[(globalId.y << 6) + i].life = 0;'],
  [[2], 'p[globalId.y * threadCount.x + i].life = 0;'],
  [[2], 'if (i < w && globalId.y < 5) p[(globalId.z * 5 + globalId.y) * w + i].life = 0;'],
  [undefined, 'p[globalId.y * w + i].life = 0;'],
  [undefined, 'if (i <= w) p[globalId.y * w + i].life = 0;'],
  [undefined, 'if (i < w) return; p[globalId.y * w + i].life = 0;'],
  [undefined, 'if (i < w && globalId.z > 0) p[globalId.y * w + i].life = 0;'],
  [undefined, 'if (i < w) p[(globalId.z * 5 + globalId.y) * w + i].life = 0;'],
];

let kernels: Record<string, Kernel>;
beforeAll(async () => {
  kernels = await lowerKernels(`
    import { array, copy, globalId, kernel, localIndex, shared, threadCount, type Atomic, type f32, type i32, type vec3f } from 'typekernel';
    interface Particle { pos: vec3f; vel: vec3f; life: f32 }
    ${CHECKS.map(([, body], k) => `export const check${k} = kernel({ workgroupSize: 64 }, (a: i32[], n: i32) => { const tile = shared<i32>(64); const i = globalId.x; ${body} });`).join('\n')}
    ${STRUCTS.map(([, body], k) => `export const struct${k} = kernel((p: Particle[], turn: Atomic<i32>[], w: i32) => { const i = globalId.x; ${body} });`).join('\n')}
    export const divides = kernel((a: i32[], n: i32) => {
      a[0] = Math.floor(globalId.x / 3) + (globalId.x % 8) + (n % 3);
    });
    export const unrolls = kernel((a: i32[]) => {
      const sums = array<i32>(3);
      const unused = a[5] * 2;
      for (let row = 0; row < 3; row++) for (let k = 0; k <= row; k++) sums[k] += row * 10 + 1;
      a[0] = sums[1];
    });
    export const volume = kernel((a: i32[]) => {
      a[globalId.z] = 1;
    });`);
});

const optimised = (name: string) => dump(runPasses(kernels[name], OPTIMISE));

test.each(CHECKS.map(([isProven, body], k) => [isProven, body, k] as const))(
  'checks removed is %s for %s',
  (isProven, _, k) => {
    expect(/\[[^!\]]/.test(optimised(`check${k}`))).toBe(!isProven);
  },
);

test('only a division whose sign is unknown keeps its polyfill', () => {
  expect(optimised('divides').match(/@\w+\(/g)).toEqual(['@intRemainder(']);
});

test('loops over a local array are written out, with constants folded and dead code gone', () => {
  const text = optimised('unrolls');
  expect(text).not.toMatch(/loop|unused|\*/);
  expect(text).toContain('sums[!2i32] = (sums[!2i32] + 21i32)');
});

test.each(STRUCTS.map(([changed, body], k) => [changed, body, k] as const))(
  'the fields that change are %j in %s',
  (changed, _, k) => {
    const kernel = kernels[`struct${k}`];
    const [buffer] = kernel.parameters;
    expect(findOwnElement(kernel, buffer) ? [...changedFields(kernel.body, buffer)] : undefined).toEqual(changed);
  },
);

test('a row that did not change is not stored', () => {
  const text = dump(runPasses(kernels.struct1, [moveOwnElementsAsRows]));
  expect(text.match(/p\[@globalId.x\]\[!\d\w+\] =/g)).toEqual(['p[@globalId.x][!1i32] =']);
});

test('default workgroups follow the dimensions in use, and the last fits compatibility mode', () => {
  for (const [name, dimensions] of Object.entries({ divides: 1, struct5: 2, volume: 3 })) {
    const sizes = defaultWorkgroupSizes(kernels[name]);
    for (const size of sizes) expect(size.filter((extent) => extent > 1)).toHaveLength(dimensions);
    expect(sizes.at(-1)!.reduce((product, extent) => product * extent)).toBeLessThanOrEqual(128);
  }
});

describe('the validator', () => {
  const span = { source: { path: '/k.ts', name: 'k.ts', text: '', lineStarts: [0] }, start: 0, end: 0 };
  const x: Variable = { name: 'x', type: I32, space: 'value', span };
  const one = literal('i32', 1);
  const declare = (value = one): Statement => ({ kind: 'let', variable: x, value, span });
  const label = { name: 'loop' };

  test.each<[string, Statement[]]>([
    ['not in scope', [declare(read(x))]],
    ['declared twice', [declare(), declare()]],
    ['is f32, but should be i32', [declare(literal('f32', 1))]],
    ['<< does not take i32 and i32', [declare(binary('<<', one, one))]],
    [
      'cannot be written',
      [declare(), { kind: 'store', place: { root: x, path: [], type: I32, span }, value: one, span }],
    ],
    ['nothing to leave', [{ kind: 'loop', label, body: [], continuing: [{ kind: 'break', label, span }], span }]],
  ])('says "%s"', (complaint, body) => {
    expect(() => validate({ ...kernels.volume, body })).toThrow(complaint);
  });

  test('names the pass that broke the kernel', () => {
    const breaksIt = (kernel: Kernel): Kernel => ({ ...kernel, parameters: [] });
    expect(() => runPasses(kernels.volume, [breaksIt])).toThrow(/After .*a is not in scope/);
    vi.stubEnv('TYPEKERNEL_VALIDATE', '1');
    expect(() => runPasses(kernels.volume, [breaksIt])).toThrow(/After pass breaksIt.*a is not in scope/);
    vi.unstubAllEnvs();
  });
});

test('the namer gives distinct, allowed names, and the wanted ones where it can', () => {
  const globals = new Namer({ unicode: false, isReserved: (name) => name === 'in' || name.startsWith('gl_') });
  const wanted = [
    'speed',
    'speed',
    'speed_1',
    'in',
    'gl_x',
    'gl',
    'gl',
    'größe',
    '__proto__',
    '_',
    '$',
    '9',
    'x'.repeat(2000),
    'x'.repeat(2001),
  ];
  const names = wanted.map((name) => globals.name({}, name));
  expect(names[0]).toBe('speed');
  expect(new Set(names).size).toBe(wanted.length);
  for (const name of names) expect(name).toMatch(/^(?!in$|gl_|.*__)[a-z]\w{0,63}$/);
  expect(names).not.toContain(globals.scope().fresh('speed'));
  expect([globals.scope().fresh('local'), globals.scope().fresh('local')]).toEqual(['local', 'local']);
});
