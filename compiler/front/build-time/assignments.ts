// Declarations, assignments and destructuring.
import { ts } from 'ts-morph';
import { at, fail, type Context } from '../lowering/context.js';
import { bare } from '../names/mutations.js';
import { declarationOf, isVar } from '../names/var.js';
import { isPublished } from '../packages/module.js';
import { PROBLEMS } from '../problems.js';
import { splitDefault } from '../syntax/patterns.js';
import { wantedBy, type Wanted } from '../types/declared.js';
import {
  annotate,
  isInitialising,
  newFields,
  rawOf,
  requireUnfinished,
  variableIn,
  type Datum,
  type Variable,
} from './data.js';
import { accessedKey, evaluate, ownEntries, propertyKey } from './expressions.js';
import { iterate, readMember, writeMember } from './members.js';
import { publishedVariable } from './modules.js';
import { valueOfName } from './names.js';

export function targetOf(outer: Context, written: ts.Expression): { read(): Datum; write(datum: Datum): void } {
  const node = bare(written);
  const cx = at(outer, node);
  if (ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)) {
    const [object, key] = [evaluate(cx, node.expression), accessedKey(cx, node)];
    return { read: () => readMember(cx, object, key), write: (datum) => writeMember(cx, object, key, datum) };
  }
  if (!ts.isIdentifier(node)) fail(cx, PROBLEMS.unsupported, 'This cannot be assigned to.');
  const symbol = cx.session.symbolOf(node);
  const isModules = symbol && (cx.session.moduleScope.variables.has(symbol) || !variableIn(cx.scope, symbol));
  const mayChange = isInitialising(cx) && isPublished(symbol?.valueDeclaration);
  const { borrowed, readAsLoaded, evaluating } = cx.session.buildTime;
  const borrower = isModules && !mayChange && isPublished(symbol.valueDeclaration) && [...evaluating].at(-1);
  const refuse = (): never => fail(cx, PROBLEMS.moduleState, `${node.text} is a module's variable.`);
  if (!symbol || (isModules && !mayChange && !borrower)) return refuse();
  const variable = isModules ? publishedVariable(cx, symbol, node.text) : (variableIn(cx.scope, symbol) as Variable);
  return {
    read: () => valueOfName(cx, node),
    write(datum) {
      if (!borrower) requireUnfinished(cx, variable);
      else if (readAsLoaded.has(symbol)) refuse();
      else borrowed.set(symbol, borrower);
      variable.datum = annotateNumber(datum, variable.wanted);
    },
  };
}

/** An array or object that is passed or assigned keeps the types that it has. */
export const annotateNumber = (datum: Datum, wanted: Wanted): Datum =>
  typeof rawOf(datum) === 'number' ? annotate(datum, wanted) : datum;

type Pattern = ts.BindingPattern | ts.AssignmentPattern;

interface PatternPart {
  readonly target: ts.BindingName | ts.Expression;
  /** Means nothing in an array pattern. */
  readonly key?: ts.PropertyName;
  readonly fallback?: ts.Expression;
  readonly isRest?: boolean;
}

export const isListPattern = (node: ts.Node): boolean =>
  ts.isArrayBindingPattern(node) || ts.isArrayLiteralExpression(node);
export const isPattern = (node: ts.Node): node is Pattern =>
  isListPattern(node) || ts.isObjectBindingPattern(node) || ts.isObjectLiteralExpression(node);

/** The parts of a pattern, whether it declares or assigns. */
export function patternParts(pattern: Pattern): PatternPart[] {
  const parts: readonly ts.Node[] = ts.isObjectLiteralExpression(pattern) ? pattern.properties : pattern.elements;
  return parts.map((part): PatternPart => {
    if (ts.isBindingElement(part)) {
      const { name, propertyName, initializer, dotDotDotToken } = part;
      return {
        target: name,
        key: propertyName ?? (name as ts.Identifier),
        fallback: initializer,
        isRest: !!dotDotDotToken,
      };
    }
    if (ts.isSpreadElement(part) || ts.isSpreadAssignment(part)) return { target: part.expression, isRest: true };
    if (ts.isShorthandPropertyAssignment(part))
      return { target: part.name, key: part.name, fallback: part.objectAssignmentInitializer };
    const isField = ts.isPropertyAssignment(part);
    const [target, fallback] = splitDefault(isField ? part.initializer : (part as ts.Expression));
    return { target, fallback, key: isField ? part.name : undefined };
  });
}

/** The value is asked for once the target's own operands have been evaluated. */
export function assign(cx: Context, target: PatternPart['target'], value: () => Datum): Datum {
  const write = isPattern(target) ? (datum: Datum) => destructure(cx, target, datum) : targetOf(cx, target).write;
  const datum = value();
  write(datum);
  return datum;
}

export function declare(cx: Context, name: ts.BindingName, datum: Datum, wanted?: Wanted): void {
  if (!ts.isIdentifier(name)) return destructure(cx, name, datum);
  const symbol = cx.session.symbolOf(name);
  const isHoisted = isVar(declarationOf(name));
  const hoisted = symbol && isHoisted && variableIn(cx.scope, symbol);
  if (hoisted) hoisted.datum = datum;
  else if (symbol) (isHoisted ? cx.session.moduleScope : cx.scope).variables.set(symbol, { datum, wanted });
}

export function declareVariable(outer: Context, node: ts.VariableDeclaration): void {
  const cx = at(outer, node);
  if (isVar(node) && !node.initializer) return;
  const wanted = wantedBy(cx, node.type);
  declare(cx, node.name, node.initializer && annotate(evaluate(cx, node.initializer), wanted), wanted);
}

function destructure(cx: Context, pattern: Pattern, whole: Datum): void {
  const items = isListPattern(pattern) ? iterate(cx, whole) : undefined;
  const taken: string[] = [];
  for (const { target, key, fallback, isRest } of patternParts(pattern)) {
    const here = at(cx, target);
    if (!items && !isRest) taken.push(propertyKey(here, key as ts.PropertyName));
    const part = (): Datum => {
      if (isRest)
        return items ? [...items] : newFields(ownEntries(here, whole).filter(([name]) => !taken.includes(name)));
      const found = items ? items.next().value : readMember(here, whole, taken[taken.length - 1]);
      return found === undefined && fallback ? evaluate(cx, fallback) : found;
    };
    if (ts.isOmittedExpression(target)) part();
    else if (ts.isBindingElement(target.parent)) declare(here, target as ts.BindingName, part());
    else assign(here, target, part);
  }
}
