import type { ByteRange } from '../core/backend.js';
import { refuseUsage } from './interop.js';
import type { Memory } from './tracked.js';

/** The handle, if it allows a use. Only a caller's buffer may not. */
export const handleFor = ({ memory }: ByteRange<Memory>, usage: number): GPUBuffer =>
  memory.usage & usage ? memory.handle : refuseUsage(usage);
