// Compiles a kernel to a fragment shader, where it can be one. The runtime chooses between that and the plans.
import { LAUNCH_OFFSETS, type BufferParameter } from '../../../../runtime/core/format.js';
import { PLANE_SHIFT, TRIANGLE, type Fragments } from '../../../../runtime/webgl2/fragments/format.js';
import { interfaceOf } from '../../../analysis/interface.js';
import { axesOf, matchesLaunch } from '../../../analysis/ownership.js';
import { int, plus, times } from '../../../ir/arithmetic.js';
import {
  allOf,
  binary,
  construct,
  convert,
  literal,
  load,
  member,
  read,
  select,
  swizzle,
  vectorInput,
} from '../../../ir/build.js';
import { upTo } from '../../../ir/collections.js';
import { Emitter, lowerStatements } from '../../../ir/emitter.js';
import type { Expr, Kernel, Variable } from '../../../ir/nodes.js';
import { mapPlaces, rewriteExpressions, rewriteStatements } from '../../../ir/rewrite.js';
import { assign, elementAt, untilReturn, when } from '../../../ir/statements.js';
import { BOOL, I32, texelType, VEC3I, type ImageFormat, type ImageType, type Type } from '../../../ir/types.js';
import { accessesOf } from '../../../analysis/access.js';
import { clampToFormat } from '../../../memory/texels.js';
import { rowType } from '../../../memory/words.js';
import { guardBounds } from '../../../passes/lower/bounds.js';
import { blockField, uniformBlockOf, useUniformBlock } from '../../../passes/lower/uniform-block.js';
import { runPasses, type Pass } from '../../../passes/run.js';
import { hostScript } from '../../js/schedule-script.js';
import type { Extended } from '../arguments.js';
import { declareInputs } from '../inputs.js';
import { SHADER_PASSES } from '../passes.js';
import { chooseFragments, planesOf, wordsOf } from './choose.js';
import { PlaneLowering } from './planes.js';
import { printFragmentShader } from './print.js';

/** Every device has as many texture units. */
const MOST_UNITS = 16;

/** A `Fragments`, with its function as source text. */
export type CompiledFragments = Omit<Fragments, 'applies'> & { readonly applies?: string };

/** The id of that thread, in rows of that width. A float finds the row or the one before, far faster than a division. */
function idInRows(thread: Expr, width: Expr, out: Emitter): Expr {
  const inverse = binary('/', literal('f32', 1 - 2 ** -20), convert(width, 'f32'));
  const row = out.temporary('row', convert(binary('*', convert(thread, 'f32'), inverse), 'i32'));
  const x = out.temporary('x', binary('-', thread, times(row, width)));
  const isPast = out.temporary('isPast', binary('>=', x, width));
  return construct(VEC3I, [select(isPast, binary('-', x, width), x), select(isPast, plus(row, 1), row), int(0)]);
}

/** `source` is the kernel that `extended` was made from. */
export function compileFragments(source: Kernel, extended: Extended): CompiledFragments | undefined {
  const { span } = source;
  const marker: Variable = { name: 'own', type: I32, space: 'uniform', span };
  const choice = chooseFragments(source, marker);
  if (!choice) return undefined;
  const { targets, numbering, keeps } = choice;
  const { parameters } = extended.kernel;
  const described = interfaceOf({ ...extended.kernel, body: [] });

  const useSizes: Pass = (kernel) => ({
    ...kernel,
    body: rewriteExpressions(kernel.body, (expr) => {
      if (expr.kind !== 'imageSize') return expr;
      return swizzle(read(extended.images.get(expr.image)!.size), upTo((expr.image.type as ImageType).dimensions));
    }),
  });
  // A thread past the end of its only target has no effect, so it does not run, and the others need no test there.
  const sole = numbering && targets.length === 1 ? targets[0] : undefined;
  const waived = mapPlaces(untilReturn(choice.body, span), (place) => {
    const [first, ...rest] = place.path;
    return place.root === sole && first.kind === 'index'
      ? { ...place, path: [{ ...first, inRange: true }, ...rest] }
      : place;
  });
  const body = rewriteStatements(waived, (each) => (each.kind === 'imageStore' ? { ...each, inRange: true } : each));
  const kernel = runPasses({ ...extended.kernel, parameters: [...parameters, marker], body }, [
    guardBounds({ lazySelect: true }),
    useSizes,
    useUniformBlock(described),
  ]);
  const describe = (variable: Variable) => described.parameters[parameters.indexOf(variable)];

  const out = new Emitter(span);
  const pixel = read(out.bind('pixel', vectorInput('globalId')));
  // The mask lets a driver see that the thread's own texel is at the pixel.
  const column = binary('&', member(pixel, 0), int(2 ** PLANE_SHIFT - 1));
  const number = read(
    out.bind('number', binary('|', binary('<<', member(pixel, 1), literal('u32', PLANE_SHIFT)), column)),
  );
  const width = member(blockField(kernel, LAUNCH_OFFSETS.threads), 0);
  const axes = numbering && axesOf(numbering);
  const id = !axes ? pixel : axes === 2 ? read(out.bind('globalId', idInRows(number, width, out))) : undefined;
  const ids = declareInputs(kernel, int(0), number, id ?? (axes === 1 ? 'line' : 'rows'), out);

  // To the passes an output is shared memory: writable, and never dead.
  const output = (name: string, type: Type): Variable => ({ name, type, space: 'shared', span });
  const stored = keeps ? undefined : output('stored', BOOL);
  const mark = (value: boolean) => (stored ? [assign(stored, literal('bool', value), span)] : []);
  const memory = new PlaneLowering((buffer) =>
    buffer.isOneRun ? int(0) : blockField(kernel, (describe(buffer) as BufferParameter).startOffset),
  );
  if (numbering) for (const buffer of targets) memory.hold(buffer, keeps ? number : undefined, out);
  const withIds = rewriteExpressions(kernel.body, (expr) => {
    if (expr.kind === 'input') return ids[expr.name]!;
    return expr.kind === 'load' && expr.place.root === marker ? number : expr;
  });
  const lowered = memory.lower(withIds, () => mark(true));

  const colours: Variable[] = [];
  out.emit(...mark(false));
  if (numbering) {
    const threads = blockField(kernel, (describe(extended.firstThread) as { offset: number }).offset);
    const ends = [threads, ...(sole ? [blockField(kernel, (describe(sole) as BufferParameter).lengthOffset)] : [])];
    out.emit(when(allOf(ends.map((end) => binary('<', number, end))), lowered, span));
    for (const buffer of targets) {
      const word = (k: number): Expr =>
        load(elementAt(memory.registers.get(buffer)!, Math.min(k, wordsOf(buffer) - 1)));
      for (const plane of upTo(planesOf(buffer))) {
        colours.push(output(`${buffer.name}_out${plane}`, rowType(4)));
        out.emit(
          assign(
            colours.at(-1)!,
            construct(
              rowType(4),
              upTo(4).map((k) => word(4 * plane + k)),
            ),
            span,
          ),
        );
      }
    }
  } else {
    const type = targets[0].type as ImageType;
    colours.push(output('colour', texelType(type)));
    out.emit(
      ...lowerStatements(lowered, (each) =>
        each.kind === 'imageStore'
          ? [assign(colours[0], clampToFormat(type.format as ImageFormat, each.texel), each.span), ...mark(true)]
          : each,
      ),
    );
  }

  const block = uniformBlockOf(kernel);
  const planes = [...memory.planes].flatMap(([buffer, all]) =>
    all.map((plane, k) => ({ plane, at: [parameters.indexOf(buffer), k] as const })),
  );
  const images = parameters.filter(({ space }) => space === 'image');
  const shader = runPasses(
    {
      ...kernel,
      parameters: [
        block,
        ...planes.map(({ plane }) => plane),
        ...images,
        ...parameters.filter(({ formula }) => formula),
      ],
      shared: [...colours, ...(stored ? [stored] : [])],
      body: out.statements,
    },
    SHADER_PASSES,
  );
  const used = accessesOf(shader.body);
  const inputs = [...planes, ...images.map((plane) => ({ plane, at: [parameters.indexOf(plane)] as const }))].filter(
    ({ plane }) => used.has(plane) && !plane.sampler,
  );
  if (inputs.length + images.filter(({ sampler }) => sampler).length > MOST_UNITS) return undefined;
  return {
    code: TRIANGLE,
    fragment: printFragmentShader(shader, { block, inputs: inputs.map(({ plane }) => plane), colours, stored }),
    applies: numbering && hostScript(extended.kernel, interfaceOf(extended.kernel), matchesLaunch(source, numbering)),
    inputs: inputs.map(({ at }) => at),
    targets: targets.map((each) => parameters.indexOf(each)),
    keeps,
  };
}
