// The variables of published JavaScript, as its initialisation leaves them. Each is worked out when it is first used, by
// running the top-level statements that bear on it, in their order.
import { ts } from 'ts-morph';
import { DiagnosticError, callsTo, diagnostic, type Diagnostic } from '../../diagnostics/diagnostic.js';
import { callNotes, fail, inNewScope, spanOf, topLevelContext, type Context } from '../lowering/context.js';
import { Initialisers, moduleOf, positionOf, unitOf, type Initialiser } from '../packages/initialisers.js';
import { exportedAs } from '../packages/linker.js';
import { syntaxErrorsOf, type PublishedModule } from '../packages/module.js';
import { COMMON_JS_NAMES, GLOBAL_OBJECT, topLevelSymbol } from '../packages/scopes.js';
import { PROBLEMS } from '../problems.js';
import { declareVariable } from './assignments.js';
import { closure } from './calls.js';
import { makeClass } from './classes.js';
import { Opaque, isFields, isPrimitive, newFields, rawOf, reachableFrom, type Datum, type Variable } from './data.js';
import { evaluate } from './expressions.js';
import { readMember } from './members.js';
import { valueOfSymbol } from './names.js';
import { chainOf, findMember, holderOf, isCallable } from './objects.js';
import { runStatement } from './statements.js';
import { varsIn } from '../names/var.js';
import { newGlobalObject } from './globals.js';

export function publishedValue(cx: Context, symbol: ts.Symbol, name: string): Datum {
  const { module, name: member } = exportedAs(symbol) ?? {};
  if (!module) return publishedVariable(cx, symbol, name).datum;
  if (!module.isCommonJs) return new Opaque({ kind: 'namespace', symbol });
  const whole = commonJsExports(cx, module);
  const isCompiled = findMember(holderOf(whole), '__esModule');
  if (member === undefined || (member === 'default' && !isCompiled)) return whole;
  if (!findMember(holderOf(whole), member)) fail(cx, PROBLEMS.unresolved, `${member} is not exported from there.`);
  return readMember(cx, whole, member);
}

function commonJsExports(cx: Context, module: PublishedModule): Datum {
  if (module.path.endsWith('.json')) {
    const [{ statements }] = module.piecesWith('');
    return evaluate(cx, (statements[0] as ts.ExpressionStatement).expression);
  }
  const [holder] = COMMON_JS_NAMES.map((name) => publishedVariable(cx, topLevelSymbol(module, name)!, name).datum);
  return readMember(cx, holder, 'exports');
}

export function required(cx: Context, specifier: ts.Expression): Datum {
  const symbol = cx.session.linker.from(specifier);
  if (!symbol) fail(cx, PROBLEMS.unresolved, `The build finds no JavaScript for ${specifier.getText()}.`);
  return valueOfSymbol(cx, symbol, specifier.getText());
}

function requireSyntax(cx: Context, node: ts.Node): void {
  const [error] = syntaxErrorsOf(node.getSourceFile());
  if (!error) return;
  const start = positionOf(node.getSourceFile()) + error.start;
  const span = { ...cx.session.spanOf(node), start, end: start + error.length };
  const notes = [{ message: 'it is needed here', span: spanOf(cx) }, ...callsTo(spanOf(cx))];
  throw new DiagnosticError(
    diagnostic(PROBLEMS.syntax, span, ts.flattenDiagnosticMessageText(error.messageText, ' '), { notes }),
  );
}

function firstValue({ session }: Context, symbol: ts.Symbol): Datum {
  const node = symbol.declarations?.findLast(ts.isFunctionDeclaration);
  if (node) return closure(topLevelContext(session, node), node);
  const file = symbol.valueDeclaration as ts.Node;
  if (!ts.isSourceFile(file)) return undefined;
  if (symbol.name === 'exports') return newFields();
  if (symbol.name === GLOBAL_OBJECT) return (session.buildTime.globalObject ??= newGlobalObject());
  const exports = topLevelSymbol(moduleOf(file), 'exports') as ts.Symbol;
  const variable = session.moduleScope.variables.get(exports) ?? { datum: newFields() };
  session.moduleScope.variables.set(exports, variable);
  return newFields([['exports', variable.datum]]);
}

/** The variable, brought up to the statement that is running, or else to the end of the initialisation. */
export function publishedVariable(cx: Context, symbol: ts.Symbol, name: string): Variable {
  const { session } = cx;
  const { variables } = session.moduleScope;
  const { running, initialisers, unfinished } = session.buildTime;
  const declarations = symbol.declarations as ts.Node[];
  if (symbol.flags & ts.SymbolFlags.Alias)
    fail(cx, PROBLEMS.unresolved, `${name} is imported from a module that the build cannot read.`);
  if (!variables.has(symbol)) declarations.forEach((node) => requireSyntax(cx, node));
  if (!variables.has(symbol)) variables.set(symbol, { datum: firstValue(cx, symbol) });
  const variable = (): Variable => variables.get(symbol) as Variable;
  const home = moduleOf(declarations[0]);
  const isDue = (unit: ts.Node): boolean => {
    const now = running.findLast((each) => [moduleOf(unit), home].includes(moduleOf(each)));
    if (running.includes(unit) || !now) return !now;
    return moduleOf(now) === moduleOf(unit) ? positionOf(unit) < positionOf(now) : moduleOf(unit) === home;
  };
  const runOrFail = (unit: ts.Node): void => {
    const error = run(cx, unit);
    if (!error) return;
    const notes = [
      ...error.notes,
      { message: `it is run to work out ${name}`, span: spanOf(cx) },
      ...callsTo(spanOf(cx)),
      ...callNotes(cx),
    ];
    throw new DiagnosticError({ ...error, notes });
  };

  const own = declarations.map(unitOf).filter((unit) => !ts.isSourceFile(unit) && !ts.isFunctionDeclaration(unit));
  const [first, ...again] = own;
  if (first && !isDue(first)) return variable();
  if (first) runOrFail(first);

  const search = new Initialisers(session);
  const raw = rawOf(variable().datum);
  const kind = isPrimitive(raw) ? 'primitive' : isCallable(raw) ? 'function' : 'object';
  if (!initialisers.has(symbol)) {
    const others = raw instanceof Opaque && !isCallable(raw) ? 'primitive' : kind;
    const found: Initialiser[] = [
      ...again.map((unit) => ({ unit, isCertain: true })),
      ...search.changing(symbol, others),
    ];
    const rank = ({ unit }: Initialiser): number =>
      moduleOf(unit) === home ? -1 : session.linker.loaded.indexOf(moduleOf(unit));
    initialisers.set(
      symbol,
      found.sort((a, b) => rank(a) - rank(b) || positionOf(a.unit) - positionOf(b.unit)),
    );
  }
  unfinished.delete(symbol);
  for (const { unit, isCertain } of initialisers.get(symbol) ?? []) {
    if (!isDue(unit)) {
      unfinished.add(symbol);
      // Those after one that is running come later, in whichever module they are.
      if (running.includes(unit)) break;
      continue;
    }
    // An earlier statement that reads the variable must not see what this one does to it.
    const readers = kind === 'function' || session.buildTime.outcomes.has(unit) ? [] : search.reading(symbol, true);
    for (const reader of readers)
      if (moduleOf(reader) === moduleOf(unit) && positionOf(reader) < positionOf(unit) && isDue(reader))
        run(cx, reader);
    if (isCertain) runOrFail(unit);
    else run(cx, unit);
  }
  updateParts(cx, symbol, variable().datum);
  return variable();
}

/** After `export default table; table[0] = 1`, the export holds an object that changes under another name. */
function updateParts(cx: Context, symbol: ts.Symbol, datum: Datum): void {
  const { buildTime, moduleScope } = cx.session;
  const { unfinished, updatedFor, running } = buildTime;
  if (isPrimitive(rawOf(datum)) || (updatedFor.has(symbol) && updatedFor.get(symbol) === running.at(-1))) return;
  updatedFor.set(symbol, running.at(-1));
  const parts = unfinished.size > 0 ? reachableFrom(datum, new Set<object>()) : new Set<object>();
  for (const part of [...parts].filter(isFields))
    for (const prototype of chainOf(part).slice(1)) parts.add(prototype).add(prototype.constructor);
  for (const other of [...unfinished])
    if (other !== symbol && parts.has(rawOf(moduleScope.variables.get(other)?.datum) as object))
      publishedVariable(cx, other, other.name);
}

/** Runs the context's node, which is to give a value to what it tests. False if that has one already. */
export function runOnce(outer: Context, tested: ts.Expression): boolean {
  const { session, node } = outer;
  const isUnset = (): boolean => ([undefined, null, false] as unknown[]).includes(evaluate(cx, tested));
  const cx = inNewScope(outer);
  if (!isUnset()) return false;
  for (const name of varsIn(node)) cx.scope.variables.set(session.symbolOf(name) as ts.Symbol, { datum: undefined });
  session.buildTime.isInitialising = true;
  try {
    if (ts.isStatement(node)) runStatement(cx, node);
    else evaluate(cx, node as ts.Expression);
  } finally {
    session.buildTime.isInitialising = false;
  }
  session.buildTime.tables.clear();
  if (isUnset()) fail(cx, PROBLEMS.moduleState, "This changes a module's state at every call.");
  return true;
}

/** Runs a top-level statement, if that has not been done. Gives its error. */
function run({ session }: Context, unit: ts.Node): Diagnostic | undefined {
  const { running, outcomes } = session.buildTime;
  if (outcomes.has(unit)) return outcomes.get(unit);
  const cx = topLevelContext(session, unit);
  outcomes.set(unit, undefined);
  running.push(unit);
  try {
    if (ts.isVariableDeclaration(unit)) declareVariable(cx, unit);
    else if (!ts.isExportAssignment(unit) && !ts.isClassDeclaration(unit)) runStatement(cx, unit as ts.Statement);
    else {
      const datum = ts.isClassDeclaration(unit) ? makeClass(cx, unit) : evaluate(cx, unit.expression);
      const isNamed = ts.isClassDeclaration(unit) && unit.name;
      if (!isNamed) session.moduleScope.variables.set(session.linker.defaultOf(unit), { datum });
    }
  } catch (error) {
    if (!(error instanceof DiagnosticError) || error.diagnostic.code === PROBLEMS.limit.code) {
      outcomes.delete(unit);
      throw error;
    }
    outcomes.set(unit, error.diagnostic);
  } finally {
    running.pop();
  }
  return outcomes.get(unit);
}
