// How the host can get at a constant that a kernel has read, from the exports of a module.
import { ts } from 'ts-morph';
import type { Session } from '../lowering/session.js';
import { bare, descendantsOf, isWritten } from '../names/mutations.js';
import { moduleOf } from '../packages/initialisers.js';
import { exportedAs } from '../packages/linker.js';
import { PublishedModule } from '../packages/module.js';
import { CALL } from '../result.js';
import { isFields, isList, rawOf, type Datum } from './data.js';
import { writtenKey } from './escapes.js';
import { usesOf } from './uses.js';

/** From an export of the file that declares it: itself, an object that holds it, or a function that only returns it. */
export function wayTo(session: Session, symbol: ts.Symbol, seen = new Set<ts.Symbol>()): string[] | undefined {
  const file = symbol.valueDeclaration?.getSourceFile();
  const module = file && session.checker.getSymbolAtLocation(file);
  if (!module || seen.has(symbol)) return undefined;
  seen.add(symbol);
  const exported = session.checker.getExportsOfModule(module).find((each) => session.resolve(each) === symbol);
  if (exported) return [exported.name];

  const outwards = (node: ts.Node, keys: string[]): string[] | undefined => {
    const { parent } = node;
    if (ts.isExpression(parent) && bare(parent) !== parent) return outwards(parent, keys);
    if (ts.isExportAssignment(parent)) return ['default', ...keys];
    if (ts.isPropertyAssignment(parent) || ts.isShorthandPropertyAssignment(parent)) {
      const key = writtenKey(parent.name);
      return key === undefined ? undefined : outwards(parent.parent, [key, ...keys]);
    }
    if (ts.isArrayLiteralExpression(parent) && !parent.elements.some(ts.isSpreadElement))
      return outwards(parent, [String(parent.elements.indexOf(node as ts.Expression)), ...keys]);
    const isOnlyReturn = ts.isReturnStatement(parent) && (parent.parent as ts.Block).statements?.length === 1;
    const giver = isOnlyReturn ? parent.parent.parent : parent;
    const isGetter = ts.isFunctionLike(giver) && giver.parameters.length === 0 && !ts.isClassElement(giver);
    if (isGetter && ts.isExpression(giver)) return outwards(giver, [CALL, ...keys]);
    const isFixed = ts.isVariableDeclaration(parent) && ts.getCombinedNodeFlags(parent) & ts.NodeFlags.Const;
    const { name } = (isGetter || isFixed ? giver : {}) as ts.NamedDeclaration;
    const holder = name && ts.isIdentifier(name) && session.symbolOf(name);
    const way = holder && wayTo(session, holder, seen);
    return way ? [...way, ...(isGetter ? [CALL] : []), ...keys] : undefined;
  };
  for (const use of usesOf(session, symbol)) {
    const way = use.getSourceFile() === file && outwards(use, []);
    if (way) return way;
  }
  return undefined;
}

/** Whether the host may give a package's variable another value. */
function isReassigned(session: Session, symbol: ts.Symbol): boolean {
  const node = symbol.valueDeclaration as ts.Node;
  if (!ts.isVariableDeclaration(node) || ts.getCombinedNodeFlags(node) & ts.NodeFlags.Const) return false;
  const names = moduleOf(node).identifiersNamed(symbol.name, true);
  return names.some((name) => isWritten(name) && session.symbolOf(name) === symbol);
}

/** Whether the host can change it: an object of a package, or a variable that has a setter. */
export function isSetting(session: Session, symbol: ts.Symbol, datum: Datum): boolean {
  const raw = rawOf(datum);
  const isOpen = (isList(raw) || isFields(raw)) && !Object.isFrozen(raw) && !symbol.name.startsWith('_');
  return isOpen || isReassigned(session, symbol);
}

/** From the exports of a package, directly or through a namespace. */
export function wayInto(session: Session, specifier: ts.StringLiteral, symbol: ts.Symbol): string[] | undefined {
  const { linker, options } = session;
  const entry = options.moduleAt(specifier.text, specifier.getSourceFile().fileName);
  if (!(entry instanceof PublishedModule) || entry.isCommonJs) return undefined;
  if (linker.from(specifier, symbol.name) === symbol) return [symbol.name];
  const home = moduleOf(symbol.valueDeclaration as ts.Node);
  if (home === entry || !/\* as /.test(entry.text)) return undefined;
  const spaces = entry
    .piecesWith('* as ')
    .flatMap((piece) => descendantsOf(piece, (node) => !ts.isBlock(node)))
    .filter((node) => ts.isNamespaceImport(node) || ts.isNamespaceExport(node));
  const found = spaces.find(({ name }) => {
    const space = linker.from(specifier, name.text);
    return space && exportedAs(space)?.module === home && linker.memberOf(space, symbol.name) === symbol;
  });
  return found && [found.name.text, symbol.name];
}
