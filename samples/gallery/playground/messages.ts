// What the page and its two workers send each other.
import type { BackendName } from 'typekernel';
import type { Report } from 'typekernel/compiler';
import type { KernelFiles } from '../shell/variants.js';

export interface Compiled {
  readonly errors: readonly Report[];
  readonly warnings: readonly Report[];
  /** None if there are errors. */
  readonly kernels: readonly (KernelFiles & { readonly cpu: string })[];
  /** The whole file, compiled, as a CommonJS module. */
  readonly script: string;
}

/** The compiler's answer to a source text. */
export type CompileReply = Compiled | { readonly failure: string };

export interface RunRequest {
  readonly script: string;
  readonly kernel: string;
  readonly backend: BackendName | 'checked-cpu';
  /** As typed: up to three numbers. */
  readonly threads: string;
  /** As typed, for each parameter: JSON, or nothing for the default. */
  readonly arguments: readonly string[];
}

export interface Result {
  readonly name: string;
  readonly text: string;
  readonly picture?: ImageData;
}

export interface RunReply {
  /** Each buffer and image that the kernel writes. */
  readonly results: readonly Result[];
  readonly logs: readonly string[];
  /** The report of a race or another fault, or why the kernel did not run. */
  readonly failure?: string;
}
