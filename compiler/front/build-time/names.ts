// What a name stands for at build time. A module's declaration is worked out when it is first used.
import { ts } from 'ts-morph';
import { languageValue } from '../intrinsics/index.js';
import { fail, spanOf, topLevelContext, type Context } from '../lowering/context.js';
import { isPublished } from '../packages/module.js';
import { PROBLEMS } from '../problems.js';
import { declareVariable } from './assignments.js';
import { closure } from './calls.js';
import { noteHomes } from './captures.js';
import { reportChanges } from './changes.js';
import { makeClass } from './classes.js';
import { Opaque, finish, isInitialising, variableIn, type Datum } from './data.js';
import { evaluate } from './expressions.js';
import { globalNamed } from './globals.js';
import { lowered } from './library.js';
import { publishedValue } from './modules.js';
import { isAmbient } from './uses.js';
import { fromKernel } from './values.js';
import { STANDARD_CLASSES, standard } from './standard.js';

export function valueOfName(cx: Context, name: ts.Identifier): Datum {
  const symbol = cx.session.valueSymbolOf(name);
  if (symbol && !cx.session.isGlobal(symbol)) return valueOfSymbol(cx, symbol, name.text);
  if (STANDARD_CLASSES.includes(name.text)) return standard(cx, name.text);
  const found = name.text === 'arguments' ? variableIn(cx.scope, 'arguments')?.datum : globalNamed(name.text);
  if (found !== undefined || name.text === 'undefined') return found;
  return fail(cx, PROBLEMS.unresolved, `${name.text} is not available to the build.`, {
    fix: 'Check its spelling and its import, or pass the value to the kernel as an argument.',
  });
}

export function exportedSymbol(cx: Context, namespace: ts.Symbol, name: string): ts.Symbol {
  const found = cx.session.linker.memberOf(namespace, name);
  return found ?? fail(cx, PROBLEMS.noSuchMember, `${name} is not exported from there.`);
}

export const exportOf = (cx: Context, namespace: ts.Symbol, name: string): Datum =>
  valueOfSymbol(cx, exportedSymbol(cx, namespace, name), name);

export function valueOfSymbol(cx: Context, symbol: ts.Symbol, name: string): Datum {
  const { variables } = cx.session.moduleScope;
  const known = variableIn(cx.scope, symbol);
  if (known && !variables.has(symbol)) return known.datum;
  if (isPublished(symbol.valueDeclaration)) {
    const datum = publishedValue(cx, symbol, name);
    const { packageReads, borrowed, readAsLoaded, evaluating } = cx.session.buildTime;
    const borrower = borrowed.get(symbol);
    if (borrower && borrower !== [...evaluating].at(-1))
      fail(cx, PROBLEMS.moduleState, `${name} is a module's variable, which one of your constants has changed.`);
    if (borrower) return datum;
    if (!isInitialising(cx)) readAsLoaded.add(symbol);
    if (!isInitialising(cx) && !packageReads.has(cx.node))
      packageReads.set(cx.node, { symbol, datum, span: spanOf(cx) });
    // The user's own source knows it by its declaration.
    const declared = ts.isIdentifier(cx.node) && !isPublished(cx.node) && cx.session.symbolOf(cx.node);
    if (declared && declared.valueDeclaration) reportChanges(cx, declared, name, datum);
    return datum;
  }
  const datum = finish(known ? known.datum : declaredValue(cx, symbol, name));
  if (!known) variables.set(symbol, { datum });
  if (!cx.session.buildTime.changes.has(symbol)) noteHomes(cx.session, symbol, datum);
  reportChanges(cx, symbol, name, datum);
  return datum;
}

function declaredValue(cx: Context, symbol: ts.Symbol, name: string): Datum {
  const { session } = cx;
  const declarations = symbol.declarations ?? [];
  const own = session.isLanguage(declarations[0]) && lowered(cx, name, (inner) => languageValue(inner, symbol.name));
  if (own) return fromKernel(own);
  const implemented = declarations.find((node) => ts.isFunctionDeclaration(node) && node.body);
  if (!implemented && symbol.flags & (ts.SymbolFlags.Enum | ts.SymbolFlags.ValueModule))
    return new Opaque({ kind: 'namespace', symbol });
  const declaration = implemented ?? symbol.valueDeclaration ?? declarations[0];
  if (!ts.isEnumMember(declaration)) return moduleValue(cx, symbol, declaration, name);
  const value = session.checker.getConstantValue(declaration);
  return value ?? (declaration.initializer && evaluateAlone(cx, declaration.initializer));
}

const evaluateAlone = ({ session }: Context, node: ts.Expression): Datum =>
  evaluate(topLevelContext(session, node), node);

const isTopLevel = ({ parent }: ts.Node): boolean => ts.isSourceFile(parent) || ts.isModuleBlock(parent);

function moduleValue(cx: Context, symbol: ts.Symbol, declaration: ts.Declaration, name: string): Datum {
  const { session } = cx;
  const variable = ts.isBindingElement(declaration) ? ts.walkUpBindingElementsAndPatterns(declaration) : declaration;
  const statement = ts.isVariableDeclaration(variable) ? variable.parent.parent : variable;
  const notes = [
    { message: 'it is declared here', span: session.spanOf(ts.getNameOfDeclaration(declaration) ?? declaration) },
  ];
  if (isAmbient(declaration))
    fail(cx, PROBLEMS.unresolved, `${name} has a declaration, but no source that the build can reach.`);
  if (ts.isSourceFile(declaration) || ts.isPropertyAssignment(declaration)) {
    const json = ts.isPropertyAssignment(declaration)
      ? declaration.initializer
      : (declaration.statements[0] as ts.ExpressionStatement).expression;
    return evaluateAlone(cx, json);
  }
  if (!isTopLevel(statement)) fail(cx, PROBLEMS.unresolved, `${name} is used before it has a value.`, { notes });
  if (ts.isFunctionDeclaration(declaration)) return closure(topLevelContext(session, declaration), declaration);
  if (session.buildTime.evaluating.has(variable))
    fail(cx, PROBLEMS.recursion, `${name} depends on itself.`, { fix: 'Break the cycle.' });

  session.buildTime.evaluating.add(variable);
  try {
    if (ts.isClassDeclaration(variable)) return makeClass(topLevelContext(session, variable), variable);
    if (ts.isExportAssignment(variable)) return evaluateAlone(cx, variable.expression);
    if (!ts.isVariableDeclaration(variable) || !variable.initializer || !(variable.parent.flags & ts.NodeFlags.Const)) {
      fail(cx, PROBLEMS.moduleState, `${name} is a module's variable, which a kernel cannot see change.`, { notes });
    }
    declareVariable(topLevelContext(session, variable.initializer), variable);
    return session.moduleScope.variables.get(symbol)?.datum;
  } finally {
    session.buildTime.evaluating.delete(variable);
  }
}
