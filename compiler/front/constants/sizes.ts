// Arrays and workgroups whose size follows from `Const` parameters.
import type { Formula } from '../../../runtime/constants/format.js';
import { namesIn } from '../../../runtime/constants/formula.js';
import { placeOf, read, zero } from '../../ir/build.js';
import { packed } from '../types/narrow.js';
import { formulaOf, hasConstLength, sameFormula, threadsIn, areFixed } from '../../ir/formulas.js';
import type { Sides, Variable, SizeLimit, Block } from '../../ir/nodes.js';
import { I32, sameType, scalarOf, isInteger, type ArrayType, type Type } from '../../ir/types.js';
import { layoutOf, strideOf } from '../../memory/layout.js';
import type { Call } from '../calls/call.js';
import type { KernelSettings } from '../kernels/options.js';
import { LIMITS } from '../limits.js';
import { fail, spanOf, type Context, type Attempt } from '../lowering/context.js';
import { emit, nameFor, newVariable } from '../lowering/emit.js';
import { PROBLEMS } from '../problems.js';
import { sizedArray, withinSizeLimit } from '../types/declared.js';
import { isNumeric, partsOf, runtime, type Value, type Numeric } from '../values/values.js';
import { formulaBehind, NoFormula } from './formulas.js';
import { memoize } from '../../../runtime/core/layout.js';
import { isGiven } from '../../analysis/constants.js';
import { exprAs } from '../numbers/conversions.js';
import type { Span } from '../../ir/span.js';
import { assignedIn } from '../../ir/walk.js';
import { diagnostic, DiagnosticError } from '../../diagnostics/diagnostic.js';

interface Sizes {
  readonly parameters: Variable[];
  /** The parameters that the source lacks. */
  readonly derived: Variable[];
  readonly limits: SizeLimit[];
  /** The local objects that a length is read from, and where. */
  readonly objects: Map<Variable, Span>;
}

export const sizesOf = memoize((_: Attempt): Sizes => ({
  parameters: [],
  derived: [],
  limits: [],
  objects: new Map(),
}));

/** An array's length, before it is checked. */
export type Length = Formula;

/** The length, or why the value cannot be one. */
function lengthOrCause(cx: Context, value: Numeric, relied = sizesOf(cx.attempt).objects): Length | NoFormula {
  if (value.kind === 'constant') return value.value;
  try {
    const objects = new Set<Variable>();
    const formula = formulaBehind(exprAs(value.integer ?? value.exact ?? value), objects);
    // What is made of literals alone, but is no build-time constant, stays a run-time value.
    if (namesIn(formula).length === 0) return new NoFormula();
    for (const object of objects) relied.set(object, spanOf(cx));
    return formula;
  } catch (error) {
    if (error instanceof NoFormula) return error;
    throw error;
  }
}

/** Undefined for a length that only the run tells. `relied` gets the objects that must then stay as they are. */
export function fixedLength(cx: Context, value: Value, relied?: Sizes['objects']): Length | undefined {
  const length = isNumeric(value) ? lengthOrCause(cx, value, relied) : undefined;
  return length instanceof NoFormula ? undefined : length;
}

const FIX = 'Work it out on the host, and pass it as a parameter of type Const<i32>.';

export function lengthArgument(call: Call, index: number, what: string): Length {
  const length = lengthOrCause(call.cx, call.number(index));
  if (!(length instanceof NoFormula)) return length;
  const cause = length.message && ` It depends on ${length.message}.`;
  const message = `${what} must be known at build time, or follow from Const parameters by integer arithmetic.${cause}`;
  return fail(call.at(index), PROBLEMS.notConstant, message, { fix: FIX });
}

export function checkSizes({ attempt }: Context, body: Block): void {
  const { objects } = sizesOf(attempt);
  if (objects.size === 0) return;
  for (const object of assignedIn(body)) {
    const span = objects.get(object);
    const message = `This length comes from ${object.name}, which the kernel changes.`;
    if (span) throw new DiagnosticError(diagnostic(PROBLEMS.notConstant, span, message, { fix: FIX }));
  }
}

/** The i32 that holds a size, which the host will test against the limit. */
function sizeVariable(cx: Context, formula: Formula, what: string, most: number): Variable {
  const { parameters, derived, limits } = sizesOf(cx.attempt);
  const all = [...parameters, ...derived];
  let variable = all.find((each) => sameType(each.type, I32) && sameFormula(each.formula ?? 0, formula));
  if (!variable) {
    let name = `${nameFor(cx, 'size')}_length`;
    while (all.some((each) => each.name === name)) name += '2';
    derived.push((variable = { ...newVariable(cx, name, I32, 'uniform'), formula }));
  }
  if (!limits.some((each) => each.variable === variable && each.most <= most))
    limits.push({ what, formula, most, variable, span: spanOf(cx) });
  return variable;
}

/** `bytes` is the most that it may take, and `atLength` is where a bad length is reported. */
export function arrayOfLength(cx: Context, element: Type, length: Length, bytes: number, atLength = cx): ArrayType {
  if (typeof length === 'number') return withinSizeLimit(cx, sizedArray(atLength, element, length), bytes) as ArrayType;
  const most = Math.min(LIMITS.arrayLength, Math.floor(bytes / strideOf(layoutOf(element))));
  const name = nameFor(cx, 'an array');
  return packed({
    kind: 'array',
    element,
    sizedBy: sizeVariable(cx, length, `the length of ${name}`, most),
  }) as ArrayType;
}

/** No expression stands for all of an array that a `Const` sizes, so it is in memory from the start. */
export function zeroedArray(cx: Context, type: ArrayType): Value {
  if (!hasConstLength(type)) return runtime(zero(type));
  const variable = newVariable(cx, nameFor(cx, 'items'), type, 'local');
  emit(cx, { kind: 'var', variable, value: zero(type) });
  return { kind: 'reference', place: placeOf(variable), shape: { type } };
}

function holdsConstLength(value: Value): boolean {
  return (value.kind === 'reference' && hasConstLength(value.shape.type)) || partsOf(value).some(holdsConstLength);
}

/** For a value that cannot be kept in memory. Fails if an array that a `Const` sizes is why. */
export function refuseConstLength(cx: Context, value: Value): void {
  if (!holdsConstLength(value)) return;
  const message =
    'An array whose length is a Const stays where it is made: it cannot be assigned, chosen at run time, ' +
    'or kept in another array or in an object whose fields change.';
  fail(cx, PROBLEMS.notStorable, message, {
    fix: 'Give it a const of its own, and copy its elements with a loop, slice or map. For several rows, index one array(rows * n).',
  });
}

/** Once the parameters are bound. */
export function resolveSides(
  cx: Context,
  written: KernelSettings['workgroupSize'],
  parameters: readonly Variable[],
): Sides | undefined {
  sizesOf(cx.attempt).parameters.push(...parameters);
  if (!written) return undefined;
  const given = parameters.filter(isGiven);
  const [x, y, z] = written.map((side) => {
    if (typeof side === 'number') return side;
    const found = given.find(({ name }) => name === side) ?? given.find(({ name }) => name.endsWith(`.${side}`));
    if (!found || !isInteger(scalarOf(found.type))) {
      fail(cx, PROBLEMS.badKernel, `workgroupSize names ${side}, which is no Const<i32> or Const<u32> parameter.`, {
        fix: `Declare it as one: kernel({ workgroupSize: '${side}' }, (${side}: Const<i32>, …) => { … }).`,
      });
    }
    return read(sizeVariable(cx, found.name, "the workgroup's size", LIMITS.workgroupThreads));
  });
  const sides = [x, y, z] as const;
  const threads = threadsIn(sides);
  if (!areFixed(sides) && threads.kind !== 'load') {
    const what = 'the number of threads in a workgroup';
    sizesOf(cx.attempt).limits.push({
      what,
      formula: formulaOf(threads),
      most: LIMITS.workgroupThreads,
      span: spanOf(cx),
    });
  }
  return sides;
}
