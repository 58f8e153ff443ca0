// The globals that are library source: runtime/lang/standard.ts.
import type { Context } from '../lowering/context.js';
import { isFields, rawOf, type Datum } from './data.js';
import { exportOf } from './names.js';

export const STANDARD_CLASSES = ['Map', 'Set', 'WeakMap', 'WeakSet'];

/** The field in which an instance of a class that extends `Array` has its elements. */
export const ELEMENTS = '#elements';

export const standard = (cx: Context, name: string): Datum =>
  exportOf(cx, cx.session.languageModule('standard.ts'), name);

/** The array that such an instance stands for. Anything else stays as it is. */
export function asArray(datum: Datum): Datum {
  const raw = rawOf(datum);
  return isFields(raw) && ELEMENTS in raw ? raw[ELEMENTS] : datum;
}
