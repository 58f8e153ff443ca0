// What the page and its two workers send each other.
import type { Report } from 'typekernel/compiler';
import type { KernelFiles } from '../shell/variants.js';
import type { Work } from './work.js';

export const FILE = 'main.kernel.ts';

/** One of tsc's errors, at offsets in the source. */
export interface TypeFault {
  readonly from: number;
  readonly to: number;
  readonly code: string;
  readonly message: string;
}

export interface Compiled {
  readonly errors: readonly Report[];
  readonly warnings: readonly Report[];
  /** They do not keep a kernel from being built, as in a bundler. */
  readonly typeFaults: readonly TypeFault[];
  /** None if there are errors. */
  readonly kernels: readonly (KernelFiles & { readonly cpu: string })[];
  /** The whole file, compiled, as a CommonJS module. */
  readonly script: string;
}

export interface Suggestion {
  readonly name: string;
  /** As TypeScript names it, such as `function` or `property`. */
  readonly kind: string;
  /** What to add to the import from typekernel, if the file lacks it. */
  readonly toImport?: string;
}

export interface Description {
  readonly signature: string;
  readonly documentation: string;
}

/** What the compiler's worker can be asked. Each question has the whole source. */
export interface Questions {
  compile(source: string): Promise<Compiled>;
  complete(source: string, position: number): Suggestion[];
  describeSuggestion(source: string, position: number, suggestion: Suggestion): Description | undefined;
  hover(source: string, position: number): (Description & { from: number; to: number }) | undefined;
}

export interface Question {
  readonly id: number;
  readonly name: keyof Questions;
  readonly args: unknown[];
}

export type Answer = { readonly id: number } & ({ readonly value: unknown } | { readonly failure: string });

export interface RunRequest {
  readonly script: string;
  readonly kernel: string;
  readonly work: Work;
  /** Whether to look for an endless loop on the CPU first. */
  readonly hasTrial: boolean;
}

export interface Result {
  readonly name: string;
  readonly text: string;
  readonly picture?: ImageData;
}

/** A run's news, as it goes. The last is `done`, with all that the kernel writes, or `failed`. */
export type RunEvent =
  | { readonly kind: 'trial' | 'launch' }
  | { readonly kind: 'log'; readonly line: string }
  | { readonly kind: 'done'; readonly launch: string; readonly results: readonly Result[] }
  | { readonly kind: 'failed'; readonly reason: string; readonly isEndless?: boolean };
