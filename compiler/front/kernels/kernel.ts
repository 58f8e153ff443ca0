// `kernel(...)` and `struct<T>()`, and lowering a kernel's body.
import { interfaceOf } from '../../analysis/interface.js';
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Block, Expr, Kernel, Place } from '../../ir/nodes.js';
import { rewriteBodies, rewriteExpressions, rewriteStatements } from '../../ir/rewrite.js';
import type { Span } from '../../ir/span.js';
import { walkExpressions, walkStatements } from '../../ir/walk.js';
import { longTablesIn } from '../arrays/tables.js';
import type { Call } from '../calls/call.js';
import { requireSynchronous } from '../calls/helpers.js';
import { Scope, at, topLevelContext, fail, recover, untilTypesSettle, type Context } from '../lowering/context.js';
import { memoryType } from '../types/declared.js';
import { warnOfLostPresence } from '../values/lost-presence.js';
import { bindParameter, type BoundParameter } from './parameters.js';
import { finishBody, finishKernel } from './finish.js';
import { readOptions } from './options.js';
import { LIMITS } from '../limits.js';
import { declareScratch } from '../packages/scratch.js';
import { PROBLEMS } from '../problems.js';
import type { Capture } from '../result.js';
import type { Session } from '../lowering/session.js';
import { poisonPattern } from '../syntax/patterns.js';
import { lowerBody } from '../syntax/statements.js';
import { type KernelValue, type Value } from '../values/values.js';
import { withFewestWholeQuotients } from '../constants/quotients.js';
import { resolveSides, sizesOf, checkSizes } from '../constants/sizes.js';
import { settleWideNumbers } from './wide.js';

export function makeKernel(call: Call): Value {
  const { cx } = call;
  const body = call.expect(1, 2).at(-1);
  const options = call.args.length === 2 ? call.args[0] : undefined;
  if (body?.kind !== 'function' || (options && options.kind !== 'record'))
    fail(cx, PROBLEMS.badKernel, 'kernel takes a function, after an object of options if there is one.');
  return { kind: 'kernel', options: readOptions(call.at(0), options), body, call: cx.node, origin: cx.attempt.origin };
}

export function makeStruct({ cx, node }: Call): Value {
  const written = node?.typeArguments?.[0];
  const type = written && memoryType(at(cx, written), cx.session.checker.getTypeFromTypeNode(written));
  if (type?.kind !== 'struct')
    fail(cx, PROBLEMS.unsupportedType, 'struct needs an interface or a union.', {
      fix: 'Name it, as in struct<Particle>().',
    });
  return { kind: 'struct', type, origin: cx.attempt.origin };
}

export function lowerKernel(
  session: Session,
  value: KernelValue,
  name: string,
): { kernel?: Kernel; diagnostics: Diagnostic[]; warnings: Diagnostic[]; captures: ReadonlySet<Capture> } {
  const [kernel, { diagnostics, warnings, captures }] = withFewestWholeQuotients((start) => {
    const lowered = untilTypesSettle(topLevelContext(session, value.call), 'kernel', (outer) => {
      start(outer.attempt);
      const callee = value.body;
      const frame = { callee, signature: '', label: { name }, wanted: undefined, returns: [], failuresBefore: 0 };
      const cx: Context = { ...outer, scope: new Scope(callee.scope), frame };
      cx.attempt.fastMath = value.options.fastMath;
      cx.attempt.arrayCapacity = value.options.arrayCapacity ?? cx.attempt.arrayCapacity;
      requireSynchronous(cx, callee);
      const parameters = callee.node.parameters.flatMap((parameter, index) => {
        const bound = recover(cx, () => bindParameter(at(cx, parameter), parameter, index));
        poisonPattern(cx, parameter.name);
        return bound ? [bound] : [];
      });
      if (cx.attempt.failures === 0)
        cx.attempt.workgroupSize = resolveSides(
          cx,
          value.options.workgroupSize,
          parameters.flatMap(({ variables }) => variables),
        );
      declareScratch(cx);
      lowerBody(cx, callee.node.body);
      return cx.attempt.retry || cx.attempt.failures > 0 ? undefined : assemble(cx, value, name, parameters);
    });
    session.scratch.clear();
    return lowered;
  });
  if (!kernel && diagnostics.length === 0) throw new Error(`Part of ${name} was dropped without an error`);
  return { kernel: kernel && settleWideNumbers(session, kernel), diagnostics, warnings, captures };
}

function assemble(cx: Context, { options, call }: KernelValue, name: string, bound: readonly BoundParameter[]): Kernel {
  const signature = bound.map(({ source }) => source);
  const { session, attempt } = cx;
  const body = finishBody(cx, attempt.statements);
  checkSizes(cx, body);
  const observer = attempt.shared[0]?.span ?? findWorkgroupUse(body);
  if (observer && !options.workgroupSize) {
    fail(
      cx,
      PROBLEMS.missingWorkgroupSize,
      `${name} can observe its workgroup, so it must give the workgroup's size.`,
      {
        notes: [{ message: 'it does so here', span: observer }],
      },
    );
  }
  const { requiredTargets } = options;
  const { derived, limits } = sizesOf(attempt);
  const whole: Kernel = {
    name,
    span: session.spanOf(call),
    parameters: [...bound.flatMap(({ variables }) => variables), ...derived, ...longTablesIn(body)],
    signature: signature.some(({ members }) => members[0].length > 0) ? signature : undefined,
    shared: attempt.shared,
    constants: [],
    body,
    workgroupSize: attempt.workgroupSize,
    ...(limits.length > 0 && { sizeLimits: limits }),
    wholeWorkgroups: observer !== undefined,
    fastMath: options.fastMath,
    requiredTargets,
  };
  const { uniformSize } = interfaceOf(whole);
  if (uniformSize > LIMITS.uniformBytes) {
    fail(
      cx,
      PROBLEMS.limit,
      `The uniforms of ${name} take ${uniformSize} bytes, and the limit is ${LIMITS.uniformBytes}.`,
      { fix: 'Pass the large ones as readonly buffers.' },
    );
  }
  warnOfLostPresence(cx, whole);
  const kernel = finishKernel(session, whole);
  return options.boundsChecks ? kernel : rewriteBodies(kernel, trustIndices);
}

function findWorkgroupUse(body: Block): Span | undefined {
  let found: Span | undefined;
  walkStatements(body, ({ kind, span }) => {
    if (kind === 'barrier' || kind === 'subgroup') found ??= span;
  });
  walkExpressions(body, (expr, { span }) => {
    if (expr.kind === 'input' && expr.name !== 'globalId' && expr.name !== 'threadCount') found ??= span;
  });
  return found;
}

function trustIndices(body: Block): Block {
  // A literal index that is still unchecked is out of a fixed range, which a shader compiler would refuse.
  const trust = (place: Place): Place => ({
    ...place,
    path: place.path.map((step, depth) => {
      if (step.kind === 'field') return step;
      const isBufferIndex = depth === 0 && place.root.space === 'buffer';
      return step.index.kind !== 'literal' || (isBufferIndex && Number(step.index.value) >= 0)
        ? { ...step, inRange: true }
        : step;
    }),
  });
  const loads = rewriteExpressions(body, (expr): Expr => {
    if (expr.kind === 'load') return { ...expr, place: trust(expr.place) };
    return expr.kind === 'imageLoad' ? { ...expr, inRange: true } : expr;
  });
  return rewriteStatements(loads, (statement) => {
    if ('place' in statement) return { ...statement, place: trust(statement.place) };
    return statement.kind === 'imageStore' ? { ...statement, inRange: true } : statement;
  });
}
