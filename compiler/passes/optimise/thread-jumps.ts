// A helper that returns an optional value branches to make it, and its caller branches again on the tag. The caller's
// branch moves into the helper's two, where the tag is known.
import type { Block, Expr, Kernel, Statement, StatementOf, Variable } from '../../ir/nodes.js';
import { mapBlocks, mapPlaces, rewriteBodies } from '../../ir/rewrite.js';
import { assignedIn, isBarrier, isJump, someStatement } from '../../ir/walk.js';

type Branch = StatementOf<'if'>;

export const threadJumps = (kernel: Kernel): Kernel => rewriteBodies(kernel, threaded);

function threaded(block: Block): Block {
  const result: Statement[] = [];
  for (const each of block) {
    const statement = mapBlocks(each, threaded);
    const hasName = result.at(-1)?.kind === 'let';
    const position = result.length - (hasName ? 2 : 1);
    const first = result[position];
    const merged =
      statement.kind === 'if' && first?.kind === 'if' && merge(first, hasName ? result.at(-1) : undefined, statement);
    if (merged) result[position] = merged;
    else result.push(statement);
  }
  return result;
}

/** The union that a block ends by assigning, with its tag. */
function endingOf(block: Block): { union: Variable; tag: number } | undefined {
  const last = block.at(-1);
  if (last?.kind !== 'store' || last.place.path.length > 0 || last.place.root.space !== 'local') return undefined;
  const { value, place } = last;
  if (place.type.kind !== 'struct' || !place.type.cases) return undefined;
  if (value.kind === 'zero') return { union: place.root, tag: 0 };
  const tag = value.kind === 'construct' ? value.parts[0] : undefined;
  return tag?.kind === 'literal' ? { union: place.root, tag: Number(tag.value) } : undefined;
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

/** `name` stands between the two, and must only give the union another name. */
function merge(first: Branch, name: Statement | undefined, written: Branch): Branch | undefined {
  const [a, b] = [first.then, first.otherwise].map(endingOf);
  if (!a || a.union !== b?.union) return undefined;
  const { union } = a;
  const copied = name?.kind === 'let' && name.value.kind === 'load' ? name.value.place : undefined;
  if (name && (copied?.root !== union || copied.path.length > 0)) return undefined;
  const waits = (each: Statement): boolean => isBarrier(each) || each.kind === 'subgroup';
  if (assignedIn([written]).has(union) || someStatement([written], waits)) return undefined;
  const alias = name?.kind === 'let' && name.variable;
  const [second] = mapPlaces([written], (place) =>
    place.root === alias ? { ...place, root: union } : place,
  ) as Branch[];
  const tests = [a, b].map(({ tag }) => given(second.condition, union, tag));
  // Only a jump is written twice.
  const fits = (block: Block, skippedBy: boolean): boolean => tests.includes(skippedBy) || block.every(isJump);
  if (tests.includes(undefined) || !fits(second.then, false) || !fits(second.otherwise, true)) return undefined;
  const [then, otherwise] = (tests as (Expr | boolean)[]).map((condition): Block => {
    // A statement may stand at one place only.
    const [ifTrue, ifFalse] = [second.then, second.otherwise].map((block) => block.map((each) => ({ ...each })));
    if (typeof condition !== 'boolean') return [{ ...second, condition, then: ifTrue, otherwise: ifFalse }];
    return condition ? ifTrue : ifFalse;
  });
  return { ...first, then: [...first.then, ...then], otherwise: [...first.otherwise, ...otherwise] };
}
