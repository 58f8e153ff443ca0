// Functions of whole vectors and matrices.
import { scalarType, isFloat, type MatrixType } from '../ir/types.js';
import type { Builtin, BuiltinTable, Expansion } from './builtin.js';
import { FLOATS, NUMBERS, uniform } from './forms.js';
import type { Signature } from './signature.js';
import { apply, compose, gather, sum, type Term } from './term.js';

const VECTORS = { sizes: [2, 3, 4] } as const;

const inShaders = (name: string, signature: Signature, expand: Expansion): Builtin => ({
  signature,
  wgsl: name,
  glsl: name.toLowerCase(),
  expand,
});

const dot = (a: Term, b: Term): Term => apply('dot', scalarType(a.scalar), a, b);
const length = (v: Term): Term => apply('length', scalarType(v.scalar), v);

function determinant(columns: readonly Term[][]): Term {
  const [first, ...rest] = columns;
  if (rest.length === 0) return first[0];
  return first
    .map((x, row) => x.mul(determinant(rest.map((column) => column.filter((_, other) => other !== row)))))
    .reduce((total, term, row) => (row % 2 === 0 ? total.add(term) : total.sub(term)));
}

function ofConditions(name: string, combine: (a: Term, b: Term) => Term): Builtin {
  return {
    signature: { parameters: ['T'], result: 'S', scalars: ['bool'] },
    wgsl: name,
    glsl: ([x], { args }) => (args[0].type.kind === 'vector' ? `${name}(${x})` : `(${x})`),
    expand: ([x]) => x.parts.reduce(combine),
  };
}

export const GEOMETRY: BuiltinTable = {
  dot: {
    signature: uniform(2, NUMBERS, { ...VECTORS, result: 'S' }),
    wgsl: 'dot',
    glsl: ([a, b], { scalar }) => (isFloat(scalar) ? `dot(${a}, ${b})` : undefined),
    expand: ([a, b]) => sum(a.parts.map((part, index) => part.mul(b.parts[index]))),
  },
  cross: inShaders('cross', uniform(2, FLOATS, { sizes: [3] }), ([{ parts: a }, { parts: b }]) => {
    const term = (i: number, j: number): Term => a[i].mul(b[j]).sub(a[j].mul(b[i]));
    return gather([term(1, 2), term(2, 0), term(0, 1)]);
  }),
  length: inShaders('length', uniform(1, FLOATS, { result: 'S' }), ([v]) =>
    v.type.kind === 'scalar' ? v.call('abs') : dot(v, v).call('sqrt'),
  ),
  distance: inShaders('distance', uniform(2, FLOATS, { result: 'S' }), ([a, b]) => length(a.sub(b))),
  normalize: inShaders('normalize', uniform(1, FLOATS, VECTORS), ([v], body) => v.div(body.let('size', length(v)))),
  reflect: inShaders('reflect', uniform(2, FLOATS, VECTORS), ([incident, normal], body) =>
    incident.sub(normal.mul(body.let('twice', dot(normal, incident).mul(2)))),
  ),
  refract: inShaders(
    'refract',
    { parameters: ['T', 'T', 'S'], result: 'T', scalars: FLOATS, ...VECTORS },
    ([incident, normal, ratio], body) => {
      const cosine = body.let('cosine', dot(normal, incident));
      const k = body.let('k', ratio.mul(ratio).mul(cosine.mul(cosine).sub(1)).add(1));
      const bend = body.let('bend', ratio.mul(cosine).add(k.call('sqrt')));
      return incident.mul(ratio).sub(normal.mul(bend)).unless(k.lt(0), 0);
    },
  ),
  faceForward: inShaders('faceForward', uniform(3, FLOATS, VECTORS), ([normal, incident, reference]) =>
    normal.neg().unless(dot(incident, reference).lt(0), normal),
  ),
  determinant: inShaders('determinant', { parameters: ['square'], result: 'S', scalars: FLOATS }, ([m]) =>
    determinant(m.parts.map((column) => column.parts)),
  ),
  transpose: inShaders('transpose', { parameters: ['matrix'], result: 'transposed', scalars: FLOATS }, ([m]) => {
    const type = m.type as MatrixType;
    const rows = m.parts[0].parts.map((_, row) => gather(m.parts.map((column) => column.parts[row])));
    return compose({ ...type, columns: type.rows, rows: type.columns }, rows);
  }),
  any: ofConditions('any', (a, b) => a.or(b)),
  all: ofConditions('all', (a, b) => a.and(b)),
  // Its argument, in a form that nothing works out ahead. This spells it for vertex and compute shaders.
  opaqueCondition: {
    signature: uniform(1, ['bool'], { sizes: [1] }),
    glsl: ([x], { dialect }) => `(${x} && ${dialect === '300es' ? 'gl_VertexID >= 0' : 'gl_NumWorkGroups.x > 0u'})`,
  },
};
