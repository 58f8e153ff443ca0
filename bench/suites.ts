import type { Suite } from './harness.js';

/** Loaded on demand, since some bring a peer library with them. */
export const SUITES: Readonly<Record<string, () => Promise<{ default: Suite }>>> = {
  everyday: () => import('./everyday/index.js'),
  launches: () => import('./everyday/launches.js'),
  add: () => import('./gpu/add.js'),
  curl: () => import('./gpu/curl.js'),
  'tree-sum': () => import('./gpu/tree-sum.js'),
  'count-bytes': () => import('./gpu/count-bytes.js'),
  bounce: () => import('./gpu/bounce.js'),
  columns: () => import('./gpu/columns.js'),
  constants: () => import('./gpu/constants.js'),
  abstraction: () => import('./gpu/abstraction.js'),
  nbody: () => import('./gpu/nbody.js'),
  stencil: () => import('./gpu/stencil.js'),
  matrix: () => import('./gpu/matrix.js'),
  narrow: () => import('./gpu/narrow.js'),
  quantised: () => import('./gpu/quantised.js'),
  maths: () => import('./gpu/maths.js'),
  widths: () => import('./gpu/widths.js'),
  primitives: () => import('./primitives.js'),
  maps: () => import('./maps.js'),
  'small-launches': () => import('./gpu/small-launches.js'),
  'tiny-runs': () => import('./gpu/tiny-runs.js'),
  transfers: () => import('./gpu/transfers.js'),
};
