// Calling the source of the array methods, runtime/lang/arrays.ts.
import { callValue } from '../calls/index.js';
import type { Context } from '../lowering/context.js';
import { ARRAY_METHODS } from '../lowering/session.js';
import { namespaceMember } from '../names/look-up.js';
import type { Value } from '../values/values.js';

/** As callbacks these would take the index and the array for further operands. */
const MANY_OPERANDS = /^(Math\.)?(min|max|hypot|pow|atan2|imul)$|^(vec|mat)\d/;

export const libraryHas = ({ session }: Context, name: string): boolean =>
  session.checker.tryGetMemberInModuleExports(name, session.languageModule(ARRAY_METHODS)) !== undefined;

export const asCallback = (arg: Value): Value =>
  arg.kind === 'intrinsic' && !MANY_OPERANDS.test(arg.name) ? { ...arg, takesOne: true } : arg;

/** One of several calls at one place, each with types of its own. */
export const part = (cx: Context, index: number): Context => ({
  ...cx,
  inference: cx.inference.child(cx.node, -1 - index),
});

export function callLibrary(cx: Context, name: string, args: readonly Value[]): Value {
  return callValue(cx, namespaceMember(cx, cx.session.languageModule(ARRAY_METHODS), name), args.map(asCallback));
}
