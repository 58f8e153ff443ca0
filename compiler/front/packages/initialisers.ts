// Which top-level statements of a published module make a variable what it is once the module has loaded. Only those are
// run. It reads syntax alone, and errs towards running too many.
import { ts } from 'ts-morph';
import type { Session } from '../lowering/session.js';
import { bare, isWritten } from '../names/mutations.js';
import { namesIn } from '../names/var.js';
import { originOf, type PublishedModule } from './module.js';

/** The top-level statement that holds a node, or the one declaration of a list. */
export const unitOf = (node: ts.Node): ts.Node =>
  ts.findAncestor(
    node,
    (each) =>
      !each.parent ||
      ts.isSourceFile(each.parent) ||
      (ts.isVariableDeclaration(each) &&
        ts.isVariableStatement(each.parent.parent) &&
        !each.parent.parent.parent.parent),
  ) as ts.Node;

export const moduleOf = (node: ts.Node): PublishedModule => originOf(node)?.module as PublishedModule;
export const positionOf = (node: ts.Node): number => (originOf(node)?.offset ?? 0) + node.pos;

const isAccess = (node: ts.Node): node is ts.AccessExpression =>
  ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);

/** The whole of `a.b[c]`, for `a`. */
export function chainFrom(node: ts.Node): ts.Node {
  const { parent } = node;
  const goesOn = isAccess(parent) ? parent.expression === node : ts.isParenthesizedExpression(parent);
  return goesOn ? chainFrom(parent) : node;
}

/** The widest expression that may come to the same object, or to one that holds it. */
function carrierOf(node: ts.Node): ts.Node {
  const { parent } = chainFrom(node);
  if (ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent)) return carrierOf(parent.parent);
  const carries =
    ts.isArrayLiteralExpression(parent) ||
    (ts.isConditionalExpression(parent) && parent.condition !== chainFrom(node)) ||
    (ts.isBinaryExpression(parent) && ['||', '&&', '??', ','].includes(parent.operatorToken.getText()));
  return carries ? carrierOf(parent) : chainFrom(node);
}

/** Whether a function runs where it is written, as a callback or in `(function () { … })()`. */
function runsAtOnce(node: ts.Node): boolean {
  const { parent } = chainFrom(node);
  return ts.isCallExpression(parent) || ts.isNewExpression(parent) || ts.isPrefixUnaryExpression(parent);
}

/** The outermost function around a node, unless the node runs with its top-level statement. */
function deferredBy(node: ts.Node): ts.Node | undefined {
  let outermost: ts.Node | undefined;
  for (let each = node.parent; each; each = each.parent) {
    const isOfInstances =
      ts.isPropertyDeclaration(each) && !(ts.getCombinedModifierFlags(each) & ts.ModifierFlags.Static);
    if (ts.isFunctionLike(each) || isOfInstances) outermost = each;
  }
  return outermost && !(ts.isExpression(outermost) && runsAtOnce(outermost)) ? outermost : undefined;
}

/** The name by which a function is called: a variable's, or a method's. */
function callingName(node: ts.Node): ts.Node | undefined {
  if (ts.isConstructorDeclaration(node) || ts.isPropertyDeclaration(node)) return callingName(node.parent);
  const { parent } = node;
  if (!ts.isExpression(node)) return (node as ts.NamedDeclaration).name;
  if (ts.isVariableDeclaration(parent) || ts.isPropertyAssignment(parent)) return parent.name;
  const target = ts.isBinaryExpression(parent) && bare(parent.left);
  return target && ts.isPropertyAccessExpression(target) ? target.name : target || undefined;
}

export interface Initialiser {
  readonly unit: ts.Node;
  /** It assigns to the variable or to a member, and does not only hand it to a function. */
  readonly isCertain: boolean;
}

export class Initialisers {
  constructor(private readonly session: Session) {}

  /** With `deep`, uses inside functions count too, and so do the calls of those. */
  private usesOf(symbol: ts.Symbol, deep: boolean): ts.Identifier[] {
    const home = moduleOf(symbol.valueDeclaration as ts.Node);
    const isIt = (name: ts.Identifier): boolean => this.session.symbolOf(name) === symbol;
    const isDeclared = (name: ts.Identifier): boolean =>
      !ts.isShorthandPropertyAssignment(name.parent) && (name.parent as ts.NamedDeclaration).name === name;
    const imported = [...this.session.linker.reached].flatMap((module) => {
      if (module === home) return [];
      const specifiers = module.identifiersNamed(symbol.name).map(({ parent }) => parent);
      const names = [
        ...specifiers.filter(ts.isImportSpecifier).map(({ name }) => name),
        ...module.defaultImportsOf(home),
      ];
      return names.filter(isIt).flatMap(({ text }) => module.identifiersNamed(text));
    });
    return [...home.identifiersNamed(symbol.name, deep), ...imported].filter((name) => !isDeclared(name) && isIt(name));
  }

  /** The statements that come to a use when they run. */
  private unitsReaching(use: ts.Node, seen: Set<unknown>): ts.Node[] {
    const outer = deferredBy(use);
    if (!outer) return [unitOf(use)];
    const name = callingName(outer);
    if (!name || !ts.isIdentifier(name)) return [];
    const symbol = this.session.symbolOf(name);
    if (seen.has(symbol ?? name.text)) return [];
    seen.add(symbol ?? name.text);
    const isCall = (each: ts.Node): boolean => runsAtOnce(each) && !ts.isPrefixUnaryExpression(chainFrom(each).parent);
    if (symbol)
      return this.usesOf(symbol, ts.isFunctionLike(outer) && !ts.isClassElement(outer))
        .filter(isCall)
        .flatMap((call) => this.unitsReaching(call, seen));
    // Methods are told apart only by name, so their callers are followed no further.
    return moduleOf(use)
      .identifiersNamed(name.text)
      .filter((each) => ts.isPropertyAccessExpression(each.parent) && isCall(each.parent) && !deferredBy(each))
      .map(unitOf);
  }

  /** `kind` is that of the value that its declaration gave it. */
  changing(symbol: ts.Symbol, kind: 'primitive' | 'function' | 'object', seen = new Set<unknown>()): Initialiser[] {
    const declaration = symbol.valueDeclaration as ts.Declaration;
    const isAssignable = ts.isVariableDeclaration(declaration) || ts.isBindingElement(declaration);
    const isFixed = !isAssignable || (ts.getCombinedNodeFlags(declaration) & ts.NodeFlags.Const) !== 0;
    if (seen.has(declaration) || (isFixed && kind === 'primitive')) return [];
    seen.add(declaration);
    const deep = kind !== 'function' || !isFixed;
    const uses = this.usesOf(symbol, deep);
    const mayBeObject = kind !== 'primitive' || uses.some(isWritten);
    return uses.flatMap((use): Initialiser[] => {
      const chain = kind === 'function' ? chainFrom(use) : carrierOf(use);
      const { parent } = chain;
      const reaching = (isCertain: boolean): Initialiser[] =>
        this.unitsReaching(use, seen).map((unit) => ({ unit, isCertain }));
      if (isWritten(use)) return reaching(true);
      if (!mayBeObject || (kind === 'function' && deferredBy(use))) return [];
      if (isWritten(chain)) return reaching(true);
      if (ts.isCallExpression(parent) || ts.isNewExpression(parent))
        return parent.expression === use ? [] : reaching(kind !== 'function' || chain !== use);
      if (ts.isExportAssignment(parent)) return this.changing(this.session.linker.defaultOf(parent), kind, seen);
      // `const proto = Vector.prototype` gives the same object another name.
      const alias = ts.isVariableDeclaration(parent)
        ? parent.name
        : ts.isBinaryExpression(parent) && isWritten(parent.left) && parent.left;
      if (!alias || !(ts.isIdentifier(alias) || ts.isVariableDeclaration(parent))) return [];
      return namesIn(alias as ts.BindingName).flatMap((name) => {
        const other = this.session.symbolOf(name);
        if (!other?.valueDeclaration || !originOf(other.valueDeclaration)) return [];
        const isLocal = ts.findAncestor(other.valueDeclaration.parent, ts.isFunctionLike);
        return this.changing(other, isLocal || kind !== 'function' ? 'object' : kind, seen);
      });
    });
  }

  reading(symbol: ts.Symbol, deep: boolean): ts.Node[] {
    const seen = new Set<unknown>();
    return this.usesOf(symbol, deep).flatMap((use) => (deep || !deferredBy(use) ? this.unitsReaching(use, seen) : []));
  }
}
