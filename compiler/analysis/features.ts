import type { Feature } from '../../runtime/core/format.js';
import { cached } from '../ir/collections.js';
import type { Kernel } from '../ir/nodes.js';
import type { Span } from '../ir/span.js';
import { containsType, isWideType, type Type } from '../ir/types.js';
import { allBodies, walkExpressions, walkStatements, findInKernel } from '../ir/walk.js';
import { holdsHalves } from '../memory/narrow.js';

/** The optional features that a kernel needs, each with a place that needs it. */
export function featuresOf(kernel: Kernel): Map<Feature, Span> {
  const features = new Map<Feature, Span>();
  const need = (feature: Feature, span: Span): Span => cached(features, feature, () => span);
  for (const { type, span } of [...kernel.parameters, ...kernel.shared]) if (holdsHalves(type)) need('f16', span);
  for (const body of allBodies(kernel)) {
    walkStatements(body, ({ kind, span }) => {
      if (kind === 'subgroup') need('subgroups', span);
    });
    walkExpressions(body, (expr, { span }) => {
      if (holdsHalves(expr.type)) need('f16', span);
      if (expr.kind === 'input' && expr.name.startsWith('subgroup')) need('subgroups', span);
    });
  }
  return features;
}

const holdsWide = ({ type }: { readonly type: Type }): boolean => containsType(type, isWideType);

export const hasWideNumbers = (kernel: Kernel): boolean =>
  [...kernel.parameters, ...kernel.shared].some(holdsWide) || findInKernel(kernel, holdsWide).length > 0;
