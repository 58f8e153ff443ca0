// Regular expressions, by which packages parse constants such as colours.
import { fail, type Context } from '../lowering/context.js';
import { isPublished } from '../packages/module.js';
import { PROBLEMS } from '../problems.js';
import { call } from './calls.js';
import { Opaque, natively, rawOf, type Datum } from './data.js';

export class Pattern extends Opaque {
  constructor(readonly regExp: RegExp) {
    super({ kind: 'intrinsic', name: String(regExp) });
  }
}

export function newPattern(cx: Context, source: Datum, flags: Datum): Pattern {
  if (!isPublished(cx.node))
    fail(cx, PROBLEMS.unsupported, 'The build has regular expressions only in packages.', {
      fix: "Use a string's methods.",
    });
  return natively(cx, () => new Pattern(new RegExp(forEngine(cx, source) as string, rawOf(flags) as string)));
}

/** An argument of a string's method. */
export function forEngine(cx: Context, datum: Datum): unknown {
  if (datum instanceof Pattern) return datum.regExp;
  return datum instanceof Opaque ? (...args: Datum[]) => rawOf(call(cx, datum, args)) : rawOf(datum);
}

export function callPattern(cx: Context, { regExp }: Pattern, name: string, [text]: Datum[]): Datum {
  if (name !== 'test' && name !== 'exec') fail(cx, PROBLEMS.noSuchMember, `The build cannot run the method ${name}.`);
  return natively(cx, () => regExp[name](rawOf(text) as string));
}
