// Imports that JavaScript would refuse to link, and calls that were meant to make a kernel but cannot.
import { ts } from 'ts-morph';
import { closestTo } from '../../../runtime/core/closest.js';
import { diagnostic, type Diagnostic, type Problem } from '../../diagnostics/diagnostic.js';
import type { Session } from '../lowering/session.js';
import { descendantsOf } from '../names/mutations.js';
import { PROBLEMS } from '../problems.js';
import { fixForUnknown, packageExports } from './spelling.js';

const declaresValue = (node: ts.Node): boolean =>
  ts.isVariableDeclaration(node) ||
  ts.isBindingElement(node) ||
  ts.isFunctionDeclaration(node) ||
  ts.isClassDeclaration(node) ||
  ts.isEnumDeclaration(node);

/** It is erased and nothing depends on it, so it may name anything. */
const isUnusedType = (element: ts.Node): boolean =>
  ts.isImportSpecifier(element) &&
  ts.isTypeOnlyImportDeclaration(element) &&
  !descendantsOf(element.getSourceFile()).some(
    (node) => node !== element.name && ts.isIdentifier(node) && node.text === element.name.text,
  );

export function importErrorsIn(session: Session, file: ts.SourceFile): Diagnostic[] {
  const { checker } = session;
  const errors: Diagnostic[] = [];
  const report = (problem: Problem, node: ts.Node, message: string, fix?: string): void =>
    void errors.push(diagnostic(problem, session.spanOf(node), message, { fix }));

  const requireExport = (name: ts.ModuleExportName | ts.MemberName, from: ts.Expression): void => {
    const exported = exportsOf(session, from);
    if (!exported || exported.includes(name.text) || isUnusedType(name.parent)) return;
    const meant = closestTo(name.text, exported);
    const fix = meant ? `Did you mean ${meant}?` : 'Check its spelling, and which module it comes from.';
    report(PROBLEMS.unresolved, name, `${from.getText()} does not export ${name.text}.`, fix);
  };

  const requireOneMeaning = (name: ts.Identifier | undefined): void => {
    const symbol = name && checker.getSymbolAtLocation(name);
    const other = symbol?.declarations?.find(declaresValue);
    // An imported type may share its name with a value.
    if (!symbol || !other || !(symbol.flags & ts.SymbolFlags.Alias)) return;
    const imported = checker.getAliasedSymbol(symbol);
    if (!checker.isUnknownSymbol(imported) && imported.flags & ts.SymbolFlags.Value)
      report(
        PROBLEMS.syntax,
        ts.getNameOfDeclaration(other) ?? other,
        `${symbol.name} is both imported and declared here.`,
        'Rename one of them.',
      );
  };

  for (const statement of file.statements) {
    if (ts.isExportDeclaration(statement) && statement.moduleSpecifier) {
      const { exportClause, moduleSpecifier } = statement;
      const elements = exportClause && ts.isNamedExports(exportClause) ? exportClause.elements : [];
      for (const { propertyName, name } of elements) requireExport(propertyName ?? name, moduleSpecifier);
    }
    if (!ts.isImportDeclaration(statement) || !statement.importClause) continue;
    const { name, namedBindings } = statement.importClause;
    requireOneMeaning(name);
    if (name && exportsOf(session, statement.moduleSpecifier)) {
      const message = `${statement.moduleSpecifier.getText()} has no default export.`;
      report(
        PROBLEMS.unresolved,
        name,
        message,
        `Import names in braces, or all of them with import * as ${name.text}.`,
      );
    }
    if (!namedBindings) continue;
    if (ts.isNamedImports(namedBindings)) {
      for (const element of namedBindings.elements) {
        requireExport(element.propertyName ?? element.name, statement.moduleSpecifier);
        requireOneMeaning(element.name);
      }
    } else if (exportsOf(session, statement.moduleSpecifier)) {
      requireOneMeaning(namedBindings.name);
      for (const member of membersUsed(session, namedBindings)) requireExport(member, statement.moduleSpecifier);
    }
  }
  return errors;
}

/** Only our own package's are known for sure: another module may be augmented, or replaced by the bundler. */
function exportsOf(session: Session, specifier: ts.Expression): readonly string[] | undefined {
  const name = ts.isStringLiteral(specifier) ? specifier.text : '';
  const module = /^typekernel(\/|$)/.test(name) && session.checker.getSymbolAtLocation(specifier);
  if (!module) return undefined;
  if (name === 'typekernel') return packageExports(session);
  return session.checker.getExportsOfModule(module).map((symbol) => symbol.name);
}

/** The members of a namespace that are called. Others may only be tested for. */
function membersUsed({ checker }: Session, { name }: ts.NamespaceImport): ts.MemberName[] {
  return descendantsOf(name.getSourceFile()).flatMap((node) => {
    const callee = ts.isCallExpression(node) && !node.questionDotToken && node.expression;
    if (!callee || !ts.isPropertyAccessExpression(callee) || !ts.isIdentifier(callee.expression)) return [];
    const isOurs =
      callee.expression.text === name.text &&
      checker.getSymbolAtLocation(callee.expression) === checker.getSymbolAtLocation(name);
    return isOurs ? [callee.name] : [];
  });
}

/** A name that nothing declares may be one of the host's globals, so its call is an error only if it looks like one of ours. */
export function unknownMakerError(session: Session, call: ts.CallExpression): Diagnostic | undefined {
  const { expression: callee } = call;
  if (!ts.isIdentifier(callee) || session.checker.getSymbolAtLocation(callee)) return undefined;
  const isOurs = (node: ts.Node): boolean => {
    const declaration = ts.isIdentifier(node) && session.symbolOf(node)?.declarations?.[0];
    return !!declaration && session.isLanguage(declaration);
  };
  const body = call.arguments.at(-1);
  const takesKernel =
    body && ts.isFunctionLike(body) && body.parameters.some((parameter) => descendantsOf(parameter).some(isOurs));
  const meant = closestTo(callee.text, ['kernel', 'struct']);
  if ((!takesKernel && !meant) || session.options.isGlobal(callee.text)) return undefined;
  const fix = meant && meant !== callee.text ? `Did you mean ${meant}?` : fixForUnknown(session, callee.text);
  return diagnostic(PROBLEMS.unresolved, session.spanOf(callee), `${callee.text} is not declared or imported.`, {
    fix,
  });
}
