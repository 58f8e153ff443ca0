import type { Diagnostic } from '../diagnostics/diagnostic.js';
import type { Kernel } from '../ir/nodes.js';
import type { SourceText, Span } from '../ir/span.js';
import type { StructType } from '../ir/types.js';

/** What an expression in a kernel file came to at build time: a kernel, a `struct<T>()`, or plain data that holds some. */
export type Built =
  | { readonly kind: 'kernel'; readonly kernel: Kernel }
  | { readonly kind: 'struct'; readonly type: StructType }
  | { readonly kind: 'data'; readonly value: number | boolean | string | undefined }
  | { readonly kind: 'list'; readonly items: readonly Built[] }
  | { readonly kind: 'record'; readonly fields: ReadonlyMap<string, Built> };

/** An expression that the build replaces with its result. */
export interface Site {
  readonly span: Span;
  readonly value: Built;
}

export interface LoweredFile {
  readonly source: SourceText;
  /** In source order. Their kernels have different names. Those with errors are left out. */
  readonly sites: readonly Site[];
  readonly diagnostics: readonly Diagnostic[];
  /** What builds, but may not do what its TypeScript does. */
  readonly warnings: readonly Diagnostic[];
}
