// Type arguments: as written at the call, or else from the types that the arguments really have.
import { ts } from 'ts-morph';
import { memberShape, joinAll, shapeOf, type Shape } from '../types/shapes.js';
import { scalarOf, scalarType } from '../../ir/types.js';
import { Scope, type Context, type SourceType } from '../lowering/context.js';
import {
  exactIfPossible,
  exactly,
  languageName,
  literalOf,
  propertyType,
  typeArgumentsOf,
  wantedBy,
} from '../types/declared.js';
import { constructedType } from '../intrinsics/constructors.js';
import type { FunctionValue, Value } from '../values/values.js';
import type { Call } from './call.js';

/** A scope for one call of the function, in which its type parameters have their types. */
export function scopeFor({ cx, args, node }: Call, callee: FunctionValue): Scope {
  const scope = new Scope(callee.scope);
  const { typeParameters, parameters } = callee.node;
  if (!typeParameters) return scope;
  const { checker } = cx.session;
  const found = new Findings(cx);
  parameters.forEach(({ type, dotDotDotToken }, index) => {
    const value: Value | undefined = dotDotDotToken ? { kind: 'list', items: args.slice(index) } : args[index];
    if (type && value) found.fromValue(checker.getTypeFromTypeNode(type), value);
  });
  typeParameters.forEach((parameter, index) => {
    const { symbol } = checker.getTypeAtLocation(parameter);
    const written = node?.typeArguments?.[index];
    if (callee.scope.typeArguments.has(symbol)) return;
    const shapes = found.shapes.get(symbol);
    const shape = shapes && joinAll(shapes);
    const bound = wantedBy({ ...cx, scope }, parameter.constraint);
    const source = found.sources.get(symbol);
    if (source) scope.sourceArguments.set(symbol, source);
    if (written) bindWritten(cx, scope, symbol, written);
    else if (bound?.kind === 'exact' && bound.type.kind === 'scalar') scope.typeArguments.set(symbol, bound);
    else if (shape && !shape.literal && shape.trait !== 'mixed') scope.typeArguments.set(symbol, exactly(shape.type));
    else scope.typeArguments.set(symbol, wantedBy({ ...cx, scope }, parameter.default));
  });
  return scope;
}

export function bindWritten(cx: Context, scope: Scope, parameter: ts.Symbol, written: ts.TypeNode): void {
  const type = cx.session.checker.getTypeFromTypeNode(written);
  const literal = literalOf(cx, type);
  scope.typeArguments.set(parameter, exactIfPossible(cx, type));
  if (!(type.flags & ts.TypeFlags.Any)) scope.sourceArguments.set(parameter, cx.scope.sourceOf(type));
  if (literal !== undefined) scope.literalArguments.set(parameter, literal);
}

/** `helper<f32>`, without a call. */
export function instantiate(cx: Context, callee: Value, written: readonly ts.TypeNode[]): Value {
  if (callee.kind !== 'function') return callee;
  const { checker } = cx.session;
  const scope = new Scope(callee.scope);
  callee.node.typeParameters?.slice(0, written.length).forEach((parameter, index) => {
    bindWritten(cx, scope, checker.getTypeAtLocation(parameter).symbol, written[index]);
  });
  return { ...callee, scope };
}

class Findings {
  readonly shapes = new Map<ts.Symbol, Shape[]>();
  readonly sources = new Map<ts.Symbol, SourceType>();

  constructor(private readonly cx: Context) {}

  fromValue(declared: ts.Type, value: Value): void {
    const { cx } = this;
    const described =
      value.kind === 'struct' ? value.type : value.kind === 'intrinsic' ? constructedType(value.name) : undefined;
    const held = described && propertyType(cx, declared, '__value');
    if (described && held) this.fromShape(held.isIntersection() ? held.types[0] : held, { type: described });
    else if (value.kind === 'function') this.fromFunction(declared, value);
    else if (value.kind === 'record' && !(declared.flags & ts.TypeFlags.TypeParameter)) {
      for (const [name, field] of value.fields) {
        const fieldType = propertyType(cx, declared, name);
        if (fieldType) this.fromValue(fieldType, field);
      }
    } else {
      const shape = value.kind === 'reference' ? value.shape : shapeOf(value);
      if (shape) this.fromShape(declared, shape);
    }
  }

  private fromFunction(declared: ts.Type, { node, scope }: FunctionValue): void {
    const [signature] = declared.getCallSignatures();
    if (!signature) return;
    const inner = { ...this.cx, scope };
    const pairs = signature.parameters.map(
      (parameter, index) => [this.cx.session.checker.getTypeOfSymbol(parameter), node.parameters[index]?.type] as const,
    );
    for (const [type, annotation] of [...pairs, [signature.getReturnType(), node.type] as const]) {
      if (annotation && type.flags & ts.TypeFlags.TypeParameter)
        this.sources.set(type.symbol, scope.sourceOf(this.cx.session.checker.getTypeFromTypeNode(annotation)));
      const wanted = wantedBy(inner, annotation);
      if (wanted?.kind === 'exact') this.fromShape(type, { type: wanted.type });
    }
  }

  private fromShape(declared: ts.Type, shape: Shape): void {
    const { cx } = this;
    const { type } = shape;
    if (declared.flags & ts.TypeFlags.TypeParameter) {
      this.shapes.set(declared.symbol, [...(this.shapes.get(declared.symbol) ?? []), shape]);
    } else if (type.kind === 'array') {
      const element = cx.session.checker.getIndexTypeOfType(declared, ts.IndexKind.Number);
      if (element) this.fromShape(element, memberShape(shape));
    } else if (type.kind === 'struct') {
      type.fields.forEach(({ name }, index) => {
        const field = propertyType(cx, declared, name);
        if (field) this.fromShape(field, memberShape(shape, index));
      });
    } else if (type.kind !== 'image' && /^(Vec\d|Atomic)$/.test(languageName(cx, declared) ?? '')) {
      this.fromShape(typeArgumentsOf(cx, declared)[0], { type: scalarType(scalarOf(type)) });
    }
  }
}
