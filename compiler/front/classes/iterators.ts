// An instance whose `*[Symbol.iterator]()` only lists values, as those of three.js's vectors do, can be taken apart.
import { ts } from 'ts-morph';
import { at, fail, type Context } from '../lowering/context.js';
import { inOrder } from '../lowering/emit.js';
import { arrayBehind } from '../packages/borrowed.js';
import { PROBLEMS } from '../problems.js';
import { evaluate } from '../syntax/expressions.js';
import { listOf, type Value } from '../values/values.js';
import { scopeWithThis } from './methods.js';
import { classOf, lineage } from './values.js';

const isIterator = (member: ts.ClassElement): member is ts.MethodDeclaration =>
  ts.isMethodDeclaration(member) && member.name.getText().replace(/\s/g, '') === '[Symbol.iterator]';

function yieldedBy(cx: Context, statement: ts.Statement): ts.Expression {
  const node = ts.isExpressionStatement(statement) && statement.expression;
  if (node && ts.isYieldExpression(node) && node.expression && !node.asteriskToken) return node.expression;
  return fail(cx, PROBLEMS.async, 'In a kernel, an iterator can only be a list of yields.', {
    fix: 'Call a method that returns an array.',
  });
}

/** For a spread or a declaration's pattern, where no code runs between one yield and the next. */
export function iterated(cx: Context, value: Value): Value {
  for (const { node, scope } of lineage(classOf(value))) {
    const method = ts.isClassLike(node) && !cx.session.isLanguage(node) && node.members.find(isIterator);
    if (!method || !method.body) continue;
    const inner = { ...cx, scope: scopeWithThis(cx, scope, method, value), inference: cx.inference.child(cx.node) };
    const items = method.body.statements.map((statement) => yieldedBy(cx, statement));
    return listOf(
      inOrder(
        cx,
        items.map((item) => () => evaluate(at(inner, item), item)),
      ),
    );
  }
  return arrayBehind(cx, value);
}
