import { TypekernelError } from '../../core/errors.js';
import type { SourceLocation, Triple } from '../../core/format.js';

/** One thread at one place in the source. */
export interface FindingSite extends SourceLocation {
  /** The thread's `globalId`. */
  readonly thread: Triple;
  /** Its `workgroupId`, if the kernel can observe that. */
  readonly workgroup?: Triple;
  readonly access?: 'read' | 'write' | 'atomic read' | 'atomic write';
}

/** A fault that the checked CPU backend found: the first of its kind at its place in a run. */
export interface Finding {
  readonly kind: 'race' | 'out-of-range' | 'divergent-barrier' | 'not-finite' | 'zero-divisor' | 'wrap' | 'step-budget';
  readonly kernel: string;
  readonly message: string;
  /** A race has both accesses, the earlier first. A barrier has a thread that reaches it, then one that does not. */
  readonly sites: readonly FindingSite[];
  /** For an access: the parameter or variable. */
  readonly name?: string;
  /** For an access: its indices, the outermost first, or a texel's coordinates. */
  readonly index?: readonly number[];
  /** How often it happened in the run. */
  readonly count: number;
}

/** Rejects every read from a checked device after a fault. */
export class CheckError extends TypekernelError {
  override name = 'CheckError';

  constructor(
    message: string,
    readonly findings: readonly Finding[],
    options?: ErrorOptions,
  ) {
    super('check', message, options);
  }
}
