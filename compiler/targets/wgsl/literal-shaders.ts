// A short loop up to a literal is written out at build time. The passes after that keep narrow numbers and small arrays
// in registers better than they can for a `Const`. So its small values also get the shader that a literal would.
import type { LiteralShader } from '../../../runtime/constants/format.js';
import { evaluate, isWithin, namesIn } from '../../../runtime/constants/formula.js';
import type { KernelInterface } from '../../../runtime/core/format.js';
import { accessesOf } from '../../analysis/access.js';
import { DiagnosticError } from '../../diagnostics/diagnostic.js';
import { areFixed, hasConstLength, operation } from '../../ir/formulas.js';
import type { Kernel, Variable } from '../../ir/nodes.js';
import { someStatement } from '../../ir/walk.js';
import { holdsSmall } from '../../memory/packed.js';
import { flatMapOf, hasTables, testedByGroups } from '../../passes/lower/packed/index.js';
import { foldConstants } from '../../passes/optimise/fold.js';
import { fixValue } from '../../passes/optimise/typical-values.js';
import { variantsForConstants } from './constant-variants.js';
import { constantsOf, lengthNames, strideNames, type Values } from './deciding-constants.js';
import { Shaders } from './shaders.js';
import { shapeOf } from './variants.js';

/** Its function is source text. */
type LiteralSource = Omit<LiteralShader, 'isUsual'> & { readonly isUsual?: string };

/** First those that are likely, and that leave a word partly filled. */
const SIZES = [3, 4, 2, 1, 5, 7, 6, 9, 10, 12, 8, 16, 11, 15, 14, 13];
/** A function of one byte that divides by such a literal needs no table. */
const POWERS_OF_TWO = [2, 4, 8, 16, 32, 64, 128];
/** In characters. Once a kernel's specialised shaders, or its general ones, have so many, no further value gets one. */
const ROOM = { specialised: 128_000, code: 48_000 };

/** `prepared` is the source after the first optimisations. */
export function literalShaders(source: Kernel, prepared: Kernel, described: KernelInterface): LiteralSource[] {
  const [name, values] = valuesToFix(prepared) ?? ['', []];
  const found: LiteralSource[] = [];
  const hasRoom = (kind: keyof typeof ROOM): boolean =>
    found.reduce((size, each) => size + (each[kind] ?? each.code ?? '').length, 0) < ROOM[kind];
  // Other kernels' general shaders are several times as long as the rest, and gain little by a literal.
  const storesNarrow = [...accessesOf(source.body)].some(([each, access]) => access !== 'read' && isNarrow(each));
  for (const value of values) {
    if (hasRoom('specialised') && isWithinLimits(source, name, value))
      found.push(...shadersFor(source, described, [name, value], storesNarrow && hasRoom('code')));
  }
  return found;
}

const isNarrow = ({ space, type }: Variable): boolean => space === 'buffer' && holdsSmall(type);

/** Of the one `Const` that decides most: how far apart threads' narrow numbers are, or else how long loops and arrays are. */
function valuesToFix(kernel: Kernel): [name: string, values: readonly number[]] | undefined {
  const { names, flags } = constantsOf(kernel);
  if (names.length + flags.length === 0 || !areFixed(kernel.workgroupSize ?? [1, 1, 1])) return undefined;
  const hasArray = someStatement(kernel.body, (each) => each.kind === 'var' && hasConstLength(each.variable.type));
  if (!(hasArray || kernel.parameters.some(isNarrow)) || isFasterAsOneRow(kernel)) return undefined;
  const [strides, lengths] = [strideNames(kernel, names, isNarrow), lengthNames(kernel, names, [])];
  const size = [strides, lengths].find((each) => each.length === 1)?.[0];
  if (size) return [size, SIZES];
  if (lengths.length > 0) return undefined;
  if (flags.length === 1) return [flags[0], [0, 1]];
  return names.length === 1 && hasTables(kernel) ? [names[0], POWERS_OF_TWO] : undefined;
}

/** With its loop written out, a map from 32 bits to fewer would have its loads far apart. */
function isFasterAsOneRow(kernel: Kernel): boolean {
  const flat = flatMapOf(kernel);
  return !!flat?.hadLoops && !flat.rows && !testedByGroups(flat.kernel).every(isNarrow);
}

function isWithinLimits({ sizeLimits = [] }: Kernel, name: string, value: number): boolean {
  return sizeLimits
    .filter(({ formula }) => namesIn(formula).every((each) => each === name))
    .every(({ formula, least = 1, most }) => isWithin(evaluate(formula, new Map([[name, value]])), least, most));
}

/** Those for the largest launches. */
function shadersFor(
  source: Kernel,
  described: KernelInterface,
  [name, value]: Values[number],
  isForAnyRun: boolean,
): LiteralSource[] {
  try {
    // Folding first takes the `Const` out of an object parameter.
    const shaders = new Shaders(fixValue(name, value)(foldConstants(source)), described, true);
    const variants = variantsForConstants(shaders.kernel, true);
    const large = variants.filter((each) => each.hardwareOnly);
    const printed = (large.length > 0 ? large : variants).flatMap((variant) => {
      const usual = shaders.forUsualRuns(variant);
      if (!usual && !variant.hardwareOnly) return [];
      const code = isForAnyRun || !usual ? shaders.print(shaders.forAnyRun(variant)) : undefined;
      return { shape: shapeOf(variant), usual, code, specialised: usual?.print(true), shifted: usual?.print(false) };
    });
    return printed.map(({ shape, usual, ...texts }) => ({
      ...shape,
      ...texts,
      when: operation('*', operation('==', name, value), shape.when ?? 1),
      hardwareOnly: true,
      isUsual: usual && (usual.test?.() ?? shaders.specialisation!.test()),
    }));
  } catch (error) {
    // Written out, a loop may be nested too deeply. The `Const` is not refused for that.
    if (error instanceof DiagnosticError) return [];
    throw error;
  }
}
