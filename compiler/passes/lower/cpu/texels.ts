// Images keep their texels in their format's own bytes, in rows from the top.
import type { ImageFormat } from '../../../../runtime/core/format.js';
import { carrierOf, texelFormat } from '../../../../runtime/core/texels.js';
import { SAMPLED_FORMATS } from '../../../../runtime/webgl2/program.js';
import { int, plus, times } from '../../../ir/arithmetic.js';
import {
  allOf,
  binary,
  construct,
  convert,
  hasLevel,
  isBelow,
  levelsOfImage,
  literal,
  load,
  read,
  sizeOfImage,
  zero,
} from '../../../ir/build.js';
import { lowerLazily, type Emitter } from '../../../ir/emitter.js';
import type { Block, Expr, Kernel, Place, Statement, Variable } from '../../../ir/nodes.js';
import { fromScalars, scalarsOf } from '../../../ir/scalars-of.js';
import { assign, elementAt, storeTo, when } from '../../../ir/statements.js';
import { arrayType, scalarOf, scalarType, texelType, type ImageType } from '../../../ir/types.js';
import { texelNumber } from '../../../memory/texels.js';
import { askHost, callHost } from './host.js';

/** The coordinates, the image's sides, the tests that the texel exists, and its number. */
export function locateTexel(
  image: Variable,
  at: Expr,
  out: Emitter,
): Record<'indices' | 'lengths' | 'tests', Expr[]> & { number: Expr } {
  const size = sizeOfImage(image);
  const indices = scalarsOf(at, out);
  const lengths = [...scalarsOf(size), ...(hasLevel(image, at) ? [levelsOfImage(image)] : [])];
  const number = texelNumber(image, construct(at.type, indices), size);
  return { indices, lengths, tests: indices.map((index, k) => isBelow(index, lengths[k])), number };
}

function channelsOf(image: Variable, format: ImageFormat, texel: Expr): Place[] {
  const type = arrayType(scalarType(format === 'rgba16float' ? 'f16' : texelType(image.type as ImageType).scalar));
  const view: Variable = { ...image, type, space: 'buffer', view: { of: image, format } };
  const { channels } = texelFormat(format);
  return Array.from({ length: channels }, (_, k) => elementAt(view, plus(times(texel, channels), k)));
}

/** Turns each access of an image into those of its channels, in a view of the image. */
export function texelsAsElements(kernel: Kernel): Kernel {
  if (!kernel.parameters.some(({ space }) => space === 'image')) return kernel;

  function access(
    node: { image: Variable; at: Expr; inRange: boolean },
    out: Emitter,
    use: (channels: Place[]) => Block,
  ): void {
    const { image, at, inRange } = node;
    const { span } = out;
    const { tests, number } = locateTexel(image, at, out);
    const texel = out.temporary('texel', number);
    const { format } = image.type as ImageType;
    const inFormat = (known: ImageFormat): Block => use(channelsOf(image, known, texel));
    const inGivenFormat = (): Block => {
      const given = askHost(out, 'format', callHost('sampledFormat', [kernel.parameters.indexOf(image)], span));
      return SAMPLED_FORMATS.reduceRight(
        (rest: Block, each, k) => [when(binary('==', given, int(k)), inFormat(each), span, rest)],
        [],
      );
    };
    const code = format === 'sampled' ? inGivenFormat() : inFormat(carrierOf(format));
    out.emit(...(inRange ? code : [when(allOf(tests), code, span)]));
  }

  const lowerLoad = (expr: Expr, out: Emitter): Expr => {
    if (expr.kind !== 'imageLoad') return expr;
    const [result, scalar] = [out.local('texel', zero(expr.type)), scalarOf(expr.type)];
    access(expr, out, (channels) => {
      const channel = (k: number): Expr =>
        channels[k] ? convert(load(channels[k]), scalar) : literal(scalar, k === 3);
      return [assign(result, fromScalars(expr.type, channel), out.span)];
    });
    return read(result);
  };
  const lowerStore = (statement: Statement, out: Emitter): Statement | Block => {
    if (statement.kind !== 'imageStore') return statement;
    const values = scalarsOf(statement.texel, out);
    access(statement, out, (channels) =>
      channels.map((to, k) => storeTo(to, convert(values[k], scalarOf(to.type)), out.span)),
    );
    return [];
  };
  return { ...kernel, body: lowerLazily(kernel.body, lowerLoad, lowerStore) };
}
