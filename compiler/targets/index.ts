import { withFastMath } from './fast-math.js';
import type { Target, TargetName } from './target.js';
import { withWideNumbers } from './wide.js';

// Loaded on demand: a bundler never needs GLSL, and most builds want fewer than all five.
const LOADERS: Record<TargetName, () => Promise<Target>> = {
  wgsl: async () => (await import('./wgsl/index.js')).wgsl,
  glsl430: async () => (await import('./glsl/index.js')).glsl430,
  glsl310es: async () => (await import('./glsl/index.js')).glsl310es,
  webgl2: async () => (await import('./feedback/index.js')).webgl2,
  cpu: async () => (await import('./js/index.js')).cpu,
};

export const TARGET_NAMES = Object.keys(LOADERS) as readonly TargetName[];

/** The targets that one of the runtime's backends runs. */
export const RUNTIME_TARGETS: readonly TargetName[] = ['wgsl', 'webgl2', 'cpu'];

/** Checks names that a user gave, and puts them in one order so that output does not depend on theirs. */
export function targetNames(names: readonly string[]): TargetName[] {
  const unknown = names.find((name) => !Object.hasOwn(LOADERS, name));
  if (unknown !== undefined) {
    throw new RangeError(`There is no target "${unknown}". The targets are ${TARGET_NAMES.join(', ')}.`);
  }
  return TARGET_NAMES.filter((name) => names.includes(name));
}

/** Adds what every target does in the same way. */
export const completed = (target: Target): Target => withWideNumbers(withFastMath(target));

export function loadTargets(names: readonly string[]): Promise<Target[]> {
  return Promise.all(targetNames(names).map((name) => LOADERS[name]().then(completed)));
}
