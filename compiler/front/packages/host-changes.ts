// What the user's source changes in a package, as in `ColorManagement.enabled = false`. The build runs none of that.
import { ts } from 'ts-morph';
import { DiagnosticError, diagnostic, type Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Span } from '../../ir/span.js';
import { affects } from '../build-time/changes.js';
import { Opaque, isPrimitive, rawOf, reachableFrom, variableIn, type Datum } from '../build-time/data.js';
import { isAccess, writtenKey, type Change } from '../build-time/escapes.js';
import { readMember } from '../build-time/members.js';
import { valueOfSymbol } from '../build-time/names.js';
import { PROBLEMS } from '../build-time/problems.js';
import { readsAt } from '../build-time/reads.js';
import { importedNames } from '../build-time/uses.js';
import { topLevelContext, type Context } from '../lowering/context.js';
import type { Session } from '../lowering/session.js';
import { descendantsOf, identifiersIn, isWritten } from '../names/mutations.js';
import { chainFrom } from './initialisers.js';
import { isLazyWrite } from './lazy.js';
import { exportedAs } from './linker.js';
import { PublishedModule, isPublished } from './module.js';
import { isSetting } from '../build-time/ways.js';

/** A use of a package's variable after the package has loaded. */
export interface PackageRead {
  readonly symbol: ts.Symbol;
  readonly datum: Datum;
  readonly span: Span;
}

/** The checker does not know the host's other files. In those only imports count, and only by their names. */
function symbolOf(session: Session, name: ts.Identifier): ts.Symbol | undefined {
  const file = name.getSourceFile();
  if (isPublished(name) || session.files.includes(file)) return session.valueSymbolOf(name);
  return session.linker.imported(importedNames(file).find(({ text }) => text === name.text)?.parent);
}

/** The value of `a.b.c`, if the build can tell it. */
function valueOfChain(cx: Context, node: ts.Node, self?: Datum): Datum {
  const key = isAccess(node) ? writtenKey(node) : undefined;
  const symbol = ts.isIdentifier(node) ? symbolOf(cx.session, node) : undefined;
  try {
    if (key !== undefined) return readMember(cx, valueOfChain(cx, (node as ts.AccessExpression).expression, self), key);
    if (symbol && exportedAs(symbol)) return valueOfSymbol(cx, symbol, symbol.name);
    if (symbol && isPublished(symbol.valueDeclaration) && (variableIn(cx.scope, symbol) ?? isOfModule(symbol)))
      return valueOfSymbol(cx, symbol, symbol.name);
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
  }
  return node.kind === ts.SyntaxKind.ThisKeyword ? self : undefined;
}

const isOfModule = ({ valueDeclaration }: ts.Symbol): boolean =>
  !ts.findAncestor(valueDeclaration?.parent, ts.isFunctionLike);

/** What an assignment to this, or a call of it, changes. */
function effectsOf(cx: Context, node: ts.Node, self: Datum, seen: Set<Datum>): Omit<Change, 'node'>[] {
  const { session } = cx;
  if (isWritten(node)) {
    if (isLazyWrite(node)) return [];
    const symbol = ts.isIdentifier(node) && isPublished(node) && session.symbolOf(node);
    const object = isAccess(node)
      ? rawOf(valueOfChain(cx, node.expression, self))
      : symbol && variableIn(cx.scope, symbol);
    return isPrimitive(object) ? [] : [{ changed: [object], key: writtenKey(node) }];
  }
  if (!ts.isCallExpression(node.parent) || node.parent.expression !== node) return [];
  const callee = valueOfChain(cx, node, self);
  if (!(callee instanceof Opaque) || callee.value.kind !== 'function' || seen.has(callee)) return [];
  seen.add(callee);
  const receiver = isAccess(node) ? valueOfChain(cx, node.expression, self) : undefined;
  const inside = { ...cx, scope: callee.value.scope };
  return descendantsOf(callee.value.node.body, (inner) => !ts.isFunctionLike(inner))
    .filter((inner) => inner.parent && (ts.isIdentifier(inner) || isAccess(inner)))
    .flatMap((inner) => effectsOf(inside, inner, receiver, seen));
}

const specifierOf = (name: ts.Identifier): string =>
  (ts.findAncestor(name, ts.isImportDeclaration)!.moduleSpecifier as ts.StringLiteral).text;

/** What the rest of the project imports from the same packages. A kernel file's calls are its kernels', and change nothing. */
function importsElsewhere({ files, options }: Session, own: readonly ts.Identifier[]): ts.Identifier[] {
  const isPackage = (name: ts.Identifier): boolean =>
    options.moduleAt(specifierOf(name), name.getSourceFile().fileName) instanceof PublishedModule;
  const packages = own.filter(isPackage).map(specifierOf);
  return options
    .importersOf(packages)
    .filter(({ fileName }) => !fileName.includes('.kernel.') && !files.some((file) => file.fileName === fileName))
    .flatMap(importedNames)
    .filter((name) => packages.includes(specifierOf(name)));
}

function hostChanges(session: Session, searches: boolean): Change[] {
  const { followedCalls, scratchObjects } = session.buildTime;
  const own = session.files.filter((file) => !file.isDeclarationFile).flatMap(importedNames);
  const uses = [...own, ...(searches ? importsElsewhere(session, own) : [])].flatMap((name) =>
    identifiersIn(name.getSourceFile(), name.text),
  );
  return uses.map(chainFrom).flatMap((node) => {
    if (followedCalls.has(node.parent)) return [];
    session.steps = 0;
    return effectsOf(topLevelContext(session, node.parent), node, undefined, new Set())
      .filter(({ changed }) => !scratchObjects.has(changed[0]))
      .map((effect) => ({ ...effect, node }));
  });
}

/** Once all kernels are lowered. */
export function warningsOfHostChanges(session: Session): Diagnostic[] {
  const { packageReads, doubts } = session.buildTime;
  const reads = [...packageReads].filter(([node]) => !doubts.has(node));
  const searches = reads.some(([, { symbol, datum }]) => isSetting(session, symbol, datum));
  const found = (reads.length > 0 ? hostChanges(session, searches) : []).flatMap((change) => {
    const [, read] =
      reads.find(
        ([node, { symbol, datum }]) =>
          change.changed[0] === session.moduleScope.variables.get(symbol) ||
          readsAt(node, { steps: [], datum }).some((each) =>
            affects(change, each, reachableFrom(each.datum, new Set<object>())),
          ),
      ) ?? [];
    if (!read) return [];
    const message = `This may change a package's ${read.symbol.name}, but kernels keep what it is once the package has loaded.`;
    const warning = diagnostic(PROBLEMS.changedConstant, session.spanOf(change.node), message, {
      fix: 'Give the setting to the functions that the kernel calls, or pass their results as arguments.',
      notes: [{ message: 'it is read here', span: read.span }],
    });
    return [[change.node, warning] as const];
  });
  return [...new Map(found).values()];
}
