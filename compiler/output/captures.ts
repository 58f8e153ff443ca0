// The code through which a checked device compares what a kernel captured with the host's live values.
import { CALL, type Capture } from '../front/result.js';
import { locate } from '../ir/span.js';
import { literal, properties, propertyKey } from './literal.js';

const accessOf = (key: string): string =>
  key === CALL ? key : propertyKey(key) === key ? `.${key}` : `[${/^(0|[1-9]\d*)$/.test(key) ? key : literal(key)}]`;

/** `namespaceOf` gives the name under which the module imports another. */
export function capturesCode(
  captures: readonly Capture[],
  namespaceOf: (specifier: string, attributes?: string) => string,
): string {
  const entries = captures.map(({ span, specifier, attributes, path: [root, ...keys], value }) => {
    const rest = keys.map(accessOf).join('');
    const live = (specifier === undefined ? root : namespaceOf(specifier, attributes) + accessOf(root)) + rest;
    return `{ ${properties({ name: root + rest, source: locate(span), value })}, live: () => ${live} },\n`;
  });
  return `captured: [\n${entries.join('')}],\n`;
}
