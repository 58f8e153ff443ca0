// A counter that a loop may take down, and that is tested for being negative, is signed even if it starts from a u32.
import { ts } from 'ts-morph';
import type { Session } from '../lowering/session.js';
import { bare, descendantsOf, isStep } from '../names/mutations.js';

const COMPARISON = /^([<>]=?|[!=]==?)$/;
const SIGN_TESTS = /^(x(>=|<)0|0(<=|>)x|x\D+-\d+|-\d+\D+x)$/;

const operatorOf = ({ operatorToken }: ts.BinaryExpression): string => ts.tokenToString(operatorToken.kind) ?? '';

/** What `k`, `--k`, `k -= 2` and `k - 1` are about. */
function subjectOf(node: ts.Expression): ts.Expression {
  const inner = bare(node);
  if (isStep(inner)) return bare(inner.operand);
  const takesDown = ts.isBinaryExpression(inner) && /^-=?$/.test(operatorOf(inner));
  return takesDown ? subjectOf(inner.left) : inner;
}

export function isSignedCounter(session: Session, name: ts.Identifier): boolean {
  const scope = ts.findAncestor(name, ts.isFunctionLike) ?? name.getSourceFile();
  const isCounter = (node: ts.Expression): boolean => {
    const subject = subjectOf(node);
    return (
      ts.isIdentifier(subject) && subject.text === name.text && session.symbolOf(subject) === session.symbolOf(name)
    );
  };
  const numberIn = (node: ts.Expression): number => {
    const inner = bare(node);
    const declaration = ts.isIdentifier(inner) ? session.symbolOf(inner)?.valueDeclaration : undefined;
    const isConst =
      declaration && ts.isVariableDeclaration(declaration) && declaration.parent.flags & ts.NodeFlags.Const;
    return Number(((isConst && declaration.initializer) || inner).getText());
  };
  const testsSign = (node: ts.BinaryExpression): boolean => {
    const [left, operator, right] = [node.left, operatorOf(node), node.right] as const;
    if (!COMPARISON.test(operator) || isCounter(left) === isCounter(right)) return false;
    const [first, second] = [left, right].map((side) => (isCounter(side) ? 'x' : numberIn(side)));
    return SIGN_TESTS.test(`${first}${operator}${second}`);
  };
  const mayTakeDown = (node: ts.Node): boolean => {
    if (isStep(node)) return node.operator === ts.SyntaxKind.MinusMinusToken && isCounter(node);
    if (!ts.isBinaryExpression(node) || !isCounter(node.left)) return false;
    const right = bare(node.right);
    const isSum = !ts.isBinaryExpression(right) || /^[-+]$/.test(operatorOf(right));
    return /^[-+]=$/.test(operatorOf(node)) || (operatorOf(node) === '=' && isSum);
  };
  // A loop that declares it anew each time does not count it down.
  const repeats = (node: ts.Node): boolean => {
    const loop = ts.findAncestor(node, (outer) => ts.isIterationStatement(outer, false)) as ts.IterationStatement;
    return loop !== undefined && (name.pos < loop.statement.pos || name.end > loop.end);
  };

  const nodes = descendantsOf(scope);
  return (
    nodes.filter(ts.isBinaryExpression).some(testsSign) && nodes.some((node) => mayTakeDown(node) && repeats(node))
  );
}
