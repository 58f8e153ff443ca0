// A helper that returns an optional value branches to make it, and its caller branches again on the tag. The caller's
// branch moves to each of the helper's exits, where the tag is known.
import { Cloner, sizeOf } from '../../ir/clone.js';
import { Emitter } from '../../ir/emitter.js';
import { inline } from '../../ir/inline.js';
import type { Block, Expr, Kernel, Label, Statement, StatementOf, Variable } from '../../ir/nodes.js';
import { mapBlocks, mapPlaces, rewriteBodies, rewriteStatements } from '../../ir/rewrite.js';
import type { Type } from '../../ir/types.js';
import { assignedIn, blocksOf, declaredBy, isBarrier, isJump, jumpsOutOf, someStatement } from '../../ir/walk.js';

type Branch = StatementOf<'if'>;

/** In statements and expressions: of a function that is inlined for this, and of a branch that is written twice. */
const [LARGEST_INLINED, LARGEST_REPEATED] = [600, 40];

export const threadJumps = (kernel: Kernel): Kernel => rewriteBodies(kernel, threaded);

function threaded(block: Block): Block {
  const result: Statement[] = [];
  for (const each of block) {
    const statement = mapBlocks(each, threaded);
    if (statement.kind !== 'if') {
      result.push(statement);
      continue;
    }
    const start = Math.max(
      result.findLastIndex((earlier) => !copiedBy(earlier)),
      0,
    );
    const [maker, ...names] = result.slice(start);
    const merged = maker && merge([...withCallInlined(maker), ...names], statement);
    if (merged) result.splice(start, Infinity, ...merged);
    else result.push(statement);
  }
  return result;
}

const isUnion = (type: Type): boolean => type.kind === 'struct' && !!type.cases;

const wholeUnion = (expr: Expr): Variable | undefined =>
  expr.kind === 'load' && expr.place.path.length === 0 && isUnion(expr.type) ? expr.place.root : undefined;

/** The union to which a statement only gives another name. */
const copiedBy = (statement: Statement): Variable | undefined =>
  'variable' in statement ? wholeUnion(statement.value) : undefined;

function withCallInlined(statement: Statement): Block {
  const call = 'variable' in statement && statement.value;
  if (!call || call.kind !== 'call' || !isUnion(call.type) || sizeOf(call.callee.body) > LARGEST_INLINED)
    return [statement];
  const out = new Emitter(statement.span);
  const value = inline({ ...call.callee, body: threaded(call.callee.body) }, call.args, out);
  return [...out.statements, { ...statement, value }];
}

/** Where a union has been assigned for the last time. `copies` then hand it on to the variable that is tested. */
interface Exit {
  readonly store: Statement;
  readonly union: Variable;
  readonly tag: number;
  readonly copies: Block;
}

/** Of the paths that end after `block[last]`. Undefined unless each ends by assigning a union with a known tag. */
function exitsOf(block: Block, last: number): Exit[] | undefined {
  const statement = block[last] as Statement | undefined;
  if (!statement) return undefined;
  if (isJump(statement)) return [];
  if (statement.kind === 'if') return allOf([statement.then, statement.otherwise].map(exitsAtEnd));
  if (statement.kind === 'block')
    return allOf([exitsAtEnd(statement.body), exitsAtBreaks(statement.body, statement.label)]);
  if (statement.kind !== 'store' || statement.place.path.length > 0) return undefined;
  const {
    value,
    place: { root: union },
  } = statement;
  if (union.space !== 'local' || !isUnion(union.type)) return undefined;
  const tag = value.kind === 'construct' ? value.parts[0] : undefined;
  if (value.kind === 'zero' || tag?.kind === 'literal')
    return [{ store: statement, union, tag: tag?.kind === 'literal' ? Number(tag.value) : 0, copies: [] }];
  const source = wholeUnion(value);
  const earlier = source && exitsOf(block, last - 1);
  if (!earlier?.every((exit) => exit.union === source)) return undefined;
  return earlier.map((exit) => ({ ...exit, union, copies: [...exit.copies, statement] }));
}

const exitsAtEnd = (block: Block): Exit[] | undefined => exitsOf(block, block.length - 1);

const allOf = (parts: readonly (Exit[] | undefined)[]): Exit[] | undefined =>
  parts.includes(undefined) ? undefined : (parts as Exit[][]).flat();

/** None may be in a loop, where the threads that leave at different iterations would each run the branch alone. */
function exitsAtBreaks(block: Block, label: Label): Exit[] | undefined {
  const leaves = (each: Statement): boolean => each.kind === 'break' && each.label === label;
  return allOf(
    block.map((each, index) => {
      if (leaves(each)) return exitsOf(block, index - 1);
      if (each.kind === 'loop') return jumpsOutOf([each]).some(leaves) ? undefined : [];
      return allOf(blocksOf(each).map((inner) => exitsAtBreaks(inner, label)));
    }),
  );
}

function isTagOf(expr: Expr, union: Variable): boolean {
  const loaded = expr.kind === 'member' ? expr.of : expr;
  if (loaded.kind !== 'load' || loaded.place.root !== union) return false;
  const [step] = loaded.place.path;
  return step ? step.kind === 'field' && step.field === 0 : expr.kind === 'member' && expr.index === 0;
}

/** What is left of a condition once the tag is known. Undefined unless it starts by testing that. */
function given(condition: Expr, union: Variable, tag: number): Expr | boolean | undefined {
  if (condition.kind === 'unary' && condition.operator === '!') {
    const known = given(condition.operand, union, tag);
    return typeof known === 'boolean' ? !known : undefined;
  }
  if (condition.kind !== 'binary') return undefined;
  const { operator, left, right } = condition;
  if (operator === '&&' || operator === '||') {
    const known = given(left, union, tag);
    if (typeof known !== 'boolean') return known && { ...condition, left: known };
    return known === (operator === '||') ? known : right;
  }
  if (!isTagOf(left, union) || right.kind !== 'literal') return undefined;
  return operator === '==' || operator === '!=' ? (Number(right.value) === tag) === (operator === '==') : undefined;
}

/** A second store to memory would cost WebGL2 another scatter. */
const isCheapToRepeat = (block: Block): boolean =>
  sizeOf(block) <= LARGEST_REPEATED &&
  !someStatement(block, (each) =>
    each.kind === 'store'
      ? each.place.root.space !== 'local'
      : !isJump(each) && !['let', 'var', 'if'].includes(each.kind),
  );

/** `before` ends with the statement that makes a union, and perhaps other names for that. */
function merge(before: Block, written: Branch): Block | undefined {
  const last = before.findLastIndex((each) => !copiedBy(each));
  const exits = ['if', 'block'].includes(before[last]?.kind) ? exitsOf(before, last) : undefined;
  const union = exits?.[0]?.union;
  if (!union || exits.some((exit) => exit.union !== union)) return undefined;
  const names = new Set([union]);
  for (const name of before.slice(last + 1)) {
    if (!names.has(copiedBy(name)!)) return undefined;
    names.add(declaredBy(name)!);
  }
  const waits = (each: Statement): boolean => isBarrier(each) || each.kind === 'subgroup';
  if ([...assignedIn([written])].some((each) => names.has(each)) || someStatement([written], waits)) return undefined;
  const [second] = mapPlaces([written], (place) =>
    names.has(place.root) ? { ...place, root: union } : place,
  ) as Branch[];
  const tests = exits.map(({ tag }) => given(second.condition, union, tag));
  const fits = (block: Block, skippedBy: boolean): boolean =>
    tests.filter((test) => test !== skippedBy).length < 2 || isCheapToRepeat(block);
  if (tests.includes(undefined) || !fits(second.then, false) || !fits(second.otherwise, true)) return undefined;

  const replacements = new Map<Statement, Block>();
  exits.forEach(({ store, copies }, index) => {
    const condition = tests[index]!;
    const rest = typeof condition === 'boolean' ? second[condition ? 'then' : 'otherwise'] : [{ ...second, condition }];
    for (const copy of copies) replacements.set(copy, []);
    replacements.set(store, [store, ...new Cloner().block([...copies, ...rest])]);
  });
  return rewriteStatements(before, (each) => replacements.get(each) ?? each);
}
