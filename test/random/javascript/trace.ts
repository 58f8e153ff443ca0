// Runs a program a second time, on the numbers of rounding.ts. That run gives error bounds, never right values.
import { ts } from 'ts-morph';
import * as lang from '../../../runtime/lang/index.js';
import { print } from '../code.js';
import { isOutput, loadKernel } from '../oracle.js';
import type { Argument, Program } from '../programs.js';
import { isPlanted } from '../trial.js';
import * as rounding from './rounding.js';
import { Bounded, exact, float, madeWhole, OPERATORS, rising, truncated, valueOf, type Traced } from './rounding.js';

/** Turns `a + b` into `$['+'](a, b)`. No target of an assignment has effects, so it may be evaluated twice. */
const operatorsAsCalls: ts.TransformerFactory<ts.SourceFile> = (context) => {
  const { factory } = context;
  const call = (name: string, ...args: ts.Expression[]) =>
    factory.createCallExpression(
      factory.createElementAccessExpression(factory.createIdentifier('$'), factory.createStringLiteral(name)),
      undefined,
      args,
    );
  const visit = (original: ts.Node): ts.Node => {
    const node = ts.visitEachChild(original, visit, context);
    if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.MinusToken) {
      return call('negate', node.operand);
    }
    if (!ts.isBinaryExpression(node)) return node;
    const operator = ts.tokenToString(node.operatorToken.kind)!;
    if (operator in OPERATORS) return call(operator, node.left, node.right);
    const compound = operator.replace(/=$/, '');
    return compound in OPERATORS ? factory.createAssignment(node.left, call(compound, node.left, node.right)) : node;
  };
  return (file) => visit(file) as ts.SourceFile;
};

const apply = (operator: string) => (a: Traced, b: Traced) => OPERATORS[operator](a, b) as Traced;
const AXES = ['x', 'y', 'z'] as const;

function floatVector(component: (axis: (typeof AXES)[number]) => Traced): any {
  const [x, y, z] = AXES.map((axis) => float(component(axis)));
  const method = (operator: string) => (other: any) =>
    floatVector((axis) => apply(operator)({ x, y, z }[axis], other[axis] ?? other));
  return {
    ...{ x, y, z, isFloatVector: true, add: method('+'), sub: method('-'), mul: method('*'), div: method('/') },
    with: (changed: any) => floatVector((axis) => changed[axis] ?? { x, y, z }[axis]),
    get zxy() {
      return floatVector((axis) => ({ x: z, y: x, z: y })[axis]);
    },
  };
}

const MATH = {
  ...Object.fromEntries(
    (['floor', 'ceil', 'trunc', 'round'] as const).map((name) => [name, (x: Traced) => madeWhole(Math[name], x)]),
  ),
  min: (...args: Traced[]) => rising(Math.min, args),
  max: (...args: Traced[]) => rising(Math.max, args),
  abs: (x: Traced) => rounding.withValue(x, Math.abs),
  sign: (x: Traced) => rising(Math.sign, [x]),
  ...{ sqrt: rounding.sqrt, log: rounding.log, fround: rounding.fround, imul: Math.imul, clz32: Math.clz32 },
};

const TESTS = {
  isNaN: (x: Traced) => Number.isNaN(valueOf(x)),
  isFinite: (x: Traced) => Number.isFinite(valueOf(x)),
};

/** Its elements are floats in a kernel, even if they are whole. */
class FloatTable extends Array<Traced> {
  constructor(values: readonly Traced[]) {
    super();
    this.push(...values.map(rounding.fround));
  }
}

const GLOBALS = {
  ...TESTS,
  Float32Array: FloatTable,
  Math: MATH,
  Number: { ...TESTS, isInteger: rounding.isInteger },
  $: { ...OPERATORS, float, exact, negate: (x: Traced) => rounding.withValue(x, (value) => -value) },
};

/** Integer vectors are exact, so the library's own serve. */
function tracingLibrary(): any {
  const byComponent =
    (name: 'min' | 'max' | 'abs') =>
    (...args: any[]) =>
      args[0].isFloatVector
        ? floatVector((axis) => (MATH[name] as any)(...args.map((vector) => vector[axis])))
        : (lang[name] as any)(...args);
  const dot = (a: any, b: any) => AXES.map((axis) => apply('*')(a[axis], b[axis])).reduce(apply('+'));
  const ofIntegers = (name: 'vec3i' | 'vec3u' | 'unpack4xU8' | 'unpack4xI8' | 'countOneBits') => [
    name,
    (...args: Traced[]) => (lang[name] as any)(...args.map(exact)),
  ];
  return {
    ...lang,
    ...Object.fromEntries((['vec3i', 'vec3u', 'unpack4xU8', 'unpack4xI8', 'countOneBits'] as const).map(ofIntegers)),
    ...{ min: byComponent('min'), max: byComponent('max'), abs: byComponent('abs'), f32: rounding.fround },
    i32: (x: Traced) => lang.i32(truncated(x)),
    u32: (x: Traced) => lang.u32(truncated(x)),
    clamp: (x: Traced, low: Traced, high: Traced) => MATH.min(MATH.max(x, low), high),
    copy: (value: object) => (Array.isArray(value) ? [...value] : { ...value }),
    vec3f: (...args: any[]) => floatVector((axis) => (args.length === 1 ? args[0][axis] : args[AXES.indexOf(axis)])),
    dot: (a: any, b: any) => (a.isFloatVector ? dot(a, b) : lang.dot(a, b)),
    length: (v: any) => rounding.sqrt(dot(v, v)),
  };
}

function memoryOf(arg: Argument): any {
  if ('element' in arg) return arg.data.map((value) => (arg.element === 'f32' ? new Bounded(value, true) : value));
  return arg.declared === 'number' ? Object.assign(float(arg.value), { undeclared: true }) : arg.value;
}

export interface Trace {
  /** The threads whose results have a right value. */
  readonly decided: readonly number[];
  /** The threads that end in a `throw` of the program's own. */
  readonly throwing: readonly number[];
  /** How far each float may be from it, by the buffer's position. */
  readonly bounds: Record<number, number[]>;
}

export function trace({ tree, args, threads }: Program): Trace {
  const library = tracingLibrary();
  const main = loadKernel(print(tree, { hidden: true }), library, GLOBALS, operatorsAsCalls);
  const bounds = Object.fromEntries(
    args.flatMap((arg, k) => (isOutput(arg) && arg.element === 'f32' ? [[k, arg.data.map(() => 0)]] : [])),
  );
  const storing = (position: number) => ({
    set(_: unknown, index: string, stored: Traced) {
      if (!bounds[position]) return (exact(stored), true);
      // The right value is itself rounded by its typed array.
      const { value, error } = float(stored);
      bounds[position][Number(index)] = error && error + Math.abs(Math.fround(value) - value);
      return true;
    },
  });
  const memory = args.map((arg, k) => (isOutput(arg) ? new Proxy([], storing(k)) : memoryOf(arg)));
  const throwing: number[] = [];
  const decided = Array.from({ length: threads[0] }, (_, x) => x).filter((x) => {
    library.globalId = { x };
    try {
      return (main(...memory), true);
    } catch (error) {
      if (isPlanted(error)) throwing.push(x);
      else if (!(error instanceof rounding.Undecided)) throw error;
      return false;
    }
  });
  return { decided, throwing, bounds };
}
