// Loaded one by one, neighbouring bytes each pay for an address, a load and a shift. Together they pay once for each word.
import type { Access } from '../../../../runtime/core/format.js';
import { accessesOf } from '../../../analysis/access.js';
import { AffineAnalysis } from '../../../analysis/affine.js';
import { isIntegerScalar } from '../../../analysis/facts.js';
import { isLiteral, plus } from '../../../ir/arithmetic.js';
import {
  binary,
  convert,
  extend,
  isInside,
  lengthOf,
  literal,
  load,
  member,
  placeOf,
  read,
  zero,
} from '../../../ir/build.js';
import { sizeOf } from '../../../ir/clone.js';
import { upTo } from '../../../ir/collections.js';
import { isKnownToDriver } from '../../../ir/formulas.js';
import { Emitter } from '../../../ir/emitter.js';
import { sameExpr } from '../../../ir/equal.js';
import type { Block, Expr, ExprOf, Kernel, Statement, Variable } from '../../../ir/nodes.js';
import { mapBlocks, mapExpressions, mapOperands } from '../../../ir/rewrite.js';
import {
  assignedIn,
  expressionsOf,
  indicesOf,
  operandsOf,
  someExpr,
  someStatement,
  walkExpressions,
  isLazy,
  isLoop,
  jumpsOutOf,
} from '../../../ir/walk.js';
import { assign, countedLoop, elementAt, storeTo, when } from '../../../ir/statements.js';
import { scalarOf } from '../../../ir/types.js';
import { shifted } from '../../../memory/bit-fields.js';
import { offsetOf } from '../../../memory/layout.js';
import { removeDeadCode } from '../../optimise/dead-code.js';
import { foldConstants } from '../../optimise/fold.js';
import { countingOf, iterationsOf, withCounter } from '../../optimise/loops.js';
import { unrollWithin } from '../../optimise/unroll.js';
import { joinConstantRuns } from './constant-runs.js';
import { MOST_BYTES, splitSum } from './own-blocks.js';
import { elementsFrom } from './variable.js';

/** In statements and expressions, for all the loops that are written out. */
const LARGEST_GROWTH = 4000;
const LARGEST_INDEX = 40;
const FEWEST_JOINED = 3;
/** Elements that a loop takes at a time, if it cannot be written out: the first while it can, the others once. */
const RUNS = [16, 8, 4];

type Load = ExprOf<'load'>;

/** Loads from one buffer whose indices differ by constants. */
interface Neighbours {
  readonly statement: Statement;
  readonly first: Load;
  /** What the indices have in common. */
  readonly shared: Expr;
  readonly constants: Map<Load, number>;
}

/** Joins loads from those of the buffers that are only read. The result has `elementsFrom`. */
export function joinLoads(kernel: Kernel, packed: readonly Variable[]): Block {
  const accesses = accessesOf(kernel.body);
  const having = (access: Access): Variable[] =>
    packed.filter(
      (each) =>
        each.space === 'buffer' &&
        accesses.get(each) === access &&
        each.type.kind === 'array' &&
        each.type.element.kind === 'scalar',
    );
  const [buffers, outputs] = [having('read'), kernel.typicalValues ? having('write') : []];
  if (buffers.length + outputs.length === 0) return kernel.body;
  const isCandidate = (expr: Expr): expr is Load => expr.kind === 'load' && buffers.includes(expr.place.root);

  const unrolled = unrollWithin(inRuns(kernel, isCandidate), LARGEST_GROWTH, (body, iterations) => {
    let walksBytes = false;
    walkExpressions(body, (expr) => (walksBytes ||= isCandidate(expr)));
    return walksBytes && !someStatement(body, isLoop) && iterations >= FEWEST_JOINED
      ? iterations * sizeOf(body)
      : Infinity;
  });
  const join = (block: Block): Block => {
    const result: Statement[] = [];
    let straight: Statement[] = [];
    for (const statement of block) {
      if (['let', 'var', 'store'].includes(statement.kind)) straight.push(statement);
      else {
        result.push(...joinIn(straight, isCandidate), mapBlocks(statement, join));
        straight = [];
      }
    }
    return [...result, ...joinIn(straight, isCandidate)];
  };
  const loadsOf = (expr: Expr): Load[] => [
    ...sureOperands(expr).flatMap(loadsOf),
    ...(isCandidate(expr) ? [expr] : []),
  ];
  const body = joinConstantRuns(foldConstants(unrolled).body, loadsOf, outputs);
  return join(removeDeadCode({ ...unrolled, body }).body);
}

/** Those that run whenever the expression does. What is proven of a side that is not taken does not hold. */
const sureOperands = (expr: Expr): Expr[] =>
  operandsOf(expr).slice(0, expr.kind === 'select' || isLazy(expr) ? 1 : undefined);

/** A loop up to a large `Const` or literal cannot be written out, so it takes its elements in runs, which can. */
function inRuns(kernel: Kernel, isCandidate: (expr: Expr) => expr is Load): Kernel {
  const affine = new AffineAnalysis(kernel, () => true);
  const split = (block: Block): Block =>
    block.flatMap((original, k) => {
      const [loop, start] = [mapBlocks(original, split), block[k - 1]];
      if (loop.kind !== 'loop' || start?.kind !== 'var' || iterationsOf(block, k) !== undefined) return loop;
      const counting = countingOf(loop);
      if (counting?.counter !== start.variable || !isLiteral(start.value, 0) || !isLiteral(counting.step, 1))
        return loop;
      const { counter, bound, isInclusive, body } = counting;
      let walks = false;
      walkExpressions(body, (expr) => {
        const [step] = (isCandidate(expr) && affine.over(indicesOf(expr.place)[0], [read(counter)])) || [];
        walks ||= !!step && isLiteral(step, 1);
      });
      const isPlain =
        !isInclusive && isKnownToDriver(bound) && !someStatement(body, isLoop) && !jumpsOutOf(body).length;
      if (!walks || !isPlain || 2 * RUNS[0] * sizeOf(body) > LARGEST_GROWTH) return loop;

      const { span } = loop;
      const as = (value: number): Expr => literal(scalarOf(bound.type), value);
      const counted = (count: Expr, code: (k: Expr) => Block): Block =>
        countedLoop(count, span, code, { name: counter.name, start: as(0), step: as(1) });
      const iteration = (first: Expr, k: Expr): Block =>
        withCounter(counter, convert(binary('+', first, k), scalarOf(counter.type))).block(body);
      const run = (first: Expr, size: number): Block => upTo(size).flatMap((k) => iteration(first, as(k)));
      const part = (mask: number): Expr => binary('&', bound, as(mask));
      const [longest, shortest] = [RUNS[0], RUNS.at(-1)!];
      const runs = counted(shifted(bound, '>>', Math.log2(longest)), (k) => run(binary('*', k, as(longest)), longest));
      const all = [
        ...runs.map((each) =>
          each.kind === 'loop' && bound.kind !== 'literal' ? { ...each, unrollsLater: true } : each,
        ),
        ...RUNS.slice(1).map((size) => when(binary('!=', part(size), as(0)), run(part(-2 * size), size), span)),
        ...counted(part(shortest - 1), (k) => iteration(part(-shortest), k)),
        assign(counter, convert(bound, scalarOf(counter.type)), span),
      ];
      return when(binary('>', bound, as(0)), all, span);
    });
  return { ...kernel, body: split(kernel.body) };
}

/** Near an end of the buffer, each is loaded by itself. */
function checked(buffer: Variable, given: Expr, count: number, out: Emitter): Expr {
  const { span } = out;
  const start = out.temporary('start', given);
  const together = load(elementsFrom(buffer, start, count));
  const elements = out.local(`${buffer.name}_near`, zero(together.type));
  const apart = countedLoop(count, span, (k) => [
    storeTo(
      elementAt(elements, k),
      load(extend(placeOf(buffer), { kind: 'index', index: plus(start, k), inRange: false })),
      span,
    ),
  ]);
  out.emit(when(isInside(start, plus(lengthOf(buffer), 1 - count)), [assign(elements, together, span)], span, apart));
  return read(elements);
}

/** The statements all run if the first does. */
function joinIn(statements: Block, isCandidate: (expr: Expr) => expr is Load): Block {
  const assigned = assignedIn(statements);
  const definitions = new Map<Variable, Expr>();
  const mayChange = (expr: Expr): boolean =>
    someExpr(expr, (each) => each.kind === 'load' && assigned.has(each.place.root));
  /** As something that has one value all through the statements, plus a constant. */
  const split = (index: Expr): [Expr, number] =>
    splitSum(index, (part) =>
      part.kind === 'load' && part.place.path.length === 0 ? definitions.get(part.place.root) : undefined,
    );

  const found: Neighbours[] = [];
  const visit = (expr: Expr, statement: Statement): void => {
    for (const operand of sureOperands(expr)) visit(operand, statement);
    if (!isCandidate(expr)) return;
    const [shared, constant] = split(indicesOf(expr.place)[0]);
    if (mayChange(shared)) return;
    const { root } = expr.place;
    const isNear = ({ first, constants }: Neighbours): boolean =>
      Math.abs(constant - constants.get(first)!) * offsetOf(root.type, 1) < MOST_BYTES;
    const known = found.find((each) => each.first.place.root === root && sameExpr(each.shared, shared) && isNear(each));
    if (known) known.constants.set(expr, constant);
    else found.push({ statement, first: expr, shared, constants: new Map([[expr, constant]]) });
  };
  for (const statement of statements) {
    for (const expr of expressionsOf(statement)) visit(expr, statement);
    // A chain of definitions can stand for an exponentially large sum.
    if (statement.kind === 'let' && isIntegerScalar(statement.value.type) && !mayChange(statement.value)) {
      const [rest, constant] = split(statement.value);
      if (sizeOf([{ ...statement, value: rest }]) <= LARGEST_INDEX)
        definitions.set(statement.variable, plus(rest, constant));
    }
  }

  const joined = new Map<Expr, Expr>();
  const replace = (expr: Expr): Expr => joined.get(expr) ?? mapOperands(expr, replace);
  return statements.flatMap((statement) => {
    const out = new Emitter(statement.span);
    for (const { first, constants } of found.filter((each) => each.statement === statement)) {
      const [distinct, { root }] = [new Set(constants.values()), first.place];
      const least = Math.min(...distinct);
      const count = Math.max(...distinct) + 1 - least;
      if (distinct.size < FEWEST_JOINED || count * offsetOf(root.type, 1) > 2 * distinct.size + 4) continue;
      const start = plus(convert(indicesOf(first.place)[0], 'i32'), least - constants.get(first)!);
      const isProven = [...constants.keys()].every(
        ({
          place: {
            path: [step],
          },
        }) => step.kind === 'index' && step.inRange,
      );
      const elements = isProven
        ? read(out.bind(`${root.name}_near`, load(elementsFrom(root, start, count))))
        : checked(root, start, count, out);
      for (const [expr, constant] of constants) joined.set(expr, member(elements, constant - least));
    }
    return [...out.statements, mapExpressions(statement, replace)];
  });
}
