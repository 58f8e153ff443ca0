// Only so that the augmentation below has a module to apply to.
import type {} from 'vitest';
import { differences, isResource, readDifferences } from './differences.js';
import type { Tolerance } from './tolerance.js';

/**
 * Rejects, with the first indices and fields that differ, unless a buffer, an image or what was read from one holds the
 * right values. Those may be given as for `write`, or as another buffer or image.
 */
export async function assertValues(actual: unknown, right: unknown, tolerance: Tolerance = {}): Promise<void> {
  const summary = await readDifferences(actual, right, tolerance);
  if (summary) throw new Error(summary);
}

interface MatcherResult {
  pass: boolean;
  message(): string;
}

const resultOf = (summary: string | undefined): MatcherResult => ({
  pass: summary === undefined,
  message: () => summary ?? 'Every value matches, and some should differ',
});

/** For `expect.extend`. */
export const matchers = {
  toMatchValues(actual: unknown, right: unknown, tolerance: Tolerance = {}): MatcherResult | Promise<MatcherResult> {
    const waits = [actual, right].some((side) => isResource(side) || side instanceof Promise);
    return waits
      ? readDifferences(actual, right, tolerance).then(resultOf)
      : resultOf(differences(actual, right, tolerance));
  },
};

declare module 'vitest' {
  interface Matchers {
    /** Like `assertValues`. Await it if either side is a buffer or an image. */
    toMatchValues(right: unknown, tolerance?: Tolerance): Promise<void>;
  }
}
