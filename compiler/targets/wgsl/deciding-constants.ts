// Which of a kernel's `Const`s decide its shape: how long its loops and arrays are, and where its threads reach memory.
import { namesIn } from '../../../runtime/constants/formula.js';
import { accessesOf } from '../../analysis/access.js';
import { AffineAnalysis } from '../../analysis/affine.js';
import { isGiven } from '../../analysis/constants.js';
import { upTo } from '../../ir/collections.js';
import { hasConstLength } from '../../ir/formulas.js';
import type { Block, Expr, Kernel, Statement, StatementOf, Variable } from '../../ir/nodes.js';
import { isInteger, scalarOf, type ScalarKind } from '../../ir/types.js';
import { blocksOf, indicesOf, someExpr, walkPlaces, walkStatements } from '../../ir/walk.js';
import { OPTIMISE } from '../../passes/optimise/index.js';
import { iterationsOf } from '../../passes/optimise/loops.js';
import { assumeValues, fixValue } from '../../passes/optimise/typical-values.js';
import { runPasses, type Pass } from '../../passes/run.js';

export type Values = readonly (readonly [name: string, value: number])[];

const MOST_FLAGS = 2;

/** The `names` of the integers, and of the booleans. */
export function constantsOf({ parameters }: Kernel): Record<'names' | 'flags', string[]> {
  const namesOf = (isWanted: (scalar: ScalarKind) => boolean): string[] =>
    parameters.filter((each) => isGiven(each) && isWanted(scalarOf(each.type))).map(({ name }) => name);
  return { names: namesOf(isInteger), flags: namesOf((scalar) => scalar === 'bool') };
}

export const passesToFix = (values: Values): Pass[] =>
  values.length > 0 ? [...values.map((each) => fixValue(...each)), ...OPTIMISE] : [];

/** Each loop, as text. */
export function loopsIn(body: Block, describe: (loop: StatementOf<'loop'>, count?: number) => unknown): string {
  const inner = (each: Statement): string[] => blocksOf(each).map((block) => loopsIn(block, describe));
  return body
    .flatMap((each, k) => [
      ...(each.kind === 'loop' ? [`(${describe(each, iterationsOf(body, k))})`] : []),
      ...inner(each),
    ])
    .join('');
}

const lengthsWith = (kernel: Kernel, values: Values): string =>
  loopsIn(assumeValues(new Map(values))(kernel).body, (_, count) => count);

export const allAt = (names: readonly string[], value: number): Values => names.map((name) => [name, value]);

/** The values to compile apart: both of each boolean that decides how long a loop is, or which memory is reached. */
export function flagValues(kernel: Kernel, flags: readonly string[], names: readonly string[]): Values[] {
  const shapeIf = (flag: Values[number]): string => {
    const fixed = runPasses(kernel, passesToFix([flag]));
    const accesses = accessesOf(fixed.body);
    return String([
      lengthsWith(fixed, allAt(names, 4)),
      kernel.parameters.map((each) => each.space === 'buffer' && accesses.get(each)),
    ]);
  };
  const deciding = flags.filter((flag) => shapeIf([flag, 0]) !== shapeIf([flag, 1])).slice(0, MOST_FLAGS);
  return upTo(2 ** deciding.length).map((bits) => deciding.map((flag, k) => [flag, (bits >> k) & 1]));
}

/** Those that size a local array, or change how long a loop is, where the others have the values `given`. */
export function lengthNames(kernel: Kernel, names: readonly string[], given: Values): string[] {
  const sizing = new Set<string>();
  walkStatements(kernel.body, (each) => {
    if (each.kind === 'var' && hasConstLength(each.variable.type))
      for (const name of namesIn(each.variable.type.sizedBy.formula!)) sizing.add(name);
  });
  const usual = [...allAt(names, 4), ...given];
  const lengths = lengthsWith(kernel, usual);
  const open = names.filter((name) => !new Map(given).has(name));
  return open.filter((name) => sizing.has(name) || lengthsWith(kernel, [...usual, [name, 8]]) !== lengths);
}

export const mentions = (expr: Expr, name: string): boolean =>
  someExpr(expr, (each) => each.kind === 'load' && each.place.root.formula === name);

/** The `Const`s that are part of how far apart neighbouring threads are in those buffers. */
export function strideNames(
  kernel: Kernel,
  names: readonly string[],
  isWanted: (buffer: Variable) => boolean,
): string[] {
  const affine = new AffineAnalysis(kernel, () => true);
  const steps: Expr[] = [];
  walkPlaces(kernel.body, (place) => {
    if (place.root.space === 'buffer' && isWanted(place.root))
      steps.push(...(affine.of(indicesOf(place)[0], 'globalId')?.slice(0, 1) ?? []));
  });
  return names.filter((name) => steps.some((step) => mentions(step, name)));
}
