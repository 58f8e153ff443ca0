// The methods of images and textures.
import { carrierOf, isSrgb, texelFormat } from '../../../runtime/core/texels.js';
import type { Sampling } from '../../../runtime/samplers/format.js';
import { builtin, construct, filled, literal, read, swizzle, zero } from '../../ir/build.js';
import type { Expr, Variable } from '../../ir/nodes.js';
import { assign } from '../../ir/statements.js';
import {
  arrangementOf,
  BOOL,
  I32,
  texelType,
  VEC3I,
  vectorType,
  type ImageFormat,
  type ImageType,
} from '../../ir/types.js';
import type { Call } from '../calls/call.js';
import { callValue } from '../calls/index.js';
import { requireOptions } from '../calls/options.js';
import { fail, spanOf } from '../lowering/context.js';
import { captureNested, emit, emitLet, nameFor, newVariable } from '../lowering/emit.js';
import { namespaceMember } from '../names/look-up.js';
import { PROBLEMS } from '../problems.js';
import { coerce } from '../types/coerce.js';
import { describe, isUndefined, runtime, UNDEFINED, type ReferenceValue, type Value } from '../values/values.js';

/** The files of the library that sample, and that alone may load with no check. */
const [SAMPLING, LAYERS] = ['sampling.ts', 'layers.ts'];

export function callImageMethod(call: Call, self: ReferenceValue): Value {
  const { cx, name, args } = call;
  const image = self.place.root;
  const type = image.type as ImageType;
  const isTexture = type.format === 'sampled';
  /** How many arguments give a position. */
  const placed = type.layers ? 2 : 1;
  const position = (): Expr =>
    type.layers
      ? construct(VEC3I, [call.as(0, vectorType('i32', 2)), call.as(1, I32)])
      : call.as(0, vectorType('i32', type.dimensions));
  const loadAt = (at: Expr, inRange: boolean): Value =>
    runtime({ kind: 'imageLoad', type: texelType(type), image, at, inRange, span: spanOf(cx) });
  const inLibrary = (file: string, func: string): Value =>
    callValue(cx, namespaceMember(cx, cx.session.languageModule(file), func), [self, ...args]);
  const isCallerIn = (file: string): boolean =>
    cx.node.getSourceFile() === cx.session.languageModule(file).valueDeclaration;

  if (name === 'loadInside' && [SAMPLING, LAYERS].some(isCallerIn)) {
    const at = call.as(0, vectorType('i32', type.dimensions));
    return loadAt(
      args.length === 1 ? at : construct(vectorType('i32', type.dimensions === 2 ? 3 : 4), [at, call.as(1, I32)]),
      true,
    );
  }
  if (name === 'load') {
    call.expect(placed, placed + Number(isTexture));
    if (args.length === placed || isUndefined(args[placed])) return loadAt(position(), false);
    return inLibrary(LAYERS, `loadLevel${type.layers ? '2DArray' : arrangementOf(type)}`);
  }
  if (name === 'store' && type.format !== 'sampled') {
    call.expect(placed + 1);
    const [at, texel] = [position(), call.as(placed, texelType(type))];
    emit(cx, { kind: 'imageStore', image, at, texel: asStored(type.format, texel), inRange: false });
    return UNDEFINED;
  }
  if ((name !== 'sample' && name !== 'sampleLevel') || !isTexture)
    fail(cx, PROBLEMS.noSuchMember, `${describe(self)} has no method ${name}.`);
  const numbers = 1 + Number(type.layers === 'array') + Number(name === 'sampleLevel');
  requireOptions(call, numbers, 'SampleOptions');
  call.expect(numbers, numbers + 1);
  if (type.layers || name === 'sampleLevel') return inLibrary(LAYERS, name + arrangementOf(type));
  const computed = (): Value => inLibrary(SAMPLING, `sampleTexture${type.dimensions}D`);
  return cx.attempt.fastMath ? sampleEitherWay(call, image, computed) : computed();
}

/** The carrier of a format holds more than it does, which a later load must not see. */
function asStored(format: ImageFormat, texel: Expr): Expr {
  const { channels } = texelFormat(format);
  if (isSrgb(format)) return builtin('clamp', texel.type, texel, filled(texel.type, 0), filled(texel.type, 1));
  if (channels === 4 || carrierOf(format) === format) return texel;
  const missing = [0, 0, 1].slice(channels - 1).map((value) => literal('f32', value));
  return construct(texel.type, [swizzle(texel, [0, 1].slice(0, channels)), ...missing]);
}

/** Each target keeps one way: see passes/lower/fast-math.ts. */
function sampleEitherWay(call: Call, image: Variable, computed: () => Value): Value {
  const { cx, args } = call;
  const [type, span] = [texelType(image.type as ImageType), spanOf(cx)];
  const option = (name: string): unknown => {
    const value = args[1]?.kind === 'record' ? args[1].fields.get(name) : undefined;
    return value?.kind === 'constant' ? value.value : undefined;
  };
  const sampling = { filter: option('filter') ?? 'linear', address: option('address') ?? 'clamp' } as Sampling;
  const at = call.as(0, vectorType('f32', (image.type as ImageType).dimensions));
  const texel = newVariable(cx, nameFor(cx, 'texel'), type, 'local');
  emit(cx, { kind: 'var', variable: texel, value: zero(type) });
  const [otherwise] = captureNested(cx, () => emit(cx, assign(texel, coerce(cx, computed(), type), span)));
  const then = [assign(texel, { kind: 'imageLoad', type, image, at, inRange: true, sampling, span }, span)];
  emit(cx, { kind: 'if', condition: builtin('opaqueCondition', BOOL, literal('bool', true)), then, otherwise });
  return runtime(read(emitLet(cx, texel.name, read(texel))));
}
