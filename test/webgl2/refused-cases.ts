const USE_A_RESULT = [
  'signedInBuffer',
  'unsignedInBuffer',
  'inSharedStructs',
  'floatResults',
  'tickets',
  'exchangeLoop',
  'resultOutOfRange',
];

/** The conformance cases that WebGL2 refuses although they need no optional feature. docs/backends.md lists them too. */
export const REFUSED_CASES: Readonly<Record<string, RegExp>> = Object.fromEntries(
  USE_A_RESULT.map((name) => [`atomics/${name}`, /atomics\.kernel\.ts:\d+.*cannot give the result of the atomic/]),
);
