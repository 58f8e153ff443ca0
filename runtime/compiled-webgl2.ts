// Definitions, and not re-exports: esbuild would follow those, and put code that only a pack uses in the first chunk.
import * as parts from './webgl2/parts.js';

/** Prepares a WebGL2 program that has a fragment shader. For generated code only. */
export const withWebgl2Fragments = <T>(program: T): T => parts.withWebgl2Fragments(program);

/** Prepares a WebGL2 program that logs. For generated code only. */
export const withWebgl2Logs = <T>(program: T): T => parts.withWebgl2Logs(program);

/** Prepares a WebGL2 program that uses the results of atomic updates. For generated code only. */
export const withWebgl2Requests = <T>(program: T): T => parts.withWebgl2Requests(program);
