import type { DeviceBuffer } from './buffer.js';

/** Whether two resources in one memory have a byte in common. Images have no range, so they always do. */
export const overlap = (a: DeviceBuffer, b: DeviceBuffer): boolean =>
  !(Math.min(a.byteOffset + a.byteLength, b.byteOffset + b.byteLength) <= Math.max(a.byteOffset, b.byteOffset));
