// What an identifier in a kernel stands for: a local, one of our own names, a global, or a value from build time.
import type { ts } from 'ts-morph';
import { capturedValue, exportedSymbol } from '../build-time/index.js';
import { ARGUMENTS } from '../calls/arguments.js';
import { globalValue } from '../intrinsics/globals.js';
import { languageValue } from '../intrinsics/index.js';
import { AlreadyReported, NeedsInlining, fail, type Context } from '../lowering/context.js';
import { heldBy } from '../packages/rebinding.js';
import { PROBLEMS } from '../problems.js';
import { isStatic, type Value } from '../values/values.js';

/** What the name stands for. A variable's place is not read yet. */
export function lookUp(cx: Context, name: ts.Identifier): Value {
  const symbol = name.text === 'arguments' ? ARGUMENTS : cx.session.symbolOf(name);
  const binding = symbol && cx.scope.lookUp(symbol);
  if (!binding) return outerValue(cx, cx.session.valueSymbolOf(name), name.text);
  if (!binding.value) throw new AlreadyReported();
  if (binding.owner !== cx.attempt && !isStatic(binding.value)) throw new NeedsInlining();
  const value = heldBy(binding.value);
  return value.kind === 'reference' ? { ...value, place: { ...value.place, span: cx.session.spanOf(name) } } : value;
}

export const namespaceMember = (cx: Context, namespace: ts.Symbol, name: string): Value =>
  outerValue(cx, exportedSymbol(cx, namespace, name), name);

function outerValue(cx: Context, symbol: ts.Symbol | undefined, name: string): Value {
  if (!symbol || cx.session.isGlobal(symbol)) {
    const fix = 'Check its spelling and its import. A kernel can use Math, and what typekernel exports for kernels.';
    return globalValue(name) ?? fail(cx, PROBLEMS.unresolved, `${name} is not available in a kernel.`, { fix });
  }
  const isOwn = symbol.declarations?.some((node) => cx.session.isLanguage(node));
  return (isOwn && languageValue(cx, symbol.name)) || capturedValue(cx, symbol, name);
}
