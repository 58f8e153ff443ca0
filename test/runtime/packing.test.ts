import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layoutOf } from '../../compiler/memory/layout.js';
import type { Type } from '../../compiler/ir/types.js';
import { structCode } from '../../compiler/output/struct-code.js';
import { defineStruct } from '../../runtime/compiled.js';
import type { Layout } from '../../runtime/core/format.js';
import { slotsOf } from '../../runtime/core/layout.js';
import { packElements } from '../../runtime/core/pack.js';
import { unpackElements } from '../../runtime/core/unpack.js';
import { mat2x2f, vec3f } from '../../runtime/lang/index.js';
import { Matrix } from '../../runtime/lang/matrix.js';
import { vectorOf } from '../../runtime/lang/vector.js';
import { expectThrow, range } from './suites/helpers.js';

const scalar = fc.constantFrom('f32', 'f16', 'i32', 'u32', 'bool');
const size = fc.constantFrom(2, 3, 4);
const names = ['a', 'x', 'length', '__proto__', 'constructor', 'größe', 'a"b\n*/', 'view'];

const { struct } = fc.letrec((tie) => ({
  type: fc.oneof(
    { maxDepth: 3 },
    fc.record({ kind: fc.constant('scalar'), scalar }),
    fc.record({ kind: fc.constant('vector'), scalar, size }),
    fc.record({ kind: fc.constant('matrix'), scalar: fc.constantFrom('f32', 'f16'), columns: size, rows: size }),
    fc.record({ kind: fc.constant('array'), element: tie('type'), length: fc.integer({ min: 1, max: 3 }) }),
    tie('struct'),
  ),
  struct: fc
    .uniqueArray(fc.record({ name: fc.constantFrom(...names), type: tie('type') }), {
      minLength: 1,
      maxLength: 4,
      selector: ({ name }) => name,
    })
    .map((fields) => ({ kind: 'struct', name: 'Sample', fields })),
}));

/** A value whose scalars count up, apart from its booleans, which are true. */
function valueOf(layout: Layout, next: () => number): unknown {
  const vector = (kind: any, length: number) => vectorOf(kind, range(length, next));
  switch (layout.kind) {
    case 'scalar':
      return layout.scalar === 'bool' ? next() > 0 : next();
    case 'vector':
      return vector(layout.scalar, layout.length);
    case 'matrix':
      return new Matrix(range(layout.columns).map(() => vector(layout.scalar, layout.rows)));
    case 'array':
      return range(layout.length).map(() => valueOf(layout.element, next));
    case 'struct':
      return Object.fromEntries(layout.fields.map((field) => [field.name, valueOf(field.layout, next)]));
  }
}

const withCode = (layout: any) => defineStruct(layout, (0, eval)(`(${structCode(layout)})`));

test('any struct survives packing, with its generated code and without', () => {
  const survives = (type: unknown) => {
    const layout = layoutOf(type as Type) as Extract<Layout, { kind: 'struct' }>;
    let count = 0;
    const elements = range(2).map(() => valueOf(layout, () => 1 + (count++ % 2000)));
    const packed = [defineStruct(layout), withCode(layout)].map((dataType) => {
      const bytes = packElements(dataType, elements);
      expect(JSON.stringify(unpackElements(dataType, bytes.buffer as ArrayBuffer))).toBe(JSON.stringify(elements));
      return bytes;
    });
    expect(packed[1]).toEqual(packed[0]);
    const view = new DataView(packed[1].buffer);
    slotsOf(layout).forEach(([offset, kind], index) => {
      if (kind === 'f32') expect(view.getFloat32(offset, true)).toBe(1 + (index % 2000));
    });
  };
  fc.assert(fc.property(struct, survives), { seed: 1, numRuns: 150 });
});

test('generated code still says where a mistake is', () => {
  const point = {
    kind: 'struct',
    name: 'Point',
    fields: [{ name: 'at', type: { kind: 'vector', scalar: 'i32', size: 2 } }],
  };
  const fields = [{ name: 'points', type: { kind: 'array', element: point, length: 2 } }];
  const Path = withCode(layoutOf({ kind: 'struct', name: 'Path', fields } as Type));
  const good = { at: [1, 2] };
  expectThrow(() => packElements(Path, [{ points: [good, {}] }]), 'argument', /^data\[0\].points\[1\].at is missing/);
  expectThrow(
    () => packElements(Path, [{ points: [good, good, good] }]),
    'argument',
    /points must be .*\[2\], not 3 values/,
  );
  expectThrow(
    () => packElements(Path, [{ points: [good, { at: [1, 0.5] }] }]),
    'argument',
    /points\[1\].at.* must be a 32-bit integer/,
  );
  expectThrow(() => packElements(Path, [null]), 'argument', /^data\[0\] must be \{ points/);
});

test('a vector may be any object with its components', () => {
  class Vector3 {
    x = 1;
    y = 2;
    z = 3;
    length() {}
  }
  const bytesOf = (type: any, value: unknown) => [...new Uint8Array(packElements(type, [value]).buffer)];
  for (const given of [new Vector3(), structuredClone(vec3f(1, 2, 3))])
    expect(bytesOf(vec3f, given)).toEqual(bytesOf(vec3f, [1, 2, 3]));
  expect(bytesOf(mat2x2f, structuredClone(mat2x2f(1, 2, 3, 4)))).toEqual(bytesOf(mat2x2f, [1, 2, 3, 4]));
  expectThrow(() => bytesOf(vec3f, { x: 1, y: 2 }), 'argument', /^data\[0\].z is missing/);
  expectThrow(() => bytesOf(vec3f, { x: 1, y: 2, z: 3, w: 4 }), 'argument', /must be vec3<f32>/);
});
