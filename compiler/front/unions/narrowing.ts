// What TypeScript knows of a union at one place in the source. Its narrowing overlooks what a call assigns, so a test
// always reads the tag: types only spare a tag where they are certain, and refuse a use that may lack a value.
import { ts } from 'ts-morph';
import type { Case } from '../../ir/types.js';
import type { Context } from '../lowering/context.js';
import { identifiersIn, isWritten } from '../names/mutations.js';
import type { Value } from '../values/values.js';
import { isNullishCase } from './shapes.js';
import { isUnionValue, without } from './values.js';
import { isPublished } from '../packages/module.js';

const { Any, Unknown, Never, Null, Undefined, Void, TypeParameter } = ts.TypeFlags;

export const membersOfType = (type: ts.Type): readonly ts.Type[] => (type.isUnion() ? type.types : [type]);
const includes = (type: ts.Type, flags: number): boolean => membersOfType(type).some((part) => part.flags & flags);

/** The undefined, null and string literals in a type. */
export const casesIn = (type: ts.Type): Case[] =>
  membersOfType(type).flatMap((part): Case[] =>
    part.isStringLiteral()
      ? [part.value]
      : part.flags & Null
        ? [null]
        : part.flags & (Undefined | Void)
          ? [undefined]
          : [],
  );

/** Those of the candidates that the expression's type allows. */
export function casesAt(cx: Context, site: ts.Expression, candidates: readonly Case[]): readonly Case[] {
  const type = cx.session.checker.getTypeAtLocation(site);
  if (type.flags & TypeParameter && !type.getConstraint()) return candidates;
  const allowed = casesIn(type);
  return isUncheckedUse(cx, site) ? [] : candidates.filter((each) => allowed.includes(each));
}

/** `let x;` followed by `x + 1` or `x.y` is valid where null checks are off, and such code runs. */
function isUncheckedUse({ session }: Context, site: ts.Expression): boolean {
  const declaration = ts.isIdentifier(site) && session.symbolOf(site)?.valueDeclaration;
  if (!declaration || !ts.isVariableDeclaration(declaration) || (declaration.type ?? declaration.initializer))
    return false;
  const { parent } = site;
  return ts.isBinaryExpression(parent) ? parent.left === site : !ts.isCallExpression(parent);
}

export function isTested(use: ts.Node): boolean {
  const { parent } = use;
  if (ts.isParenthesizedExpression(parent)) return isTested(parent);
  if (ts.isConditionalExpression(parent)) return parent.condition === use;
  if (ts.isBinaryExpression(parent))
    return /^([!=]==?|(&&|\|\||\?\?)=?)$/.test(ts.tokenToString(parent.operatorToken.kind) ?? '');
  if (ts.isPrefixUnaryExpression(parent)) return parent.operator === ts.SyntaxKind.ExclamationToken;
  const tests = [ts.isIfStatement, ts.isSwitchStatement, ts.isWhileStatement, ts.isDoStatement, ts.isForStatement];
  return tests.some((test) => test(parent)) || (ts.isOptionalChain(parent) && !ts.isNonNullExpression(parent));
}

function usesOf({ session }: Context, name: ts.Identifier): ts.Identifier[] {
  const symbol = session.symbolOf(name);
  return identifiersIn(name.getSourceFile(), name.text).filter((use) => session.symbolOf(use) === symbol);
}

/** Whether anything could tell that a local without an initialiser is still undefined. */
export function showsUndefined(cx: Context, name: ts.Identifier): boolean {
  if (cx.session.isArrayMethod(name)) return true;
  return usesOf(cx, name).some((use) => {
    if (use === name) return false;
    if (isTested(use)) return true;
    return (
      !isWritten(use) && includes(cx.session.checker.getTypeAtLocation(use), Undefined | Any | Unknown | TypeParameter)
    );
  });
}

const functionAround = (node: ts.Node): ts.Node | undefined => ts.findAncestor(node, ts.isFunctionLike);

function isSurelyPresent(cx: Context, use: ts.Identifier): boolean {
  const declaration = cx.session.symbolOf(use)?.valueDeclaration;
  if (!declaration || isTested(use) || use.getSourceFile().flags & ts.NodeFlags.JavaScriptFile) return false;
  // An array method's types only stand for those of its caller.
  if (cx.session.isArrayMethod(use)) return false;
  const home = functionAround(declaration);
  if (usesOf(cx, use).some((other) => isWritten(other) && functionAround(other) !== home)) return false;
  const doubtful = Any | Unknown | Never | Null | Undefined | Void | ts.TypeFlags.Instantiable;
  return !includes(cx.session.checker.getTypeAtLocation(use), doubtful);
}

/** An expression's value, less what it cannot be there. */
export function narrowed(cx: Context, node: ts.Expression, value: Value): Value {
  if (!isUnionValue(value)) return value;
  const isPresent = ts.isIdentifier(node) && value.shape.type.cases.some(isNullishCase) && isSurelyPresent(cx, node);
  const left = isPresent ? without(cx, value, isNullishCase) : value;
  return isUnionValue(left) ? { ...left, site: node } : left;
}

/** The constants that a variable's or parameter's annotation allows. */
export function declaredCases({ session }: Context, { parent }: ts.Identifier): Case[] {
  if (!(ts.isVariableDeclaration(parent) || ts.isParameter(parent)) || !parent.type) return [];
  const isOptional = ts.isParameter(parent) && parent.questionToken;
  return [...casesIn(session.checker.getTypeFromTypeNode(parent.type)), ...(isOptional ? [undefined] : [])];
}

/** Whether a function that gives a value may also give undefined by reaching its end. */
export function mayEndWithoutValue({ session: { checker } }: Context, node: ts.FunctionLikeDeclaration): boolean {
  const signature = checker.getSignatureFromDeclaration(node);
  return signature ? includes(signature.getReturnType(), Undefined | Void | Any | Unknown) : isPublished(node);
}

/** The type of the object that the context's source takes a field from, or spreads. */
export function objectTypeAt({ session, node }: Context): ts.Type | undefined {
  const takesApart =
    ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node) || ts.isSpreadAssignment(node);
  const object = ts.isBindingElement(node) ? node.parent : takesApart && node.expression;
  return object ? session.checker.getTypeAtLocation(object).getNonNullableType() : undefined;
}

/** Whether the field that is read here is one that its type lets an object do without. */
export function isOptionalField(cx: Context, name: string): boolean {
  const object = objectTypeAt(cx);
  const lacks = (part: ts.Type): boolean =>
    ((part.getProperty(name)?.flags ?? ts.SymbolFlags.Optional) & ts.SymbolFlags.Optional) !== 0;
  const parts = object ? membersOfType(object) : [];
  return parts.some((part) => part.getProperty(name)) && parts.some(lacks);
}
