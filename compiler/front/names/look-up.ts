// What an identifier stands for: a local, one of our own names, a global, or a module's declaration.
import { ts } from 'ts-morph';
import { evaluateAtBuildTime, markFinished } from '../build-time/values.js';
import {
  AlreadyReported,
  NeedsInlining,
  Attempt,
  at,
  buildTimeContext,
  fail,
  type Binding,
  type Context,
} from '../lowering/context.js';
import { globalValue } from '../intrinsics/globals.js';
import { languageValue } from '../intrinsics/index.js';
import { findChange } from './mutations.js';
import { PROBLEMS } from '../problems.js';
import { declareVariable } from '../syntax/declarations.js';
import { functionValue } from '../syntax/literals.js';
import { constant, isStatic, type Value } from '../values/values.js';

/** What the name stands for. A variable's place is not read yet. */
export function lookUp(cx: Context, name: ts.Identifier): Value {
  const symbol = cx.session.symbolOf(name);
  const binding = symbol && cx.scope.lookUp(symbol);
  const value = binding ? valueOf(cx, binding) : declaredValue(cx, symbol, name.text);
  if (value.kind === 'reference') return { ...value, place: { ...value.place, span: cx.session.spanOf(name) } };
  if ((value.kind === 'list' || value.kind === 'record') && symbol && cx.session.moduleScope.bindings.has(symbol)) {
    refuseIfChanged(cx, name, symbol);
  }
  return value;
}

function valueOf(cx: Context, { value, owner }: Binding): Value {
  if (!value) throw new AlreadyReported();
  if (owner !== cx.attempt && owner.mode !== 'build' && !isStatic(value)) throw new NeedsInlining();
  return value;
}

/** The shader has the table's first contents, so later ones would silently differ. */
function refuseIfChanged(cx: Context, use: ts.Identifier, symbol: ts.Symbol): void {
  const key = `${cx.session.identityOf(symbol)} ${use.getSourceFile().fileName}`;
  if (cx.session.unchanged.has(key)) return;
  const declared = symbol.valueDeclaration && ts.getNameOfDeclaration(symbol.valueDeclaration);
  const change =
    findChange(cx.session, use) ??
    (declared && ts.isIdentifier(declared) ? findChange(cx.session, declared) : undefined);
  if (!change) return void cx.session.unchanged.add(key);
  fail(cx, PROBLEMS.moduleState, `The contents of ${use.text} can change while the program runs.`, {
    fix: 'Fill it inside a function that its const calls, or pass it to the kernel as an argument.',
    notes: [{ message: 'it may be changed here', span: cx.session.spanOf(change) }],
  });
}

export function namespaceMember(cx: Context, namespace: ts.Symbol, name: string): Value {
  const { checker } = cx.session;
  const found = checker.tryGetMemberInModuleExports(name, namespace);
  if (!found) fail(cx, PROBLEMS.noSuchMember, `${name} is not exported from there.`);
  const symbol = cx.session.resolve(found);
  const binding = cx.session.moduleScope.lookUp(symbol);
  const value = binding ? valueOf(cx, binding) : declaredValue(cx, symbol, name);
  const declared = symbol.valueDeclaration && ts.getNameOfDeclaration(symbol.valueDeclaration);
  if ((value.kind === 'list' || value.kind === 'record') && declared && ts.isIdentifier(declared))
    refuseIfChanged(cx, declared, symbol);
  return value;
}

function declaredValue(cx: Context, symbol: ts.Symbol | undefined, name: string): Value {
  const { session } = cx;
  const declarations = symbol?.declarations ?? [];
  if (!symbol || declarations.every((node) => session.program.isSourceFileDefaultLibrary(node.getSourceFile()))) {
    const fix = 'Check its spelling and its import. A kernel can use Math, and what typekernel exports for kernels.';
    return globalValue(name) ?? fail(cx, PROBLEMS.unresolved, `${name} is not available in a kernel.`, { fix });
  }
  const own = session.isLanguage(declarations[0]) ? languageValue(cx, symbol.name) : undefined;
  if (own) return own;
  const implemented = declarations.find((node) => ts.isFunctionDeclaration(node) && node.body);
  if (!implemented && symbol.flags & (ts.SymbolFlags.Enum | ts.SymbolFlags.ValueModule))
    return { kind: 'namespace', symbol };
  const declaration = implemented ?? symbol.valueDeclaration ?? declarations[0];
  const value = ts.isEnumMember(declaration) ? enumValue(cx, declaration) : moduleValue(cx, symbol, declaration, name);
  markFinished(cx, value);
  session.moduleScope.bindings.set(symbol, { value, owner: new Attempt('build', declaration) });
  return value;
}

function enumValue(cx: Context, member: ts.EnumMember): Value {
  const value = cx.session.checker.getConstantValue(member);
  if (value !== undefined || !member.initializer) return constant(value);
  return evaluateAtBuildTime(buildTimeContext(cx.session, member.initializer));
}

const isTopLevel = ({ parent }: ts.Node): boolean => ts.isSourceFile(parent) || ts.isModuleBlock(parent);

function moduleValue(cx: Context, symbol: ts.Symbol, declaration: ts.Declaration, name: string): Value {
  const { session } = cx;
  const variable = ts.isBindingElement(declaration) ? ts.walkUpBindingElementsAndPatterns(declaration) : declaration;
  const statement = ts.isVariableDeclaration(variable) ? variable.parent.parent : variable;
  const notes = [
    { message: 'it is declared here', span: session.spanOf(ts.getNameOfDeclaration(declaration) ?? declaration) },
  ];
  if (
    declaration.getSourceFile().isDeclarationFile ||
    ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Ambient
  ) {
    fail(cx, PROBLEMS.unresolved, `${name} has a declaration, but no source that the build can reach.`);
  }
  if (ts.isClassLike(declaration))
    fail(cx, PROBLEMS.unsupported, 'A kernel has no classes.', {
      fix: 'Use an interface, and functions that take it.',
    });
  if (ts.isSourceFile(declaration) || ts.isPropertyAssignment(declaration)) {
    const json = ts.isPropertyAssignment(declaration)
      ? declaration.initializer
      : (declaration.statements[0] as ts.ExpressionStatement).expression;
    return evaluateAtBuildTime(buildTimeContext(session, json));
  }
  if (!isTopLevel(statement)) fail(cx, PROBLEMS.unresolved, `${name} is used before it has a value.`, { notes });
  if (ts.isFunctionDeclaration(declaration)) return functionValue(buildTimeContext(session, declaration), declaration);
  if (session.evaluating.has(variable))
    fail(cx, PROBLEMS.recursion, `${name} depends on itself.`, { fix: 'Break the cycle.' });

  session.evaluating.add(variable);
  try {
    if (ts.isExportAssignment(variable)) return evaluateAtBuildTime(buildTimeContext(session, variable.expression));
    if (!ts.isVariableDeclaration(variable) || !variable.initializer || !(variable.parent.flags & ts.NodeFlags.Const)) {
      fail(cx, PROBLEMS.moduleState, `${name} is a module's variable, which a kernel cannot see change.`, { notes });
    }
    declareVariable(at(buildTimeContext(session, variable.initializer), variable), variable);
    return valueOf(cx, session.moduleScope.lookUp(symbol) as Binding);
  } finally {
    session.evaluating.delete(variable);
  }
}
