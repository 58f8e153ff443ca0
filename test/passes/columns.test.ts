import { expect, test } from 'vitest';
import { accessesOf } from '../../compiler/analysis/access.js';
import { dump } from '../../compiler/ir/dump.js';
import { mergeColumns } from '../../compiler/passes/lower/columns/merge.js';
import { splitColumns } from '../../compiler/passes/lower/columns/split.js';
import { diagnosticsOf } from '../support/compile.js';
import { beforeAndAfter, irOf } from './harness.js';

const declarations = `interface P { a: i32; b: i32; c: i32 }
  function sum(p: P): i32 { return p.a + p.b; }`;

test('splitColumns gives each field a buffer', async () => {
  const source = '(p: Columns<P>) => { p[0] = p[p.length - 1]; p[1].b += 1; }';
  expect(await beforeAndAfter(splitColumns, source, { declarations })).toMatchInlineSnapshot(`
    "
    kernel k(p: P[]) {
      p[0i32] = p[(p.length - 1i32)]
      p[1i32].b = (p[1i32].b + 1i32)
    }
    ⇩
    kernel k(p.a: i32[], p.b: i32[], p.c: i32[]) {
      let index: i32 = (p.a.length - 1i32)
      let element: P = P(p.a[index], p.b[index], p.c[index])
      p.a[0i32] = element.0
      p.b[0i32] = element.1
      p.c[0i32] = element.2
      p.b[1i32] = (p.b[1i32] + 1i32)
    }
    "
  `);
});

test.each([
  ['p[i].b += 1;', 'b read-write'],
  ['p[i].c = sum(p[i + 1]);', 'a read, b read, c write'],
  ['p[i] = { ...p[i], b: 1 };', 'b write'],
  ['const q = copy(p[i]); q.c += 1; p[i] = q;', 'c read-write'],
  ['p[i] = { ...p[i + 1], b: 1 };', 'a read-write, b write, c read-write'],
])('%s touches only %s', async (body, touched) => {
  const kernel = splitColumns(await irOf(`(p: Columns<P>) => { const i = globalId.x; ${body} }`, declarations));
  const accesses = accessesOf(kernel.body);
  const used = kernel.parameters.filter((column) => accesses.has(column));
  expect(used.map((column) => `${column.name.slice(2)} ${accesses.get(column)}`).join(', ')).toBe(touched);
});

test('mergeColumns saves just the bindings past eight, by the columns that are only read', async () => {
  const others = [...'uvwxyz'];
  const source = `(p: Columns<P>, ${others.map((name) => `${name}: i32[]`).join(', ')}) => {
    p[0].a = p[globalId.x].b + p[1].c + ${others.map((name) => `${name}[0]`).join(' + ')};
  }`;
  const { kernel, merges } = mergeColumns(splitColumns(await irOf(source, declarations)));
  expect(merges).toMatchObject([{ parameter: 9, columns: [{ parameter: 1 }, { parameter: 2 }] }]);
  expect(dump(kernel)).toMatchInlineSnapshot(`
    "kernel k(p.a: i32[], p.b: i32[], p.c: i32[], u: i32[], v: i32[], w: i32[], x: i32[], y: i32[], z: i32[], merged columns: u32[], p.b offset: i32, p.c offset: i32) {
      if (0i32 < p.a.length) {
        var p.b_value: i32 = 0i32
        if ((@globalId.x >= 0i32) && (@globalId.x < p.b.length)) {
          let at: i32 = (p.b offset + @globalId.x)
          p.b_value = i32(merged columns[!at])
        }
        var p.c_value: i32 = 0i32
        if (1i32 < p.c.length) {
          let at#1: i32 = (p.c offset + 1i32)
          p.c_value = i32(merged columns[!at#1])
        }
        var u_value: i32 = 0i32
        if (0i32 < u.length) {
          u_value = u[!0i32]
        }
        var v_value: i32 = 0i32
        if (0i32 < v.length) {
          v_value = v[!0i32]
        }
        var w_value: i32 = 0i32
        if (0i32 < w.length) {
          w_value = w[!0i32]
        }
        var x_value: i32 = 0i32
        if (0i32 < x.length) {
          x_value = x[!0i32]
        }
        var y_value: i32 = 0i32
        if (0i32 < y.length) {
          y_value = y[!0i32]
        }
        var z_value: i32 = 0i32
        if (0i32 < z.length) {
          z_value = z[!0i32]
        }
        p.a[!0i32] = (((((((p.b_value + p.c_value) + u_value) + v_value) + w_value) + x_value) + y_value) + z_value)
      }
    }"
  `);
});

test.each([
  ['(p: Columns<vec3f>) => {}', /Columns needs a struct, and vec3f has no fields/],
  ['(p: { inner: Columns<P> }[]) => {}', /The field inner, .* is a buffer/],
  ['(p: Readonly<Columns<P>>) => { p[0].a = 1; }', /readonly/i],
])('%s is refused', async (source, message) => {
  const reports = await diagnosticsOf(`import { kernel, type Columns, type i32, type vec3f } from 'typekernel';
    ${declarations}
    export const k = kernel(${source});`);
  expect(reports).toMatchObject([{ line: 4, message: expect.stringMatching(message) }]);
});
