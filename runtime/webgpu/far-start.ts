import { assertWithin } from '../core/errors.js';

/** Where the binding starts, for a subarray that ends too far into its buffer for one that starts at 0. */
export function farStart(offset: number, size: number, stride: number, maxBindingSize: number): number {
  // Both a whole number of elements, and aligned as every device demands. An empty range binds the element before.
  const step = (stride * 256) / Math.min(stride & -stride, 256);
  const start = Math.floor((size ? offset : offset - stride) / step) * step;
  const what = 'A subarray with the bytes back to an aligned start';
  assertWithin(what, offset + size - start, 'maxBindingSize', maxBindingSize);
  return start;
}
