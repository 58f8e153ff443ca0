// The methods of images and textures.
import type { Expr } from '../../ir/nodes.js';
import { texelType, vectorType, type ImageType } from '../../ir/types.js';
import type { Call } from '../calls/call.js';
import { callValue } from '../calls/index.js';
import { requireOptions } from '../calls/options.js';
import { fail, spanOf } from '../lowering/context.js';
import { emit } from '../lowering/emit.js';
import { namespaceMember } from '../names/look-up.js';
import { PROBLEMS } from '../problems.js';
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
  return callValue(cx, namespaceMember(cx, sampling, `sampleTexture${type.dimensions}D`), [self, ...call.expect(1, 2)]);
}
