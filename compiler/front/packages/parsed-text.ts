// A kernel has no text to parse, but `new Color('skyblue')` is the same for every thread. The build runs such a call.
import { ts } from 'ts-morph';
import { DiagnosticError } from '../../diagnostics/diagnostic.js';
import { evaluateAtBuildTime } from '../build-time/index.js';
import { finished, newInstance } from '../classes/instances.js';
import { topLevelContext, type Context } from '../lowering/context.js';
import type { Value } from '../values/values.js';
import { isPublished } from './module.js';

/** A fresh copy of its result. Undefined for any other call, and for a result that is more than a flat object. */
export function parsedText(cx: Context, node: ts.CallExpression | ts.NewExpression): Value | undefined {
  const args: readonly ts.Expression[] = node.arguments ?? [];
  if (!args.some(ts.isStringLiteralLike) || !args.every(ts.isLiteralExpression) || isPublished(node)) return undefined;
  let root = node.expression;
  while (ts.isPropertyAccessExpression(root)) root = root.expression;
  if (!ts.isIdentifier(root) || !isPublished(cx.session.valueSymbolOf(root)?.declarations?.[0])) return undefined;
  try {
    const made = evaluateAtBuildTime(topLevelContext(cx.session, node));
    if (made.kind !== 'record') return made.kind === 'constant' ? made : undefined;
    if ([...made.fields.values()].some(({ kind }) => kind !== 'constant')) return undefined;
    const fields = new Map(made.fields);
    return made.class ? finished(newInstance(cx, made.class, fields)) : { kind: 'record', fields };
  } catch (error) {
    // As the kernel's own code it may still work, on scratch objects.
    if (error instanceof DiagnosticError) return undefined;
    throw error;
  }
}
