// The methods of images and textures.
import type { Sampling } from '../../../runtime/samplers/format.js';
import { builtin, literal, read, zero } from '../../ir/build.js';
import type { Expr, Variable } from '../../ir/nodes.js';
import { assign } from '../../ir/statements.js';
import { BOOL, texelType, vectorType, type ImageType } from '../../ir/types.js';
import type { Call } from '../calls/call.js';
import { callValue } from '../calls/index.js';
import { requireOptions } from '../calls/options.js';
import { fail, spanOf } from '../lowering/context.js';
import { captureNested, emit, emitLet, nameFor, newVariable } from '../lowering/emit.js';
import { namespaceMember } from '../names/look-up.js';
import { PROBLEMS } from '../problems.js';
import { coerce } from '../types/coerce.js';
import { describe, runtime, UNDEFINED, type ReferenceValue, type Value } from '../values/values.js';

export function callImageMethod(call: Call, self: ReferenceValue): Value {
  const { cx, name } = call;
  const image = self.place.root;
  const type = image.type as ImageType;
  const sampling = cx.session.languageModule('sampling.ts');
  const position = (): Expr => call.as(0, vectorType('i32', type.dimensions));
  const inRange = name === 'loadInside' && cx.node.getSourceFile() === sampling.valueDeclaration;
  if (name === 'load' || inRange) {
    call.expect(1);
    return runtime({ kind: 'imageLoad', type: texelType(type), image, at: position(), inRange, span: spanOf(cx) });
  }
  if (name === 'store' && type.format !== 'sampled') {
    call.expect(2);
    emit(cx, { kind: 'imageStore', image, at: position(), texel: call.as(1, texelType(type)), inRange: false });
    return UNDEFINED;
  }
  if (name !== 'sample' || type.format !== 'sampled')
    fail(cx, PROBLEMS.noSuchMember, `${describe(self)} has no method ${name}.`);
  requireOptions(call, 1, 'SampleOptions');
  const args = call.expect(1, 2);
  const computed = (): Value =>
    callValue(cx, namespaceMember(cx, sampling, `sampleTexture${type.dimensions}D`), [self, ...args]);
  return cx.attempt.fastMath ? sampleEitherWay(call, image, computed) : computed();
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
