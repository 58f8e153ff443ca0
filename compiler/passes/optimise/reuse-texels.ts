// A trilinear sample is eight loads, and a GPU's texture units are few. A volume is mostly drawn larger than it is, so
// the next sample, of this thread or of its neighbour in the tile, tends to lie between the same eight texels.
import { int } from '../../ir/arithmetic.js';
import { binary, read, zero } from '../../ir/build.js';
import { Emitter, isTrivial } from '../../ir/emitter.js';
import { sameExpr } from '../../ir/equal.js';
import type { Block, Expr, ExprOf, Kernel, Statement, Variable } from '../../ir/nodes.js';
import { mapBlocks, mapExpressions, rewriteExpr } from '../../ir/rewrite.js';
import { assign, when } from '../../ir/statements.js';
import {
  expressionsOf,
  isBarrier,
  isLoop,
  operandsOf,
  someExpr,
  someStatement,
  walkExpr,
  isLazy,
} from '../../ir/walk.js';

type Load = ExprOf<'imageLoad'>;

const CORNERS = 8;
/** Two along each axis. */
const COORDINATES = 6;

/** The loads of one statement that make up the corners of a box. */
interface Box {
  readonly loads: readonly Load[];
  readonly coordinates: readonly Expr[];
  /** Which of those each load uses. */
  readonly pattern: string;
}

function boxIn(statement: Statement): Box | undefined {
  const roots = isLoop(statement) ? [] : expressionsOf(statement);
  const loads: Load[] = [];
  for (const root of roots) walkExpr(root, (expr) => expr.kind === 'imageLoad' && loads.push(expr));
  const isCorner = ({ image, at }: Load): boolean =>
    image === loads[0].image &&
    image.type.kind === 'image' &&
    image.type.format === 'sampled' &&
    !image.sampler &&
    at.kind === 'construct' &&
    at.parts.length === 3 &&
    at.parts.every(isTrivial);
  if (loads.length !== CORNERS || !loads.every(isCorner) || roots.some((root) => someExpr(root, isLazy)))
    return undefined;

  const coordinates: Expr[] = [];
  const numberOf = (part: Expr): number => {
    const found = coordinates.findIndex((each) => sameExpr(each, part));
    return found >= 0 ? found : coordinates.push(part) - 1;
  };
  const pattern = loads.flatMap(({ at }) => operandsOf(at).map(numberOf)).join();
  return coordinates.length === COORDINATES ? { loads, coordinates, pattern } : undefined;
}

/** Keeps the texels of the last box that a loop loaded. Only one texture has that, since they fill many registers. */
export function reuseTexels(kernel: Kernel): Kernel {
  // What one sample leaves to the next need not be uniform, even where both samples are.
  if (someStatement(kernel.body, (each) => isBarrier(each) || each.kind === 'subgroup')) return kernel;
  const head = new Emitter(kernel.span);
  let cache: { first: Box; keys: Variable[]; texels: Variable[] } | undefined;

  const reuseIn = (block: Block, isRepeated: boolean): Block =>
    block.flatMap((original) => {
      const statement = mapBlocks(original, (inner) => reuseIn(inner, isRepeated || isLoop(original)));
      const box = isRepeated ? boxIn(statement) : undefined;
      if (!box) return statement;
      const { loads, coordinates, pattern } = box;
      // Outside an image, its texels are zero.
      const { first, keys, texels } = (cache ??= {
        first: box,
        keys: coordinates.map(() => head.local('kept', int(-1))),
        texels: loads.map(({ type }) => head.local('texel', zero(type))),
      });
      if (pattern !== first.pattern || loads[0].image !== first.loads[0].image) return statement;

      const { span } = statement;
      const differences = keys.map((key, k) => binary('^', read(key), coordinates[k]));
      const hasMoved = binary(
        '!=',
        differences.reduce((a, b) => binary('|', a, b)),
        int(0),
      );
      const reload = [
        ...keys.map((key, k) => assign(key, coordinates[k], span)),
        ...texels.map((texel, k) => assign(texel, loads[k], span)),
      ];
      const kept = (expr: Expr): Expr => (expr.kind === 'imageLoad' ? read(texels[loads.indexOf(expr)]) : expr);
      return [when(hasMoved, reload, span), mapExpressions(statement, (root) => rewriteExpr(root, kept))];
    });

  const body = reuseIn(kernel.body, false);
  return cache ? { ...kernel, body: [...head.statements, ...body] } : kernel;
}
