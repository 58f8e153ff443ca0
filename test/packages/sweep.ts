// Calls each pure numeric function of gl-matrix and of three.js's math folder in a kernel, and compares it with the same
// source run by Node. The functions and their arguments' types are read from the packages' own doc comments.
import { readdirSync, readFileSync } from 'node:fs';
import * as gl from 'gl-matrix';
import * as three from 'three';
import { f32, type Device } from 'typekernel';
import { CompileError, type Report } from '../../compiler/diagnostics/report.js';
import { loadKernels } from '../support/compile.js';
import { besidePackages } from './support.js';

export interface Subject {
  name: string;
  /** Reads `x` and writes `o`. */
  body: string;
}

export type Outcome = { name: string } & ({ kind: 'right' } | { kind: 'refused' | 'wrong'; why: string });

const INPUTS = 72;
const ROUNDS = 12;
const GL_SIZES: Record<string, number> = {
  vec2: 2,
  vec3: 3,
  vec4: 4,
  quat: 4,
  quat2: 8,
  mat2: 4,
  mat2d: 6,
  mat3: 9,
  mat4: 16,
};
const NAMES: Record<string, any> = { ...gl, ...three };

/** These draw random numbers, or hand out what is no number. */
const IMPURE = /random|^rand|UUID|JSON|^_|^constructor$|^(getHexString|getStyle|str|forEach)$/i;

class NotNumeric extends Error {}

/** Source for a value of a documented type, made from fresh inputs. */
function valueOf(type: string, name: string, next: () => string): string {
  const numbers = (count: number) => Array.from({ length: count }, next).join(', ');
  const of = (...types: string[]) => types.map((each) => valueOf(each, '', next)).join(', ');
  const plain = type
    .replace(/^[\s(?]*(Readonly)?/, '')
    .split(/[|)]/)[0]
    .trim();
  const glType = plain.toLowerCase();
  if (glType in GL_SIZES) return `${glType}.fromValues(${numbers(GL_SIZES[glType])})`;
  if (plain.startsWith("'")) return plain;
  switch (plain) {
    case 'number':
    case 'Number':
      if (/offset/i.test(name)) return '1';
      if (/^(index|i\d?)$/.test(name)) return `(${next()} > 0 ? 1 : 0)`;
      return name === 'hex' ? `Math.floor(Math.abs(${next()}) * 4096) * 1001` : next();
    case 'boolean':
      return `${next()} > 0`;
    case 'Vector2':
    case 'Vector3':
    case 'Vector4':
      return `new ${plain}(${numbers(Number(plain.at(-1)))})`;
    case 'Matrix2':
    case 'Matrix3':
    case 'Matrix4':
      return `new ${plain}().set(${numbers(Number(plain.at(-1)) ** 2)})`;
    case 'Quaternion':
      return `new Quaternion(${numbers(4)}).normalize()`;
    case 'Euler':
    case 'Spherical':
    case 'Cylindrical':
      return `new ${plain}(${numbers(3)})`;
    case 'Color':
      return `new Color(${[0, 1, 2].map(() => `Math.abs(${next()}) / 2`).join(', ')})`;
    case 'Box2':
    case 'Box3': {
      const corner = () => `.expandByPoint(${of(`Vector${plain.at(-1)}`)})`;
      return `new ${plain}()${corner()}${corner()}`;
    }
    case 'Sphere':
      return `new Sphere(${of('Vector3')}, Math.abs(${next()}))`;
    case 'Plane':
      return `new Plane(${of('Vector3')}.normalize(), ${next()})`;
    case 'Ray':
      return `new Ray(${of('Vector3', 'Vector3')}.normalize())`;
    case 'Line3':
      return `new Line3(${of('Vector3', 'Vector3')})`;
    case 'Triangle':
      return `new Triangle(${of('Vector3', 'Vector3', 'Vector3')})`;
    case 'Frustum':
      return `new Frustum(${of(...Array(6).fill('Plane'))})`;
    case 'SphericalHarmonics3':
      return `new SphericalHarmonics3().fromArray([${numbers(27)}])`;
    case 'Array':
    case 'Array<number>':
      return `[${numbers(28)}]`;
    case 'Array<Vector2>':
    case 'Array<Vector3>':
      return `[${of(...Array(9).fill(plain.slice(6, -1)))}]`;
    case 'Array<number,number,number,?string>':
    case 'Array<number,number,number,string>':
      return `[${numbers(3)}, 'YXZ']`;
    case '{h:number,s:number,l:number}':
      return '{ h: 0, s: 0, l: 0 }';
    case 'Object':
      if (name !== 'fov') break;
      return `{ ${['up', 'down', 'left', 'right'].map((side) => `${side}Degrees: 40 + ${next()}`).join(', ')} }`;
  }
  throw new NotNumeric();
}

/** The ways to all the numbers and booleans in a value. */
function pathsIn(value: any, path: string): string[] {
  if (typeof value === 'number') return [path];
  if (typeof value === 'boolean') return /\.is[A-Z]\w*$/.test(path) ? [] : [`${path} ? 1 : 0`];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, part]) =>
    pathsIn(part, /^\d/.test(key) ? `${path}[${key}]` : `${path}.${key}`),
  );
}

function inputsOf(round: number): Float32Array {
  let seed = round * 7919 + 12345;
  return Float32Array.from({ length: INPUTS }, () => ((seed = (seed * 48271) % 2147483647) / 2147483647) * 3 - 1.2);
}

const usedIn = (body: string) =>
  [...new Set(body.match(/(?<![.\w])\w+/g))].filter((word) => Object.hasOwn(NAMES, word));

function onHost(body: string, round: number): { o: number[]; result: any } {
  const o: number[] = [];
  const names = usedIn(body);
  return { o, result: new Function('x', 'o', ...names, body)(inputsOf(round), o, ...names.map((name) => NAMES[name])) };
}

function subjectFor(owner: string, name: string, doc: string, isMethod: boolean): Subject[] {
  if (IMPURE.test(name)) return [];
  let count = 0;
  const next = () => `x[${count++ % INPUTS}]`;
  const documented = [...doc.matchAll(/@param\s*\{(.*?)\}\s+(\[?)([\w.]+)/g)].filter(
    (match) => !match[3].includes('.'),
  );
  // An optional name of a color space or an order keeps its default, and so must all after it.
  const end = documented.findIndex(
    ([, type, optional]) => optional && !/^[A-Z]\w+$|^(number|Array<number>)$/.test(type),
  );
  const parameters = documented.slice(0, end < 0 ? undefined : end).map(([, type, , parameter]) => [type, parameter]);
  // A few comments leave it out.
  if (owner in GL_SIZES && /^[^(]*\(out\b/.test(NAMES[owner][name]) && parameters.length < NAMES[owner][name].length)
    parameters.unshift([owner, 'out']);
  let values: string[];
  try {
    values = [...(isMethod ? [[owner, '']] : []), ...parameters].map(([type, parameter]) =>
      valueOf(type, parameter, next),
    );
  } catch (error) {
    if (error instanceof NotNumeric) return [];
    throw error;
  }
  // Between vectors that are longer than 1, it divides by the sine of π.
  if (`${owner}.${name}` === 'vec3.slerp')
    values = values.map((value) => value.replace(/^vec3.*/, 'vec3.normalize(vec3.create(), $&)'));
  // Past 1 its arc cosine is a NaN, which it goes on to compare.
  if (`${owner}.${name}` === 'quat.getAxisAngle') values[1] = `quat.normalize(quat.create(), ${values[1]})`;
  const locals = values.map((_, index) => `a${index}`);
  const call = `${isMethod ? 'a0' : owner}.${name}(${locals.slice(Number(isMethod)).join(', ')})`;
  const start = `${values.map((value, index) => `const a${index} = ${value};`).join(' ')} const r = ${call};`;
  const samples = Array.from({ length: ROUNDS }, (_, round) => onHost(`${start} return [r, ${locals}];`, round).result);
  const [result, ...args] = samples.find(([each]) => each !== null) ?? samples[0];
  const mayBeNull = /@returns?\s*\{\s*(\?|.*null)/.test(doc);
  const ofArgs = args.flatMap((arg: unknown, index: number) =>
    typeof arg === 'object' ? pathsIn(arg, locals[index]) : [],
  );
  const ofResult = pathsIn(result, 'r');
  const writes = (paths: string[], first: number) =>
    paths.map((path, index) => `o[${first + index}] = ${path};`).join(' ');
  const last = writes(ofResult, ofArgs.length + 1);
  const body = `${start} ${writes(ofArgs, 1)} ${mayBeNull ? 'if (r !== null) ' : ''}{ o[0] = 1; ${last} }`;
  return [{ name: `${owner}.${name}`, body }];
}

const DOC = String.raw`(/\*\*(?:(?!\*/)[^])*\*/)\s*`;
const read = (path: string) => readFileSync(new URL(`../../node_modules/${path}`, import.meta.url), 'utf8');

export function subjects(): Subject[] {
  const ofGl = ['common', ...Object.keys(GL_SIZES)].flatMap((module) => {
    const owner = module === 'common' ? 'glMatrix' : module;
    const found = read(`gl-matrix/esm/${module}.js`).matchAll(new RegExp(`${DOC}export (?:function|var) (\\w+)`, 'g'));
    // An alias has no documentation of its own.
    return [...found]
      .filter(([, doc, name]) => typeof NAMES[owner][name] === 'function' && !/Alias for/.test(doc))
      .flatMap(([, doc, name]) => subjectFor(owner, name, doc, false));
  });
  const files = readdirSync(new URL('../../node_modules/three/src/math', import.meta.url));
  const ofThree = files.flatMap((file) => {
    const owner = file.replace('.js', '');
    if (!file.endsWith('.js') || !(owner in three)) return [];
    const found = read(`three/src/math/${file}`).matchAll(new RegExp(`${DOC}(static |function )?(\\w+)\\(`, 'g'));
    return [...found]
      .filter(([, , prefix, name]) => typeof (prefix ? NAMES[owner] : NAMES[owner].prototype)?.[name] === 'function')
      .flatMap(([, doc, prefix, name]) => subjectFor(owner, name, doc, !prefix));
  });
  return [...ofGl, ...ofThree];
}

function sourceOf(batch: Subject[]) {
  const names = usedIn(batch.map(({ body }) => body).join());
  const imports = `import { kernel, type f32 } from 'typekernel'; import { ${names.filter((name) => name in gl)} } from 'gl-matrix'; import { ${names.filter((name) => !(name in gl))} } from 'three';`;
  const kernels = batch.map(
    ({ body }, k) => `export const k${k} = kernel((x: readonly f32[], o: f32[]) => { ${body} });`,
  );
  return besidePackages({ 'main.kernel.ts': [imports, ...kernels].join('\n') });
}

async function compare({ name, body }: Subject, compiled: any, devices: Device[]): Promise<Outcome> {
  for (let round = 0; round < ROUNDS; round++) {
    const { o: expected } = onHost(body, round);
    for (const device of devices) {
      const [x, o] = [device.buffer(f32, inputsOf(round)), device.buffer(f32, body.split('o[').length)];
      device.run(compiled, { threads: 1 }, x, o);
      const got = await o.read();
      const index = got.findIndex((value, k) => {
        const want = expected[k] ?? 0;
        // What is not finite depends on the target.
        return Number.isFinite(want) && !(Math.abs(value - want) <= 2e-3 * Math.max(1, Math.abs(want)));
      });
      const why = `on ${device.backend}, o[${index}] is ${got[index]}, not ${expected[index]}, in round ${round}`;
      if (index >= 0) return { name, kind: 'wrong', why };
    }
  }
  return { name, kind: 'right' };
}

/** Builds the subjects as one file, with a kernel on each line. */
export async function sweep(batch: Subject[], devices: Device[]): Promise<Outcome[]> {
  const refusals = new Map<Subject, string>();
  const targets = devices.map(({ backend }) => (backend === 'webgpu' ? 'wgsl' : backend));
  let [kernels, errors]: [Record<string, unknown>, readonly Report[]] = [{}, []];
  try {
    kernels = await loadKernels(sourceOf(batch), { targets });
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
    errors = error.reports;
  }
  for (const error of errors) {
    const place = [error, ...error.notes].findLast(({ file }) => file.endsWith('main.kernel.ts'));
    const subject = batch[(place?.line ?? 0) - 2];
    if (!subject) throw new Error(`${error.file}:${error.line}: ${error.message} It names no line of a kernel.`);
    if (!refusals.has(subject))
      refusals.set(subject, `${error.message} [${error.frame.match(/^>.*/m)?.[0].replace(/\s+/g, ' ').slice(0, 100)}]`);
  }
  const outcomes: Outcome[] = [...refusals].map(([{ name }, why]) => ({ name, kind: 'refused', why }));
  const built = batch.filter((subject) => !refusals.has(subject));
  if (refusals.size > 0) return [...outcomes, ...(await sweep(built, devices))];
  for (const [k, subject] of built.entries()) outcomes.push(await compare(subject, kernels[`k${k}`], devices));
  return outcomes;
}
