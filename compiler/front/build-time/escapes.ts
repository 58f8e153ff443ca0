// Follows a constant's objects through the program's source, to the places that may change them. It knows the
// constant's value, so it stops wherever only a number is taken.
import { ts } from 'ts-morph';
import { Matrix } from '../../../runtime/lang/matrix.js';
import type { Session } from '../lowering/session.js';
import { bare, descendantsOf, identifiersIn, isAssignmentOperator, isWritten } from '../names/mutations.js';
import { isListPattern, isPattern, patternParts } from './assignments.js';
import { Opaque, isFields, isList, isVectorOrMatrix, rawOf, variableIn, type Datum, type Raw } from './data.js';
import { CHANGING, GIVING_ITEM } from './methods.js';
import { findMember, holderOfValue } from './objects.js';
import { endedBy, functionsAt, isAmbient, isTopLevel, lastName, symbolAt, usesOf } from './uses.js';
import { isLazyWrite } from '../packages/lazy.js';

export interface Change {
  readonly node: ts.Node;
  /** Some of these objects, or closed-over variables, may change. */
  readonly changed: readonly object[];
  /** The one field that changes, if that is known. */
  readonly key?: string;
  /** The file that the way to it starts in, if that way leads only through variables, loops and arguments. */
  readonly directFrom?: ts.SourceFile;
}

/** What an expression may come to: one of `parts`, inside other objects under the keys `inside`, the outermost first. */
interface Holding {
  readonly parts: readonly object[];
  readonly inside: readonly string[];
  readonly directFrom?: ts.SourceFile;
}

// A function holds its result, and an ArrayBuffer its views, as an object holds a field.
const [ANY, RESULT, VIEW] = ['*', '()', 'new'];
const DEEPEST = 4;

const WRITES_FIRST = /^(Object\.(assign|define\w+)|Reflect\.(set|de\w+)|Atomics\.(?!load)\w+)$/;
const STORES_ARGUMENT = /^(push|unshift|splice|fill|add|set)$/;
/** What devices, graphics APIs and loggers call the functions that only read their arguments. */
const ONLY_READS = /^(buffer|write|run|image|tex|uniform|log|debug|post|send|expect|assert|structuredClone|to[A-Z])/;

const isPart = (raw: Raw): raw is Raw & object =>
  isList(raw) || isFields(raw) || isVectorOrMatrix(raw) || (raw instanceof Opaque && raw.value.kind === 'function');
const holding = (data: readonly Datum[]): Holding => ({
  parts: [...new Set(data.map(rawOf))].filter(isPart),
  inside: [],
});
const indirect = ({ parts, inside }: Holding): Holding => ({ parts, inside });
const within = ({ parts, inside }: Holding, ...keys: string[]): Holding => ({ parts, inside: [...keys, ...inside] });

function member(held: Holding, key: string): Holding {
  const [outer, ...inside] = held.inside;
  if (outer !== undefined) {
    const isField = ![outer, key].some((each) => each === RESULT || each === VIEW);
    return outer === key || (isField && (outer === ANY || key === ANY)) ? { parts: held.parts, inside } : holding([]);
  }
  if (key === 'buffer' && held.parts.some((part) => ArrayBuffer.isView(part))) return within(held, VIEW);
  const objects = held.parts
    .map((part) => (part instanceof Opaque ? holderOfValue(part.value) : part))
    .filter((part) => Array.isArray(part) || isFields(part) || part instanceof Matrix) as Record<string, Datum>[];
  const found = objects.flatMap((object) =>
    key === ANY ? Object.values(object) : [findMember(object, key)?.holder[key] ?? object[key]],
  );
  return { ...held, ...holding(found) };
}

export const isAccess = (node: ts.Node): node is ts.AccessExpression =>
  ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node);

/** The key that an access or a field's name spells out. */
export function writtenKey(node: ts.Node | undefined): string | undefined {
  if (node && ts.isPropertyAccessExpression(node)) return node.name.text;
  if (node && ts.isElementAccessExpression(node))
    return ts.isLiteralExpression(node.argumentExpression) ? node.argumentExpression.text : undefined;
  return node && (ts.isMemberName(node) || ts.isLiteralExpression(node)) ? node.text : undefined;
}

const keyAt = (node: ts.Node | undefined): string => writtenKey(node) ?? ANY;
const rootOf = (node: ts.Expression): ts.Expression =>
  isAccess(bare(node)) ? rootOf((bare(node) as ts.AccessExpression).expression) : bare(node);

const variableOf = ({ valueDeclaration: node }: ts.Symbol): ts.Node | undefined =>
  node && ts.isBindingElement(node) ? ts.walkUpBindingElementsAndPatterns(node) : undefined;

export function findChanges(session: Session, symbol: ts.Symbol, datum: Datum): Change[] {
  const search = new Search(session);
  // What a package's function does to its own closure is checked where a kernel calls it.
  if (datum instanceof Opaque && !symbol.declarations?.some((node) => !isAmbient(node))) return [];
  const held = holding([datum]);
  // A module's own function has no closure to change.
  if (datum instanceof Opaque && !('scope' in datum.value && datum.value.scope.parent)) return [];
  for (const use of usesOf(session, symbol))
    search.reach(use, { ...held, directFrom: ts.isIdentifier(use) ? use.getSourceFile() : undefined });
  // What one destructuring gives may share its objects.
  for (const [sibling, { datum: shared }] of session.moduleScope.variables) {
    if (typeof sibling === 'string' || sibling === symbol || variableOf(sibling) !== (variableOf(symbol) ?? null))
      continue;
    for (const use of usesOf(session, sibling)) search.reach(use, holding([shared]));
  }
  for (const [node, next] of search.pending) search.follow(node, next);
  return search.changes;
}

class Search {
  readonly changes: Change[] = [];
  readonly pending: [ts.Node, Holding][] = [];
  private readonly seen = new Set<string>();

  constructor(private readonly session: Session) {}

  /** Notes that an expression may come to that. */
  reach(node: ts.Node, held: Holding): void {
    const { parts, inside, directFrom } = held;
    if (parts.length === 0 || inside.length > DEEPEST) return;
    if (this.isNew([node, parts[0], directFrom ?? this], `${parts.length} ${inside.join()}`))
      this.pending.push([node, held]);
  }

  private isNew(objects: readonly object[], text = ''): boolean {
    const key = `${objects.map((object) => this.session.identityOf(object)).join()} ${text}`;
    return !this.seen.has(key) && !!this.seen.add(key);
  }

  private change(node: ts.Node, { parts, inside, directFrom }: Holding, key?: string): void {
    // Only an assignment to a component is taken to change a vector.
    const changed = parts.filter(
      (part) => !Object.isFrozen(part) && !(part instanceof Opaque) && (isWritten(node) || !isVectorOrMatrix(part)),
    );
    if (inside.length === 0 && changed.length > 0) this.changes.push({ node, changed, key, directFrom });
  }

  follow(node: ts.Node, held: Holding): void {
    const { parent } = node;
    if (held.inside.length === 0) this.enter(held);
    if (isWritten(node)) return;
    if (isAccess(parent)) return parent.expression === node ? this.access(parent, held) : undefined;
    if (ts.isCallExpression(parent) || ts.isNewExpression(parent)) {
      if (parent.expression === node) this.reach(parent, member(held, RESULT));
      else this.pass(parent, parent.arguments?.indexOf(node as ts.Expression) ?? 0, held);
    } else if (ts.isSpreadElement(parent)) this.reach(parent, indirect(member(held, ANY)));
    else if (ts.isSpreadAssignment(parent)) this.reach(parent.parent, within(member(held, ANY), ANY));
    else if (ts.isArrayLiteralExpression(parent)) this.reach(parent, within(held, ANY));
    else if (ts.isShorthandPropertyAssignment(parent)) this.define(parent, held);
    else if (ts.hasOnlyExpressionInitializer(parent) && parent.initializer === node) this.define(parent, held);
    else if (ts.isForOfStatement(parent)) {
      const { initializer } = parent;
      if (ts.isVariableDeclarationList(initializer)) this.bind(initializer.declarations[0].name, member(held, ANY));
      else this.bind(initializer, indirect(member(held, ANY)));
    } else if (ts.isReturnStatement(parent) || ts.isYieldExpression(parent) || ts.isArrowFunction(parent)) {
      const giver = ts.findAncestor(parent, ts.isFunctionLike) as ts.SignatureDeclaration;
      const result = ts.isGetAccessor(giver)
        ? held
        : within(held, RESULT, ...(ts.isYieldExpression(parent) ? [ANY] : []));
      if (ts.isExpression(giver)) this.reach(giver, result);
      else this.define(giver, result);
    } else if (ts.isBinaryExpression(parent)) {
      const isStored = isAssignmentOperator(parent.operatorToken.kind);
      if (isStored) this.bind(parent.left, indirect(held));
      if (isStored || ['&&', '||', '??', ','].includes(parent.operatorToken.getText()))
        this.reach(parent, indirect(held));
    } else if (ts.isConditionalExpression(parent) ? parent.condition !== node : ts.isAwaitExpression(parent))
      this.reach(parent, indirect(held));
    else if (ts.isExpression(parent) && bare(parent) !== parent) this.reach(parent, held);
  }

  /** Gives a value to what a declaration names. */
  private define(node: ts.NamedDeclaration, held: Holding): void {
    if (ts.isObjectLiteralExpression(node.parent)) this.reach(node.parent, within(held, keyAt(node.name)));
    else if (ts.isClassLike(node.parent)) this.reachFields(keyAt(node.name), held);
    else if (node.name) this.bind(node.name, ts.isVariableDeclaration(node) ? held : indirect(held));
  }

  /** A class's fields are told apart only by their names. */
  private reachFields(key: string, held: Holding): void {
    for (const name of this.session.files.flatMap((file) => identifiersIn(file, key)))
      if (endedBy(name) !== name) this.reach(name.parent, indirect(held));
  }

  private bind(target: ts.Node, held: Holding): void {
    if (held.parts.length === 0) return;
    if (isPattern(target)) {
      for (const part of patternParts(target)) {
        const value = member(held, isListPattern(target) || part.isRest ? ANY : keyAt(part.key));
        this.bind(part.target, part.isRest ? within(value, ANY) : value);
      }
    } else if (ts.isIdentifier(target)) {
      if (ts.isParameter(target.parent) && target.parent.modifiers) this.reachFields(target.text, held);
      for (const use of usesOf(this.session, this.session.symbolOf(target)))
        this.reach(use, ts.isIdentifier(use) && use.getSourceFile() === target.getSourceFile() ? held : indirect(held));
    } else if (isAccess(target)) {
      if (target.expression.kind === ts.SyntaxKind.ThisKeyword) this.reachFields(keyAt(target), held);
      else this.store(target.expression, within(held, keyAt(target)));
    }
  }

  /** A kernel's store into a buffer copies, so only stores into what is plainly JavaScript's own object are followed. */
  private store(container: ts.Expression, held: Holding): void {
    const root = rootOf(container);
    const declaration = symbolAt(this.session, root)?.valueDeclaration;
    const made =
      declaration && ts.isVariableDeclaration(declaration) && declaration.initializer && bare(declaration.initializer);
    const isPlain = made && (isTopLevel(declaration) || isPattern(made) || ts.isNewExpression(made));
    if (isPlain || root.kind === ts.SyntaxKind.ThisKeyword) this.bind(bare(container), held);
  }

  /** Looks into the constant's own functions, for what they do to `this` and to their closures. */
  private enter({ parts }: Holding, receiver?: Holding): void {
    for (const part of parts) {
      if (!(part instanceof Opaque) || part.value.kind !== 'function') continue;
      const { node: body, scope } = part.value;
      if (!(receiver ?? scope.parent) || !this.isNew([part, receiver?.parts[0] ?? this])) continue;
      for (const node of descendantsOf(body)) {
        if (receiver && node.kind === ts.SyntaxKind.ThisKeyword) this.reach(node, indirect(receiver));
        const symbol = ts.isIdentifier(node) && endedBy(node) === node && scope.parent && this.session.symbolOf(node);
        const variable = symbol && !this.session.moduleScope.variables.has(symbol) && variableIn(scope, symbol);
        if (variable && isWritten(node) && !isLazyWrite(node)) this.changes.push({ node, changed: [variable] });
        else if (variable) this.reach(node, holding([variable.datum]));
      }
    }
  }

  private access(node: ts.AccessExpression, held: Holding): void {
    const [key, { parent }] = [keyAt(node), node];
    if (isWritten(node))
      return this.change(node, ts.isDeleteExpression(parent) ? indirect(held) : held, writtenKey(node));
    const found = member(held, key);
    this.reach(node, found);
    if (!ts.isCallExpression(parent) || parent.expression !== node) return;
    if (held.inside.length === 0 && held.parts.every(isVectorOrMatrix)) return;
    if (held.inside.length === 0) this.enter(found, held);
    const isChanging = CHANGING.has(key) && ts.isPropertyAccessExpression(node);
    if (
      isChanging ||
      (held.inside.length === 0 && held.parts.some(isList) && (CHANGING.has(key) || /^set[A-Z]/.test(key)))
    )
      this.change(node, isChanging ? held : indirect(held));
    if (found.parts.length === 0 || held.inside[0] === ANY) this.listMethod(parent, key, held);
  }

  private listMethod(call: ts.CallExpression, name: string, held: Holding): void {
    const items = member(held, ANY);
    const given = name.startsWith('reduce')
      ? [indirect(items), items, undefined, held]
      : [items, /sort/i.test(name) ? items : undefined, held];
    const [callback] = call.arguments;
    given.forEach((each, position) => each && callback && this.passTo(callback, position, each));
    if (name === 'subarray') this.reach(call, indirect(held));
    else if (GIVING_ITEM.has(name) || name === 'get') this.reach(call, indirect(items));
    else if (name === 'entries') this.reach(call, within(items, ANY, ANY));
    else if (name === 'flat') this.reach(call, within(member(items, ANY), ANY));
    else if (!/^(map|flatMap|reduce)/.test(name)) this.reach(call, within(items, ANY));
  }

  /** False if the callee has no source. */
  private passTo(callee: ts.Expression, position: number, given: Holding, isSpread = false): boolean {
    const named = ts.isIdentifier(callee) ? this.session.symbolOf(callee)?.valueDeclaration : callee;
    const sources = functionsAt(this.session, callee);
    for (const source of sources) {
      const isDirect = source === named || (source.parent === named && ts.isVariableDeclaration(named));
      const held = isDirect ? given : indirect(given);
      source.parameters.forEach(({ name, dotDotDotToken }, index) => {
        if (dotDotDotToken ? isSpread || index <= position : isSpread ? index >= position : index === position)
          this.bind(name, dotDotDotToken ? within(held, ANY) : held);
      });
    }
    return sources.length > 0;
  }

  private pass(call: ts.CallExpression | ts.NewExpression, position: number, held: Holding): void {
    const { session } = this;
    const callee = bare(call.expression);
    const args = call.arguments ?? [];
    const name = lastName(callee)?.text ?? '';
    const symbol = symbolAt(session, callee);
    const declarations = symbol?.declarations ?? [];
    // Of our own functions, only those that draw random numbers change an argument.
    const imported = session.checker.getSymbolAtLocation(rootOf(callee))?.declarations?.[0];
    const from = ts.findAncestor(imported, ts.isImportDeclaration)?.moduleSpecifier.getText() ?? '';
    const isOurs = /^.typekernel[/'"]/.test(from) || declarations.some((node) => session.isLanguage(node));
    if (isOurs && !symbol?.name.startsWith('random')) return;
    if (this.passTo(call.expression, position, held, ts.isSpreadElement(args[position]))) return;

    const text = callee.getText();
    const items = within(member(held, ANY), ANY);
    const isForeign = symbol ? !session.isGlobal(symbol) && declarations.every(isAmbient) : false;
    if (position === 0 && WRITES_FIRST.test(text))
      this.change(call, name === 'assign' && ts.isIdentifier(args[0]) ? held : indirect(held));
    else if (text === 'Object.assign') {
      this.store(args[0], items);
      this.reach(call, items);
    } else if (held.inside[0] === VIEW) this.reach(call, ts.isNewExpression(call) ? member(held, VIEW) : holding([]));
    else if (held.inside[0] === RESULT)
      this.reach(call, within(member(held, RESULT), ...(/^(map|from)$/.test(name) ? [ANY] : [])));
    else if (/^(Object\.(freeze|seal)|Promise\.resolve)$/.test(text)) this.reach(call, indirect(held));
    else if (/^(Object\.values|Array\.from|Set)$|\.concat$/.test(text)) {
      this.reach(call, items);
      if (args[1]) this.passTo(args[1], 0, indirect(member(held, ANY)));
    } else if (text === 'Object.entries') this.reach(call, within(items, ANY));
    else if (name.startsWith('reduce') && position === 1) this.passTo(args[0], 0, indirect(held));
    else if (isAccess(callee) && STORES_ARGUMENT.test(name) && !isForeign)
      this.store(callee.expression, within(held, ANY));
    else if (/^(call|apply|bind)$/.test(name))
      this.change(call, indirect(name === 'apply' && position === 1 ? member(held, ANY) : held));
    else if ((isForeign || declarations.length === 0) && !this.onlyReads(call, position, name)) {
      // A top-level call whose result is dropped is there for its effects.
      const isForEffect =
        !isAccess(callee) &&
        position === 0 &&
        ts.isIdentifier(args[0]) &&
        ts.isSourceFile(call.parent.parent) &&
        ts.isExpressionStatement(call.parent);
      this.change(call, isForEffect && ts.isCallExpression(call) ? held : indirect(held));
    }
  }

  /** Of a function without source. */
  private onlyReads(call: ts.CallExpression | ts.NewExpression, position: number, name: string): boolean {
    if (ONLY_READS.test(name) || rootOf(call.expression).getText() === 'console') return true;
    const parameter = this.session.checker.getResolvedSignature(call)?.declaration?.parameters[position];
    return /readonly|ArrayLike|Iterable/i.test(parameter?.getText() ?? '');
  }
}
