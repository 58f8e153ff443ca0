// The language's own functions. Each gives the value of its JavaScript body, in the type that a kernel's call would have.
import type { ts } from 'ts-morph';
import * as floatParts from '../../../runtime/lang/float-parts.js';
import * as language from '../../../runtime/lang/index.js';
import { Matrix } from '../../../runtime/lang/matrix.js';
import type { Vector } from '../../../runtime/lang/vector.js';
import { DiagnosticError } from '../../diagnostics/diagnostic.js';
import { Call } from '../calls/call.js';
import { callIntrinsic } from '../intrinsics/index.js';
import { callMatrixMethod, callVectorMethod } from '../intrinsics/methods.js';
import { makeKernel } from '../kernels/kernel.js';
import { Attempt, NeedsInlining, fail, type Context } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import type { RuntimeValue, Value } from '../values/values.js';
import {
  Typed,
  annotate,
  entriesOf,
  isFields,
  isList,
  isVectorOrMatrix,
  memberOf,
  natively,
  newFields,
  rawOf,
  type Datum,
} from './data.js';
import { forKernel, fromKernel, typeOfValue, zeroOf } from './values.js';

type Bodies = Record<string, (...args: unknown[]) => Datum>;
const BODIES = { ...floatParts, ...language } as unknown as Bodies;

/** Lowers something to learn its type. The code is thrown away. */
export function lowered<T>(cx: Context, what: string, lower: (cx: Context) => T): T {
  try {
    return lower({ ...cx, attempt: new Attempt('function', cx.attempt.origin) });
  } catch (error) {
    if (!(error instanceof NeedsInlining)) throw error;
    return fail(cx, PROBLEMS.notConstant, `${what} exists only while a kernel runs.`, {
      fix: 'Move it into the kernel, or a helper that the kernel calls.',
    });
  }
}

const lowerCall = (
  cx: Context,
  name: string,
  args: Datum[],
  lower: (call: Call) => Value,
  node?: ts.CallExpression,
): Value =>
  lowered(cx, name, (inner) =>
    lower(
      new Call(
        inner,
        name,
        args.map((arg) => forKernel(cx, arg)),
        node,
      ),
    ),
  );

function copied(datum: Datum): Datum {
  const raw = rawOf(datum);
  if (isList(raw)) return Array.from(raw, (_, index) => copied(memberOf(datum, index)));
  if (!isFields(raw)) return isVectorOrMatrix(raw) ? language.copy(raw) : datum;
  const fields = newFields(entriesOf(datum).map(([name, field]) => [name, copied(field)]));
  return datum instanceof Typed ? annotate(fields, datum.type) : fields;
}

export function callLibrary(cx: Context, node: ts.CallExpression | undefined, name: string, args: Datum[]): Datum {
  if (name === 'copy') return copied(args[0]);
  if (name === 'shaderFunction' && args.length === 1) return args[0];
  // This also refuses wrong arguments, before a body sees them.
  const like = lowerCall(cx, name, args, name === 'kernel' ? makeKernel : callIntrinsic, node);
  if (like.kind === 'kernel' || like.kind === 'struct') return fromKernel(like);
  if (name === 'array') return zeroOf((like as RuntimeValue).shape.type);
  if (name === 'select' && typeof rawOf(args[2]) !== 'object') return args[rawOf(args[2]) ? 1 : 0];
  const [owner, member] = name.split('.');
  return annotate(
    natively(cx, () => (member ? (BODIES[owner] as unknown as Bodies)[member] : BODIES[name])(...args.map(rawOf))),
    typeOfValue(like),
  );
}

export function callLibraryMethod(
  cx: Context,
  node: ts.CallExpression,
  self: Vector | Matrix,
  name: string,
  args: Datum[],
): Datum {
  const lower = self instanceof Matrix ? callMatrixMethod : callVectorMethod;
  lowerCall(cx, name, args, (call) => lower(call, forKernel(cx, self) as RuntimeValue), node);
  return natively(cx, () => (self as unknown as Bodies)[name](...args.map(rawOf)));
}

/** The result of a function such as `Math.abs`, which a kernel may also have. */
export function typedAsInKernel(cx: Context, name: string, args: Datum[], result: Datum): Datum {
  if (typeof result !== 'number' || !(name === 'Math.fround' || args.some((arg) => arg instanceof Typed)))
    return result;
  try {
    const numbers = args.filter((arg) => typeof rawOf(arg) === 'number');
    return annotate(result, typeOfValue(lowerCall(cx, name, numbers, callIntrinsic)));
  } catch (error) {
    if (error instanceof DiagnosticError) return result;
    throw error;
  }
}
