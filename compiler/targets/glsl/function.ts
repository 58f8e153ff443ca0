// A function and all that it needs, for another's ES 3.00 shader.
import type { Kernel } from '../../ir/nodes.js';
import { calledFunctions } from '../../ir/walk.js';
import { guardBounds } from '../../passes/lower/bounds.js';
import { runPasses } from '../../passes/run.js';
import { COMPARISON_WORKAROUNDS } from '../../passes/workarounds/comparisons.js';
import { Namer, ownedBy } from '../namer.js';
import { paragraphs } from '../text.js';
import { Names } from './names.js';
import { builtinPasses, lastPasses } from './passes.js';
import { GlslPrinter, PRECISIONS, type Hooks } from './printer.js';

/** The keywords, reserved words and builtins of ES 3.00. */
const WORDS = new RegExp(
  `^(${`
    (gl|GL|webgl)_.* [dbiuhf]?vec[234] d?mat[234](x[234])? [iu]?(sampler|image)([123]D|Cube|Buffer).* atomic_uint
    const uniform layout centroid flat smooth break continue do for while switch case default if else in out inout
    float int void bool true false invariant discard return uint lowp mediump highp precision struct attribute varying
    coherent volatile restrict readonly writeonly resource noperspective patch sample subroutine common partition active
    asm class union enum typedef template this goto inline noinline public static extern external interface long short
    double half fixed unsigned superp input output filter sizeof cast namespace using main
    radians degrees a?(sin|cos|tan)h? pow exp2? log2? (inverse)?sqrt abs sign floor trunc round(Even)? ceil fract modf?
    min max clamp mix (smooth)?step isnan isinf floatBitsTo(Int|Uint) u?intBitsToFloat (un)?pack(Snorm|Unorm|Half)2x16
    length distance dot cross normalize faceforward reflect refract matrixCompMult outerProduct transpose determinant
    inverse (less|greater)Than(Equal)? equal notEqual any all not texelFetch(Offset)? dFd[xy] fwidth
    texture(Size|(Proj)?(Lod|Grad)?(Offset)?)`
    .trim()
    .split(/\s+/)
    .join('|')})$`,
);

export const isGlslWord = (name: string): boolean => WORDS.test(name);

class FunctionNames extends Names {
  constructor(
    private readonly entry: object,
    private readonly owner: string,
  ) {
    super();
  }

  override ofGlobal(key: object | string, wanted: string): string {
    return key === this.entry ? this.owner : this.of(key, ownedBy(this.owner, wanted));
  }

  /** The caller's code names the fields, so they stay as the source has them. */
  override fields(): (wanted: string) => string {
    const namer = new Namer({ isReserved: isGlslWord, unicode: false });
    return (wanted) => namer.fresh(wanted);
  }
}

/** A fragment shader has no `gl_VertexID`. */
const IN_ANY_STAGE: Hooks = {
  expr: (expr) =>
    expr.kind === 'builtin' && expr.name === 'opaqueCondition' ? '(gl_DepthRange.near >= 0.0)' : undefined,
};

export function glslFunction(source: Kernel): string {
  const kernel = runPasses(source, [
    guardBounds({ lazySelect: true }),
    ...COMPARISON_WORKAROUNDS,
    ...builtinPasses('300es'),
    ...lastPasses('300es'),
  ]);
  const entry = [...calledFunctions(kernel.body)].at(-1)!;
  const printer = new GlslPrinter('300es', IN_ANY_STAGE, new FunctionNames(entry, kernel.name));
  printer.functionName(entry);
  return `${paragraphs([PRECISIONS, printer.declarations(kernel)]).join('\n')}\n`;
}
