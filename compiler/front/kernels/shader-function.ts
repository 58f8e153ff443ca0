// `shaderFunction(fn)`. It is lowered as a kernel that stores the result of one call, so that every pass can work on it.
import { ts } from 'ts-morph';
import { placeOf, read } from '../../ir/build.js';
import type { Block, Func, Kernel, Variable } from '../../ir/nodes.js';
import type { Span } from '../../ir/span.js';
import { declare, elementAt, storeTo } from '../../ir/statements.js';
import { arrayType, containsType, type Type } from '../../ir/types.js';
import { walkExpressions, walkStatements } from '../../ir/walk.js';
import { callValue } from '../calls/index.js';
import { LIMITS } from '../limits.js';
import { at, fail, untilTypesSettle, type Attempt, type Context } from '../lowering/context.js';
import { emit, newVariable } from '../lowering/emit.js';
import type { Session } from '../lowering/session.js';
import { bare } from '../names/mutations.js';
import { declareScratch } from '../packages/scratch.js';
import { PROBLEMS } from '../problems.js';
import { coerce } from '../types/coerce.js';
import { memoryType } from '../types/declared.js';
import { holdsUnion } from '../unions/declared.js';
import { isCopyable, settle, type Value } from '../values/values.js';
import { finishBody, finishKernel } from './finish.js';
import { settleWideNumbers } from './wide.js';

export function shaderFunctionCall(session: Session, expression: ts.Expression): ts.CallExpression | undefined {
  const node = bare(expression);
  if (!ts.isCallExpression(node)) return undefined;
  const name = ts.isPropertyAccessExpression(node.expression) ? node.expression.name : node.expression;
  const symbol = ts.isIdentifier(name) ? session.symbolOf(name) : undefined;
  const declaration = symbol?.declarations?.[0];
  return declaration && symbol.name === 'shaderFunction' && session.isLanguage(declaration) ? node : undefined;
}

export function lowerShaderFunction(
  outer: Context,
  call: ts.CallExpression,
  callee: Value,
  name: string,
): [Kernel | undefined, Attempt] {
  const [caller, attempt] = untilTypesSettle(at(outer, call.arguments[0]), 'kernel', (cx) => {
    const { parameters, returns } = signatureOf(cx);
    declareScratch(cx);
    const args = parameters.map((variable) =>
      settle({ kind: 'reference', place: placeOf(variable), shape: { type: variable.type }, readOnly: 'input' }),
    );
    const result = newVariable(cx, 'result', returns, 'value');
    emit(cx, declare(result, coerce(cx, callValue(cx, callee, args), returns)));
    if (cx.attempt.retry || cx.attempt.failures > 0) return undefined;
    const span = cx.session.spanOf(call);
    const body: Block = [...finishBody(cx, cx.attempt.statements), { kind: 'return', value: read(result), span }];
    requirePure(cx, name, body);
    return finishKernel(cx.session, callerOf({ name, span, parameters, returns, body }));
  });
  outer.session.scratch.clear();
  return [caller && settleWideNumbers(outer.session, caller), attempt];
}

/** As for a kernel's parameters, a plain `number` is an f32. */
function signatureOf(cx: Context): Pick<Func, 'parameters' | 'returns'> {
  const { checker } = cx.session;
  const signatures = checker.getTypeAtLocation(cx.node).getCallSignatures();
  const fix = 'Wrap it in a function that declares its types: shaderFunction((p: vec2f): f32 => …).';
  const [signature] = signatures;
  if (
    signatures.length !== 1 ||
    signature.typeParameters ||
    (signature.declaration && ts.hasRestParameter(signature.declaration))
  )
    fail(cx, PROBLEMS.badShaderFunction, 'shaderFunction needs a function with one fixed list of parameters.', { fix });
  const typeOf = (declared: ts.Type, what: string): Type => {
    if (declared.flags & (ts.TypeFlags.Any | ts.TypeFlags.Never | ts.TypeFlags.VoidLike))
      fail(cx, PROBLEMS.badShaderFunction, `${what} has no type.`, { fix });
    const type = checker.isArrayType(declared) ? undefined : memoryType(cx, declared);
    if (type && isCopyable(type) && !holdsUnion(type) && !containsType(type, isUnusualNumber)) return type;
    return fail(
      cx,
      PROBLEMS.badShaderFunction,
      `${what} is ${checker.typeToString(declared)}, which another shader cannot hold.`,
      {
        fix: 'Use f32, i32, u32, boolean, a vector, a matrix, FixedArray<T, N> or an interface of those.',
      },
    );
  };
  const parameters = signature.parameters.map((symbol, index) => {
    const declaration = symbol.valueDeclaration as ts.ParameterDeclaration | undefined;
    const name = declaration && ts.isIdentifier(declaration.name) ? symbol.name : `argument${index}`;
    const declared = checker.getTypeOfSymbol(symbol);
    // A shader has no optional parameters, so it passes each one.
    const isOptional = declaration?.questionToken ?? declaration?.initializer;
    return newVariable(
      cx,
      name,
      typeOf(isOptional ? declared.getNonNullableType() : declared, `The parameter ${name}`),
      'value',
    );
  });
  return { parameters, returns: typeOf(signature.getReturnType(), 'The result') };
}

const isUnusualNumber = (type: Type): boolean =>
  'scalar' in type && !['f32', 'i32', 'u32', 'bool'].includes(type.scalar);

function requirePure(cx: Context, name: string, body: Block): void {
  const refuse = (what: string, span: Span): never =>
    fail(cx, PROBLEMS.badShaderFunction, `${name} ${what}, which a function in another's shader cannot.`, {
      notes: [{ message: 'it does so here', span }],
    });
  if (cx.attempt.shared[0]) refuse('uses shared memory', cx.attempt.shared[0].span);
  walkStatements(body, (statement) => {
    const { kind, span } = statement;
    if (kind === 'barrier' || kind === 'subgroup') refuse('waits for other threads', span);
    if (kind === 'log') refuse('prints', span);
    if (kind === 'return' && statement.thrown !== undefined) refuse('may throw', span);
  });
  walkExpressions(body, (expr, { span }) => {
    if (expr.kind === 'input') refuse(`reads ${expr.name}`, span);
    if (expr.kind === 'load' && expr.place.root.contents)
      refuse(`reads a table of more than ${LIMITS.tableLength} elements`, span);
  });
}

function callerOf(callee: Func): Kernel {
  const { name, span, returns } = callee;
  const uniforms = callee.parameters.map((parameter): Variable => ({ ...parameter, space: 'uniform' }));
  const out: Variable = { name: 'out', type: arrayType(returns), space: 'buffer', span };
  const body = [storeTo(elementAt(out, 0), { kind: 'call', type: returns, callee, args: uniforms.map(read) }, span)];
  return {
    name,
    span,
    parameters: [out, ...uniforms],
    shared: [],
    constants: [],
    body,
    wholeWorkgroups: false,
    requiredTargets: [],
  };
}
