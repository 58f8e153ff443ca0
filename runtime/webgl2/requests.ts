// Apart from ordered.ts, which the backend also loads on demand: esbuild would put that in every app's first chunk.
import { added } from './added.js';
import { Orderer } from './ordered.js';

/** Prepares a WebGL2 program that uses the results of atomic updates. For generated code only. */
export function withWebgl2Requests<T>(program: T): T {
  added.Orderer = Orderer;
  return program;
}
