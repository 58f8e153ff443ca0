/** The conformance cases that WebGL2 refuses although they need no optional feature. docs/backends.md lists them too. */
export const REFUSED_CASES: Readonly<Record<string, RegExp>> = {};
