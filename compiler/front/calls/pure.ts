// A helper that only computes a value from its arguments becomes one IR function for each way that it is called.
import { placeOf, zero } from '../../ir/build.js';
import { cachedIn } from '../../ir/collections.js';
import type { Block, Func, Variable } from '../../ir/nodes.js';
import { containsType } from '../../ir/types.js';
import { ts } from 'ts-morph';
import { coerce } from '../types/coerce.js';
import { NeedsInlining, at, untilTypesSettle, type Attempt, type Context } from '../lowering/context.js';
import { wantedBy, wantedKey } from '../types/declared.js';
import { capture, emit, newVariable } from '../lowering/emit.js';
import { finishBody } from '../kernels/finish.js';
import { checkCopies, sharesWithin } from '../references/copies.js';
import { commonShape } from '../types/merge.js';
import { shapeKey, shapeOf, withoutLiterals, type Shape } from '../types/shapes.js';
import { lowerBody } from '../syntax/statements.js';
import { noteTest, testOf } from '../values/lost-presence.js';
import { presenceOf } from '../values/presence.js';
import { isImmutable, isStatic, partsOf, settle, type Value } from '../values/values.js';
import { bindParameters, enter, replaceReturns, valuedReturns, type Invocation } from './helpers.js';
import { isCase } from '../unions/shapes.js';
import { holdsInstances } from '../classes/values.js';
import { hasComponents } from '../components/homes.js';
import { writesComponents } from '../components/writes.js';

type Lowered = { readonly func: Func; readonly shape: Shape } | { readonly constant: Value };
/** For each argument, where the function tests it for undefined, if it does. */
type Tests = { readonly tests: readonly (Context | undefined)[] };
export type Specialisation = Lowered & Tests & Pick<Attempt, 'warnings' | 'captures'>;

export function callPure(invocation: Invocation): Value | undefined {
  const { cx, callee, scope, args } = invocation;
  const shapes = args.map((arg, index) => passedShape(invocation, arg, index));
  if (callee.isInlined || shapes.includes('inline')) return undefined;
  const passed = shapes.map((shape) => (typeof shape === 'string' ? undefined : shape));
  const key = JSON.stringify([
    [...scope.typeArguments.values()].map(wantedKey),
    [...scope.literalArguments.values()],
    args.map((arg, index) => (passed[index] ? shapeKey(passed[index]) : staticKey(cx, arg))),
  ]);
  const found = cachedIn(cx.session.specialisations, callee, key, () => specialise(invocation, passed));
  const tested = args.flatMap((arg, index) => (found?.tests[index] ? { arg, test: found.tests[index] } : []));
  // Inlined, it can tell that an element is out of range.
  const presences = tested.map(({ arg }) => presenceOf(arg));
  if (presences.some(Boolean) && !presences.includes('unknown')) return undefined;
  for (const { arg, test } of tested) noteTest(cx, arg, test);
  cx.attempt.warnings.push(...(found?.warnings ?? []));
  found?.captures.forEach((each) => cx.attempt.captures.add(each));
  if (!found || 'constant' in found) return found?.constant;
  if (writesComponents(cx) && containsType(found.func.returns, hasComponents)) return undefined;
  const values = args.flatMap((arg, index) => (passed[index] ? [coerce(cx, arg, passed[index].type)] : []));
  return {
    kind: 'runtime',
    expr: { kind: 'call', type: found.func.returns, callee: found.func, args: values },
    shape: found.shape,
  };
}

/** The parameter's shape; or `static` where the function is specialised for the argument; or `inline`. */
function passedShape({ cx, callee, scope }: Invocation, arg: Value, index: number): Shape | 'static' | 'inline' {
  if (isStatic(arg)) {
    const wanted = wantedBy({ ...cx, scope }, callee.node.parameters[index].type);
    return arg.kind === 'constant' && !isCase(arg.value) && wanted?.kind === 'exact' ? { type: wanted.type } : 'static';
  }
  const shape = holdsInstances(arg) ? undefined : shapeOf(arg);
  if (!shape || containsType(shape.type, ({ kind }) => kind === 'array') || !isCheapToCopy(arg)) return 'inline';
  return withoutLiterals(shape);
}

/** Copying a struct out of writable memory would read fields that other threads may be writing. */
function isCheapToCopy(value: Value): boolean {
  if (value.kind === 'reference') return value.readOnly !== undefined || value.place.root.space === 'local';
  if (value.kind === 'runtime') return !value.quotient && !value.exact;
  return partsOf(value).every((part) => part.kind !== 'reference' && isCheapToCopy(part));
}

function staticKey(cx: Context, value: Value): unknown {
  if (value.kind === 'constant')
    return [
      typeof value.value,
      Object.is(value.value, -0) ? '-0' : String(value.value),
      value.scalar,
      value.float,
      value.digits,
    ];
  if (value.kind === 'intrinsic') return value.name;
  if (value.kind === 'record' && !value.isTable && !value.class)
    return [...value.fields].map(([name, field]) => [name, staticKey(cx, field)]);
  return cx.session.identityOf(value);
}

function specialise(invocation: Invocation, shapes: readonly (Shape | undefined)[]): Specialisation | undefined {
  try {
    const [result, { warnings, captures }] = untilTypesSettle(invocation.cx, 'function', (cx) =>
      lowerFunction({ ...invocation, cx }, shapes),
    );
    // Inlined, the same errors are reported with their calls, and some go away since more is known.
    return result && { ...result, warnings: [...new Set(warnings)], captures };
  } catch (error) {
    if (error instanceof NeedsInlining) return undefined;
    throw error;
  }
}

/** Whether the caller could tell the result from a plain copy: by its identity, or by rounding it exactly. */
function losesMeaningInCopy(value: Value): boolean {
  if (holdsInstances(value)) return true;
  if (value.kind === 'reference') return value.readOnly !== undefined;
  if (value.kind === 'runtime') return (value.quotient ?? value.exact) !== undefined;
  return ('isTable' in value && value.isTable === true) || partsOf(value).some(losesMeaningInCopy);
}

function lowerFunction(invocation: Invocation, shapes: readonly (Shape | undefined)[]): (Lowered & Tests) | undefined {
  const { callee } = invocation;
  const cx = enter(invocation);
  const parameters: Variable[] = [];
  const args = invocation.args.map((arg, index): Value => {
    const shape = shapes[index];
    if (!shape) return arg;
    const { name } = callee.node.parameters[index];
    const variable = newVariable(at(cx, name), ts.isIdentifier(name) ? name.text : 'argument', shape.type, 'value');
    parameters.push(variable);
    return settle({ kind: 'reference', place: placeOf(variable), shape, readOnly: 'argument' });
  });
  bindParameters(cx, callee, args);
  const reachesEnd = lowerBody(cx, callee.node.body);
  const returns = valuedReturns(cx, cx.frame, reachesEnd);
  if (cx.attempt.retry) return undefined;
  if (returns.length === 0 || returns.some(({ value }) => losesMeaningInCopy(value))) throw new NeedsInlining();
  const tests = args.map((arg) => testOf(cx, arg));
  if (returns.length === 1 && !reachesEnd && returns[0].value.kind === 'constant') {
    checkCopies(cx, cx.attempt.statements);
    return { constant: returns[0].value, tests };
  }
  // Its strings stay known at build time.
  if (returns.length === 1 && !shapeOf(returns[0].value)) throw new NeedsInlining();

  const shape = commonShape(returns);
  const sharesArgument =
    [...cx.attempt.borrows.values()].some(({ root }) => parameters.includes(root)) ||
    [...cx.attempt.copies.values()]
      .flat()
      .some(({ original }) => 'root' in original && parameters.includes(original.root)) ||
    invocation.args.some((arg) => 'moveToMemory' in arg && arg.moveToMemory);
  if (
    !isImmutable(shape.type) &&
    (sharesArgument ||
      sharesWithin(
        cx,
        returns.map(({ value }) => value),
      ))
  )
    throw new NeedsInlining();
  if (reachesEnd) emit(cx, { kind: 'return', value: zero(shape.type) });
  const body = replaceReturns(
    cx.attempt.statements,
    returns,
    (site): Block =>
      capture(site.cx, () => emit(site.cx, { kind: 'return', value: coerce(site.cx, site.value, shape.type) }))[0],
  );
  const span = cx.session.spanOf(callee.node.name ?? callee.node);
  return {
    func: { name: callee.name, span, parameters, returns: shape.type, body: finishBody(cx, body) },
    shape,
    tests,
  };
}
