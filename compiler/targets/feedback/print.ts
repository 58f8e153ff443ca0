import { unitOfSampler } from '../../../runtime/samplers/format.js';
import type { Expr, Kernel, Variable } from '../../ir/nodes.js';
import type { ImageType } from '../../ir/types.js';
import { GlslPrinter } from '../glsl/printer.js';
import { braced, paragraphs } from '../text.js';

export interface ShaderInputs {
  readonly block: Variable;
  readonly rowShift: Expr;
  /** By location. */
  readonly attributes: readonly Variable[];
  /** By texture unit. Each is an array of words. */
  readonly textures: readonly Variable[];
}

/**
 * The kernel's shared variables are the varyings. `invariant` is for one of several shaders that run the same thread:
 * they must round alike, or one could take a branch that another does not.
 */
export function printVertexShader(
  kernel: Kernel,
  { block, rowShift, attributes, textures }: ShaderInputs,
  invariant: boolean,
): { code: string; varyings: string[] } {
  const samplers = kernel.parameters.filter(({ sampler }) => sampler);
  const samplerName = (image: Variable): string => `memory${unitOfSampler(samplers.indexOf(image))}`;
  const printer: GlslPrinter = new GlslPrinter('300es', {
    expr(expr) {
      if (expr.kind === 'input') return 'gl_VertexID';
      if (expr.kind === 'imageLoad') return `textureLod(${samplerName(expr.image)}, ${printer.expr(expr.at)}, 0.0)`;
      if (expr.kind !== 'load' || expr.place.root.space !== 'buffer') return undefined;
      const [step] = expr.place.path;
      return step.kind === 'index'
        ? `fetch(memory${textures.indexOf(expr.place.root)}, ${printer.expr(step.index)})`
        : undefined;
    },
  });
  const declared = (variable: Variable): string => printer.declare(variable.type, printer.name(variable));
  const interfaceLines = [
    ...attributes.map((attribute, location) => `layout(location = ${location}) in ${declared(attribute)};`),
    ...textures.map((_, unit) => `uniform highp usampler2D memory${unit};`),
    ...samplers.map((image) => `uniform highp sampler${(image.type as ImageType).dimensions}D ${samplerName(image)};`),
    ...kernel.shared.map((varying) => `flat out ${declared(varying)};`),
  ];
  const uniforms = printer.uniformBlock(block);
  const shift = printer.expr(rowShift);
  const fetch = braced('uint fetch(highp usampler2D memory, int word)', [
    `return texelFetch(memory, ivec2(word & ((1 << ${shift}) - 1), word >> ${shift}), 0).x;`,
  ]);
  const main = braced('void main()', printer.block(kernel.body));
  const [version, ...precision] = printer.header();
  const lines = paragraphs([
    [version, ...(invariant ? ['#pragma STDGL invariant(all)'] : []), ...precision],
    printer.declarations(kernel),
    uniforms,
    interfaceLines,
    textures.length > 0 ? fetch : [],
    main,
  ]);
  return { code: `${lines.join('\n')}\n`, varyings: kernel.shared.map((varying) => printer.name(varying)) };
}
