// Images keep their texels in their format's own bytes, in rows from the top.
import type { ImageFormat } from '../../../../runtime/core/format.js';
import { SCALARS } from '../../../../runtime/core/scalar-table.js';
import { carrierOf, texelFormat } from '../../../../runtime/core/texels.js';
import { SAMPLED_FORMATS } from '../../../../runtime/webgl2/program.js';
import { int, plus, times } from '../../../ir/arithmetic.js';
import {
  allOf,
  binary,
  builtin,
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
import { arrayType, I32, scalarOf, scalarType, texelType, type ImageType, type ScalarKind } from '../../../ir/types.js';
import { narrowAt } from '../../../memory/narrow.js';
import { clampToFormat, narrowKindOf, texelNumber } from '../../../memory/texels.js';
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
  const stored = narrowKindOf(format);
  const scalar = stored ? 'i32' : format === 'rgba16float' ? 'f16' : texelType(image.type as ImageType).scalar;
  const type = { ...arrayType(scalarType(scalar)), stored };
  const view: Variable = { ...image, type, space: 'buffer', view: { of: image } };
  const { channels } = texelFormat(format);
  return Array.from({ length: channels }, (_, k) => elementAt(view, plus(times(texel, channels), k)));
}

const double = (value: number): Expr => literal('f64', value);

/** Fractions are scaled in doubles, where the product is exact. */
function toChannel(format: ImageFormat, value: Expr): Expr {
  const stored = narrowKindOf(format);
  if (!stored || scalarOf(value.type) !== 'f32') return clampToFormat(format, value);
  const [least, most] = SCALARS[stored].range!;
  const fraction = builtin('clamp', value.type, value, literal('f32', Math.sign(least)), literal('f32', 1));
  const scaled = binary('*', convert(fraction, 'f64'), double(most));
  return builtin('floor', scaled.type, binary('+', scaled, double(0.5)));
}

function fromChannel(channel: Place, scalar: ScalarKind): Expr {
  const stored = narrowAt(channel);
  if (!stored || scalar !== 'f32') return convert(load(channel), scalar);
  const [least, most] = SCALARS[stored].range!;
  const steps = least < 0 ? builtin('max', I32, load(channel), int(-most)) : load(channel);
  return convert(binary('/', convert(steps, 'f64'), double(most)), scalar);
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
      const channel = (k: number): Expr => (channels[k] ? fromChannel(channels[k], scalar) : literal(scalar, k === 3));
      return [assign(result, fromScalars(expr.type, channel), out.span)];
    });
    return read(result);
  };
  const lowerStore = (statement: Statement, out: Emitter): Statement | Block => {
    if (statement.kind !== 'imageStore') return statement;
    const values = scalarsOf(statement.texel, out);
    const format = carrierOf((statement.image.type as ImageType).format as ImageFormat);
    access(statement, out, (channels) =>
      channels.map((to, k) => storeTo(to, convert(toChannel(format, values[k]), scalarOf(to.type)), out.span)),
    );
    return [];
  };
  return { ...kernel, body: lowerLazily(kernel.body, lowerLoad, lowerStore) };
}
