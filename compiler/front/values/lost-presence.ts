// An element out of range is a plain zero once it is stored. A test for undefined that it may reach gets a warning.
import { mayComeFrom } from '../../analysis/flows.js';
import { read } from '../../ir/build.js';
import type { Expr, Kernel, Variable } from '../../ir/nodes.js';
import { stepsOf } from '../../ir/walk.js';
import { memoize } from '../../../runtime/core/layout.js';
import { warn, type Attempt, type Context } from '../lowering/context.js';
import { isPublished } from '../packages/module.js';
import { PROBLEMS } from '../references/problems.js';
import { presenceOf } from './presence.js';
import type { Value } from './values.js';

/** The variables whose contents are taken to be there, each with the test that asks. */
const testedIn = memoize((_: Attempt) => new Map<Variable, Context>());

/** The variable that holds the value, unless the value can tell by itself whether it is there. */
function holderOf(value: Value): Variable | undefined {
  if (presenceOf(value)) return undefined;
  if (value.kind === 'reference') return value.place.root;
  return value.kind === 'runtime' && value.expr.kind === 'load' ? value.expr.place.root : undefined;
}

export function noteTest(cx: Context, value: Value, test = cx): void {
  const holder = holderOf(value);
  const isOwn = !isPublished(test.node) && !cx.session.isArrayMethod(test.node);
  if (isOwn && (holder?.space === 'local' || holder?.space === 'value')) testedIn(cx.attempt).set(holder, test);
}

export function testOf({ attempt }: Context, value: Value): Context | undefined {
  const holder = holderOf(value);
  return holder && testedIn(attempt).get(holder);
}

export function warnOfLostPresence(cx: Context, kernel: Kernel): void {
  const { languageDirectory } = cx.session.options;
  const mayBeOutOfRange = (expr: Expr): boolean =>
    expr.kind === 'load' &&
    !expr.place.hasFallback &&
    !expr.place.span.source.path.startsWith(languageDirectory) &&
    stepsOf(expr.place).some(([step]) => step.kind === 'index' && !step.inRange);
  const isCopy = ({ kind }: Expr): boolean =>
    ['load', 'call', 'construct', 'member', 'select', 'convert'].includes(kind);
  const mayBeLost = mayComeFrom(kernel, mayBeOutOfRange, isCopy);
  const tests = [...testedIn(cx.attempt)].filter(([holder]) => mayBeLost(read(holder)));
  for (const test of new Map(tests.map(([, each]) => [each.node, each])).values()) {
    const message = 'This may test a copy of an element that was out of range. Such a copy is zero, and not undefined.';
    warn({ ...test, attempt: cx.attempt }, PROBLEMS.lostPresence, message);
  }
}
