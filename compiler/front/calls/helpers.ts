// Calling a function that has source. A pure one becomes an IR function; any other is inlined.
import { ts } from 'ts-morph';
import type { Block } from '../../ir/nodes.js';
import { rewriteStatements } from '../../ir/rewrite.js';
import { adapt } from '../types/coerce.js';
import {
  AlreadyReported,
  Scope,
  at,
  callsOf,
  fail,
  type Context,
  type Frame,
  type Return,
} from '../lowering/context.js';
import { wantedBy } from '../types/declared.js';
import { captureNested, emitAll, snapshot } from '../lowering/emit.js';
import { LIMITS } from '../limits.js';
import { bindAsItIs } from '../names/locals.js';
import { commonShape, declareResult, deliver, resultValue } from '../types/merge.js';
import { isJavaScript } from '../packages/module.js';
import { PROBLEMS } from '../problems.js';
import { orDefault } from '../syntax/conditions.js';
import { bindPattern } from '../syntax/patterns.js';
import { emitBreakable, lowerBody } from '../syntax/statements.js';
import {
  UNDEFINED,
  holdsReferences,
  isUndefined,
  listOf,
  partsOf,
  runtime,
  type FunctionValue,
  type Value,
} from '../values/values.js';
import { ARGUMENTS, usesArguments } from './arguments.js';
import { Call } from './call.js';
import { scopeFor } from './generics.js';
import { callPure } from './pure.js';
import { isUnionValue } from '../unions/values.js';
import { isMadeIn } from '../classes/instances.js';
import { taggedResult } from '../classes/dispatch.js';

/** A call whose arguments match the callee's parameters, one for one. */
export interface Invocation {
  readonly cx: Context;
  readonly callee: FunctionValue;
  readonly scope: Scope;
  readonly args: readonly Value[];
}

export function callHelper(written: Call, callee: FunctionValue): Value {
  const { cx } = written;
  // A parameter called `this` only declares a type.
  const first = callee.node.parameters[0]?.name;
  const declaresThis = first && ts.isIdentifier(first) && first.text === 'this';
  const call = declaresThis ? new Call(cx, written.name, [UNDEFINED, ...written.args], written.node) : written;
  requireSynchronous(cx, callee);
  cx.session.buildTime.followedCalls.add(cx.node);
  const scope = scopeFor(call, callee);
  const args = callee.node.parameters.map((parameter, index): Value => {
    const given = parameter.dotDotDotToken ? listOf(call.args.slice(index)) : call.args[index];
    if (!given && !parameter.initializer && !parameter.questionToken && !isJavaScript(parameter))
      call.expect(index + 1, Math.max(index + 1, callee.node.parameters.length));
    if (!given) return UNDEFINED;
    const wanted = wantedBy({ ...cx, scope }, parameter.type);
    const adapted = adapt(call.at(index), given, wanted);
    // With a declared type, the helper means the same whatever else is known of the argument.
    return wanted?.kind === 'exact' && adapted.kind === 'runtime' ? runtime(adapted.expr) : adapted;
  });
  const invocation = { cx, callee, scope, args };
  if (!usesArguments(callee.node)) return callPure(invocation) ?? inline(invocation);
  scope.bindings.set(ARGUMENTS, { value: snapshot(cx, listOf([...call.args])), owner: cx.attempt });
  return inline(invocation);
}

export function requireSynchronous(cx: Context, { node, name }: FunctionValue): void {
  if (node.asteriskToken || ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Async)
    fail(cx, PROBLEMS.async, `${name} is async or a generator.`);
}

const functionsIn = (value: Value): Value[] =>
  value.kind === 'function' ? [value] : partsOf(value).flatMap(functionsIn);

/** The context of the callee's body, with its parameters still to be bound. */
export function enter({ cx, callee, scope, args }: Invocation): Context & { readonly frame: Frame } {
  const signature = [callee.scope, ...args.flatMap(functionsIn)].map((part) => cx.session.identityOf(part)).join();
  if (callsOf(cx).some((call) => call.callee.node === callee.node && call.signature === signature))
    fail(cx, PROBLEMS.recursion, `${callee.name} calls itself, and a GPU has no call stack.`);
  return enterFrame(cx, callee, scope, signature);
}

export function enterFrame(
  cx: Context,
  callee: FunctionValue,
  scope: Scope,
  signature = '',
): Context & { readonly frame: Frame } {
  if (callsOf(cx).length >= LIMITS.callDepth)
    fail(cx, PROBLEMS.limit, `Calls are nested more than ${LIMITS.callDepth} deep.`);
  cx.session.buildTime.followedCalls.add(cx.node);
  const inner = { ...cx, scope: new Scope(scope), targets: [] };
  const frame: Frame = {
    callee,
    caller: cx,
    signature,
    label: { name: callee.name },
    wanted: wantedBy(inner, callee.node.type),
    returns: [],
    failuresBefore: cx.attempt.failures,
  };
  return { ...inner, frame };
}

export function bindParameters(cx: Context, { node }: FunctionValue, args: readonly Value[]): void {
  node.parameters.forEach((parameter, index) => {
    const here = at(cx, parameter);
    const wanted = wantedBy(here, parameter.type);
    const { initializer } = parameter;
    const given = args[index];
    const mayBeUndefined = isUndefined(given) || isUnionValue(given);
    const value = initializer && mayBeUndefined ? adapt(here, orDefault(here, given, initializer), wanted) : given;
    // Unlike an array that the user makes, a rest parameter copies no struct.
    const isShared = parameter.dotDotDotToken && ts.isIdentifier(parameter.name) && holdsReferences(value);
    if (isShared) bindAsItIs(here, parameter.name, snapshot(here, value));
    else bindPattern(here, parameter.name, value, wanted);
  });
}

/** The returns, unless none gives a value. */
export function valuedReturns(cx: Context, frame: Frame, reachesEnd: boolean): Return[] {
  if (cx.attempt.failures > frame.failuresBefore) throw new AlreadyReported();
  if (frame.returns.every(({ value }) => isUndefined(value))) return [];
  const { node, name } = frame.callee;
  // tsc lets a function end in a switch that covers its enum. Any other number gives zero.
  const endsInSwitch = ts.isBlock(node.body) && node.body.statements.slice(-1).some(ts.isSwitchStatement);
  if (reachesEnd && !endsInSwitch) {
    fail(at(cx, node.name ?? node), PROBLEMS.missingReturn, `${name} returns a value on some paths only.`);
  }
  return frame.returns;
}

/** Puts each return's own statements in place of its marker. */
export function replaceReturns(body: Block, returns: readonly Return[], replace: (site: Return) => Block): Block {
  const sites = new Map(returns.map((site) => [site.marker, site]));
  return rewriteStatements(body, (statement) => {
    const site = sites.get(statement);
    return site ? replace(site) : statement;
  });
}

function inline(invocation: Invocation): Value {
  const { cx, callee, args } = invocation;
  const inner = { ...enter(invocation), inference: cx.inference.child(cx.node, cx.session.identityOf(callee.node)) };
  const [body, reachesEnd] = captureNested(inner, () => {
    bindParameters(inner, callee, args);
    callee.prologue?.(inner);
    return lowerBody(inner, callee.node.body);
  });
  const { label } = inner.frame;
  const returns = valuedReturns(inner, inner.frame, reachesEnd);
  if (returns.length === 0) {
    emitBreakable(cx, label, body);
    return UNDEFINED;
  }
  // With one return at the end, the result can be anything, even a reference or a closure.
  if (returns.length === 1 && returns[0].marker === body.at(-1)) {
    emitAll(cx, body.slice(0, -1));
    return returns[0].value;
  }
  // Where every path ends in `return this`, the result is still that object.
  const [{ value: first }] = returns;
  const isOuter = first.kind === 'instance' ? !isMadeIn(body, first) : first === callee.scope.receiver?.value;
  if (isOuter && returns.every(({ value }) => value === first)) {
    emitBreakable(cx, label, body);
    return first;
  }
  const tagged = taggedResult(cx, returns);
  if (tagged) {
    emitBreakable(
      cx,
      label,
      replaceReturns(body, returns, (site) => [...tagged.deliver(site), site.marker]),
    );
    return tagged.value;
  }
  const result = declareResult(cx, commonShape(returns), `${callee.name}Result`);
  emitBreakable(
    cx,
    label,
    replaceReturns(body, returns, (site) => [...deliver(result, site), site.marker]),
  );
  return resultValue(result, returns);
}
