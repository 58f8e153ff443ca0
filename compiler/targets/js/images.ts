// Images keep their texels in their format's own bytes.
import { texelFormat } from '../../../runtime/core/texels.js';
import type { Expr, ExprOf, StatementOf, Variable } from '../../ir/nodes.js';
import type { Span } from '../../ir/span.js';
import type { ImageFormat, ImageType } from '../../ir/types.js';
import { bare } from './code.js';
import { evaluateHeld } from './expressions.js';
import { halfBits, halfValue, rounded, roundTo } from './rounding.js';
import { named, type Scalar } from './scalars.js';
import type { Unit } from './unit.js';

const SAMPLED: readonly ImageFormat[] = ['rgba8unorm', 'rgba8snorm', 'rgba16float', 'rgba32float', 'r32float'];

export function imageSize(unit: Unit, image: Variable): string[] {
  const { dimensions } = image.type as ImageType;
  const sides = ['width', 'height', 'depth'].slice(0, dimensions);
  return sides.map((side, k) => unit.perRun(`${image.name}_${side}`, `${unit.resource(image)}.size[${k}] | 0`));
}

interface Access {
  readonly image: Variable;
  readonly at: Expr;
  readonly inRange: boolean;
  readonly span: Span;
}

/** Runs what `print` writes if the texel exists. It gets the texel's number. */
function withTexel(unit: Unit, access: Access, kind: 'read' | 'write', print: (texel: string) => void): void {
  const at = evaluateHeld(unit, access.at).map(({ code }) => code);
  const size = imageSize(unit, access.image);
  const guards = access.inRange && !unit.probes ? [] : at.map((index, k) => `(${index} >>> 0 < ${size[k]})`);
  const number = at.reduceRight((outer, index, k) => `((Math.imul(${outer}, ${size[k]}) + ${index}) | 0)`);
  const texel = unit.declare('const', 'texel', number);
  unit.probes?.texel(access, kind, guards, texel, at, size);
  unit.guarded(guards, () => print(texel));
}

function channelsOf(unit: Unit, image: Variable, format: ImageFormat, texel: string): string[] {
  const { channels, Channels } = texelFormat(format);
  const view = unit.perRun(image.name, `new ${Channels.name}(${unit.resource(image)}.memory)`);
  return channels === 1 ? [`${view}[${texel}]`] : [0, 1, 2, 3].map((k) => `${view}[(${texel} << 2) + ${k}]`);
}

function decode(unit: Unit, format: ImageFormat, channel: string): string {
  if (format === 'rgba8unorm') return `Math.fround(${channel} / 255)`;
  if (format === 'rgba8snorm') return `Math.fround(Math.max(${channel} / 127, -1))`;
  return format === 'rgba16float' ? halfValue(unit, channel) : channel;
}

function encode(unit: Unit, format: ImageFormat, value: string): string {
  const { kind, size, channels } = texelFormat(format);
  const bits = (8 * size) / channels;
  if (bits === 32) return bare(value);
  if (kind === 'float') return halfBits(unit, roundTo(unit, 'f16', value));
  const highest = 2 ** (kind[0] === 's' ? bits - 1 : bits) - 1;
  if (kind === 'uint') return `Math.min(${value}, ${highest})`;
  if (kind === 'sint') return `Math.max(Math.min(${value}, ${highest}), ${-highest - 1})`;
  return `Math.floor(Math.max(Math.min(${value}, 1), ${kind === 'snorm' ? -1 : 0}) * ${highest} + 0.5)`;
}

export function loadTexel(unit: Unit, load: ExprOf<'imageLoad'>): Scalar[] {
  const { image } = load;
  const results = [...'xyzw'].map((axis) => unit.declare('let', `texel_${axis}`, '0'));
  withTexel(unit, load, 'read', (texel) => {
    const loadAs = (format: ImageFormat) => (): void => {
      const channels = channelsOf(unit, image, format, texel);
      channels.forEach((channel, k) => unit.code.line(`${results[k]} = ${decode(unit, format, channel)};`));
      if (channels.length === 1) unit.code.line(`${results[3]} = 1;`);
    };
    const { format } = image.type as ImageType;
    if (format !== 'sampled') return loadAs(format)();
    const given = unit.perRun(
      `${image.name}_format`,
      `${JSON.stringify(SAMPLED)}.indexOf(${unit.resource(image)}.format)`,
    );
    SAMPLED.forEach((candidate, k) =>
      unit.code.block(`${k > 0 ? 'else ' : ''}if (${given} === ${k})`, loadAs(candidate)),
    );
  });
  return results.map(named);
}

export function storeTexel(unit: Unit, store: StatementOf<'imageStore'>): void {
  const format = (store.image.type as ImageType).format as ImageFormat;
  const values = evaluateHeld(unit, store.texel).map(rounded);
  withTexel(unit, store, 'write', (texel) => {
    channelsOf(unit, store.image, format, texel).forEach((channel, k) => {
      unit.code.line(`${channel} = ${encode(unit, format, values[k].code)};`);
    });
  });
}
