// The order of a struct's fields, which decides its layout and what `Object.keys` gives.
import { ts } from 'ts-morph';
import { memoize } from '../../../runtime/core/layout.js';
import type { StructType } from '../../ir/types.js';
import { fail, type Attempt, type Context } from '../lowering/context.js';
import type { Session } from '../lowering/session.js';
import { PROBLEMS } from '../problems.js';

/**
 * The checker lists the fields of `Record<'b' | 'a', T>` in the order in which it first met those strings anywhere.
 * This gives the order in which one of the nodes, or an alias that it names, has them.
 */
export function inWrittenOrder(
  { session }: Context,
  fields: readonly ts.Symbol[],
  nodes: readonly ts.Node[],
): readonly ts.Symbol[] {
  const seen = new Set<ts.Node>();
  const aliasAt = (node: ts.Node): ts.Node | undefined => {
    const symbol = ts.isTypeReferenceNode(node) && session.checker.getSymbolAtLocation(node.typeName);
    const alias = symbol && session.resolve(symbol).declarations?.find(ts.isTypeAliasDeclaration);
    return alias ? alias.type : undefined;
  };
  const stringsIn = (node: ts.Node | undefined, depth = 0): string[] => {
    if (!node || depth > 16) return [];
    if (ts.isUnionTypeNode(node)) return node.types.flatMap((part) => stringsIn(part, depth + 1));
    if (ts.isLiteralTypeNode(node)) return ts.isStringLiteral(node.literal) ? [node.literal.text] : [];
    return stringsIn(aliasAt(node), depth + 1);
  };
  const search = (node: ts.Node | undefined): ts.Symbol[] | undefined => {
    if (!node || seen.has(node)) return undefined;
    seen.add(node);
    const names = ts.isUnionTypeNode(node) ? [...new Set(stringsIn(node))] : [];
    const found = names.flatMap((name) => fields.find((field) => field.name === name) ?? []);
    if (found.length === fields.length && names.length === fields.length) return found;
    return ts.forEachChild(node, search) ?? search(aliasAt(node));
  };
  return nodes.reduce<ts.Symbol[] | undefined>((found, node) => found ?? search(node), undefined) ?? fields;
}

const namesOf = ({ fields }: StructType): string => fields.map(({ name }) => name).join(', ');
const rearrangedIn = memoize((_: Session) => new Set<string>());
const listedIn = memoize((_: Attempt) => new Map<string, Context>());

/** An object with these keys becomes a struct, which forgets their order and those that it has no room for. */
export function noteKeys({ session }: Context, keys: Iterable<string>, type: StructType): void {
  if ([...keys].join(', ') !== namesOf(type)) rearrangedIn(session).add(namesOf(type));
}

export const noteListing = (cx: Context, type: StructType): void => void listedIn(cx.attempt).set(namesOf(type), cx);

export function checkListings({ session, attempt }: Context): void {
  for (const [names, cx] of listedIn(attempt)) {
    if (rearrangedIn(session).has(names))
      fail(cx, PROBLEMS.unsupported, `This struct lists ${names}, but may be made from an object with other keys.`, {
        fix: `Write such objects with just ${names}, in that order.`,
      });
  }
}
