// A kernel's parameters. An object of buffers is a parameter for each member.
import { ts } from 'ts-morph';
import type { SourceParameter } from '../../../runtime/core/format.js';
import { placeOf } from '../../ir/build.js';
import type { Variable } from '../../ir/nodes.js';
import type { Type } from '../../ir/types.js';
import { LIMITS } from '../limits.js';
import { at, fail, type Context } from '../lowering/context.js';
import { newVariable } from '../lowering/emit.js';
import { PROBLEMS } from '../problems.js';
import { bindPattern } from '../syntax/patterns.js';
import { isColumns, languageName, parameterType, propertyType } from '../types/declared.js';
import { isCopyable, settle, typeOf, type ReferenceValue, type Value } from '../values/values.js';
import { typedArrayKind } from '../arrays/typed-parameters.js';
import { constantOf, isConstType } from '../constants/parameters.js';

export interface BoundParameter {
  readonly source: SourceParameter;
  readonly variables: readonly Variable[];
}

export function bindParameter(cx: Context, parameter: ts.ParameterDeclaration, index: number): BoundParameter {
  const { checker } = cx.session;
  if (parameter.dotDotDotToken ?? parameter.questionToken ?? parameter.initializer) {
    fail(cx, PROBLEMS.badKernel, "A kernel's parameter cannot be optional or a rest, since run passes each one.", {
      fix: 'Declare a plain parameter. Its type may include undefined.',
    });
  }
  const name = ts.isIdentifier(parameter.name) ? parameter.name.text : `argument${index}`;
  const members: string[][] = [];
  const variables: Variable[] = [];
  const written = parameter.type ? checker.getTypeFromTypeNode(parameter.type) : checker.getTypeAtLocation(parameter);
  // A type argument may be a buffer, or an object of them.
  const source = cx.scope.sourceOf(written);
  const isBound = isResource(cx, source.type) || holdsBuffers(cx, source.type, 0);
  const typing = isBound ? { ...cx, scope: source.scope } : cx;
  const valueOf = (declared: ts.Type, path: string[], outer: readonly ts.Type[] = []): Value => {
    if (holdsBuffers(cx, declared, path.length)) {
      if (outer.includes(declared))
        fail(cx, PROBLEMS.unsupportedType, `The type of ${name} contains itself.`, {
          fix: 'Refer to other elements by their index.',
        });
      const fields = checker.getPropertiesOfType(declared).map((field): [string, Value] => {
        const type = checker.getTypeOfSymbol(field);
        const inner = [...path, field.name];
        if (
          type.isUnion() &&
          !isConstType(cx, type) &&
          type.types.some((part) => isResource(cx, part) || holdsBuffers(cx, part, inner.length))
        ) {
          fail(cx, PROBLEMS.unsupportedType, `${[name, ...inner].join('.')} must always be the same kind of buffer.`, {
            fix: 'Make it required, and pass an empty buffer where there is none.',
          });
        }
        return [field.name, valueOf(type, inner, [...outer, declared])];
      });
      return { kind: 'record', fields: new Map(fields) };
    }
    const type = parameterType(at(typing, parameter.type ?? parameter), declared);
    const reference = declare(cx, [name, ...path].join('.'), declared, type);
    members.push(path);
    variables.push(reference.place.root);
    return settle(reference);
  };
  const value = valueOf(isBound ? source.type : written, []);
  const type = typeOf(value);
  bindPattern(cx, parameter.name, value, type && isCopyable(type) ? { kind: 'exact', type } : undefined);
  return { source: { name, members }, variables };
}

const isResource = (cx: Context, type: ts.Type): boolean =>
  cx.session.checker.isArrayType(type) ||
  isColumns(cx, type) ||
  isConstType(cx, type) ||
  typedArrayKind(cx, type) !== undefined ||
  /^(Image|Texture)([23]D|2DArray|Cube)$/.test(languageName(cx, type) ?? '');

/** Whether it is an object with a buffer or an image somewhere among its fields. */
function holdsBuffers(cx: Context, type: ts.Type, depth: number, seen = new Set<ts.Type>()): boolean {
  const { checker } = cx.session;
  const isObject = (type.isIntersection() ? type.types : [type]).every(({ flags }) => flags & ts.TypeFlags.Object);
  if (!isObject || seen.has(type) || depth > LIMITS.typeDepth) return false;
  if (languageName(cx, type) || type.getNumberIndexType()) return false;
  seen.add(type);
  return checker.getPropertiesOfType(type).some((field) => {
    const part = checker.getTypeOfSymbol(field).getNonNullableType();
    return isResource(cx, part) || holdsBuffers(cx, part, depth + 1, seen);
  });
}

function declare(cx: Context, name: string, declared: ts.Type, type: Type): ReferenceValue {
  const { checker } = cx.session;
  const isBuffer = type.kind === 'array' && type.length === undefined;
  const space = isBuffer ? 'buffer' : type.kind === 'image' ? 'image' : 'uniform';
  if (space === 'uniform' && !isCopyable(type))
    fail(cx, PROBLEMS.unsupportedType, 'A uniform cannot be atomic.', {
      fix: 'Make the parameter a buffer, as in Atomic<u32>[].',
    });
  const variable: Variable = {
    ...newVariable(cx, name, type, space),
    plainNumbers: plainNumbersIn(cx, declared, type),
    inColumns: isColumns(cx, declared),
    ...constantOf(cx, name, declared, type),
  };
  const isReadonly = isBuffer && checker.getIndexInfoOfType(declared, ts.IndexKind.Number)?.isReadonly;
  const readOnly = space === 'uniform' ? 'uniform' : isReadonly ? 'buffer' : undefined;
  return { kind: 'reference', place: placeOf(variable), shape: { type }, readOnly };
}

/** The ways, by fields, to what is declared as a plain `number`. */
function plainNumbersIn(cx: Context, declared: ts.Type | undefined, type: Type): number[][] {
  if (!declared || typedArrayKind(cx, declared)) return [];
  if (type.kind === 'array') return plainNumbersIn(cx, declared.getNumberIndexType(), type.element);
  if (type.kind !== 'struct') return declared.flags & ts.TypeFlags.Number ? [[]] : [];
  return type.fields.flatMap((field, k) =>
    plainNumbersIn(cx, propertyType(cx, declared, field.name), field.type).map((inner) => [k, ...inner]),
  );
}
