import { unitOfSampler } from '../../../../runtime/samplers/format.js';
import { PLANE_SHIFT } from '../../../../runtime/webgl2/fragments/format.js';
import type { Kernel, Variable } from '../../../ir/nodes.js';
import { texelType, type ImageType } from '../../../ir/types.js';
import { GlslPrinter } from '../../glsl/printer.js';
import { braced, paragraphs } from '../../text.js';

export interface FragmentInterface {
  readonly block: Variable;
  /** By texture unit: images, and arrays that stand for planes. */
  readonly inputs: readonly Variable[];
  /** By location. */
  readonly colours: readonly Variable[];
  /** Without it, every pixel is written. */
  readonly stored?: Variable;
}

const FETCH = `uvec4 fetch(highp usampler2D plane, int k) {
  return texelFetch(plane, ivec2(k & ${2 ** PLANE_SHIFT - 1}, k >> ${PLANE_SHIFT}), 0);
}`;

function samplerType({ type }: Variable): string {
  if (type.kind !== 'image') return 'usampler2D';
  return `${texelType(type).scalar[0].replace('f', '')}sampler${(type as ImageType).dimensions}D`;
}

/** The kernel's one input is `globalId`, which stands for the pixel. The runtime adds the first lines. */
export function printFragmentShader(kernel: Kernel, { block, inputs, colours, stored }: FragmentInterface): string {
  const samplers = kernel.parameters.filter(({ sampler }) => sampler);
  const nameOf = (each: Variable): string =>
    `memory${each.sampler ? unitOfSampler(samplers.indexOf(each)) : inputs.indexOf(each)}`;
  const printer: GlslPrinter = new GlslPrinter('300es', {
    expr(expr) {
      if (expr.kind === 'input') return 'ivec3(gl_FragCoord.xy, 0)';
      if (expr.kind === 'builtin' && expr.name === 'opaqueCondition') return '(gl_FragCoord.x >= 0.0)';
      if (expr.kind === 'imageLoad') {
        const args = `${nameOf(expr.image)}, ${printer.expr(expr.at)}`;
        return expr.sampling ? `textureLod(${args}, 0.0)` : `texelFetch(${args}, 0)`;
      }
      if (expr.kind !== 'load' || expr.place.root.space !== 'buffer') return undefined;
      const [step] = expr.place.path;
      if (step.kind !== 'index') return undefined;
      return `${printer.helper('fetch', FETCH)}(${nameOf(expr.place.root)}, ${printer.expr(step.index)})`;
    },
  });
  const declared = (variable: Variable): string => printer.declare(variable.type, printer.name(variable));
  const interfaceLines = [
    ...[...inputs, ...samplers].map((each) => `uniform highp ${samplerType(each)} ${nameOf(each)};`),
    ...colours.map((colour, location) => `layout(location = ${location}) out ${declared(colour)};`),
    ...(stored ? [`${declared(stored)};`] : []),
  ];
  const uniforms = printer.uniformBlock(block);
  const ending = stored ? [`if (!${printer.name(stored)}) discard;`] : [];
  const main = braced('void main()', [...printer.block(kernel.body), ...ending]);
  return `\n${paragraphs([printer.declarations(kernel), uniforms, interfaceLines, main]).join('\n')}\n`.replace(
    /^ +/gm,
    '',
  );
}
