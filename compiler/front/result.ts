import type { Diagnostic } from '../diagnostics/diagnostic.js';
import type { Kernel } from '../ir/nodes.js';
import type { SourceText, Span } from '../ir/span.js';
import type { StructType } from '../ir/types.js';

/** In a capture's path, a call without arguments. */
export const CALL = '()';

/** A part of a module's constant that a kernel has read, and that the generated module can reach on the host. */
export interface Capture {
  /** Of the constant's declaration. */
  readonly span: Span;
  /** How the kernel file can import it. Absent for one of its own. */
  readonly specifier?: string;
  /** Of that import, as in `with { type: 'json' }`. */
  readonly attributes?: string;
  /** The constant's name, then the keys that lead to the part. */
  readonly path: readonly string[];
  /** As plain data. */
  readonly value: unknown;
}

/** What an expression in a kernel file came to at build time: a kernel, a `struct<T>()`, or plain data that holds some. */
export type Built =
  | { readonly kind: 'kernel'; readonly kernel: Kernel; readonly captures: readonly Capture[] }
  /** Its site is the callee alone, so that the host keeps the function. */
  | { readonly kind: 'shaderFunction'; readonly caller: Kernel }
  | { readonly kind: 'struct'; readonly type: StructType }
  | { readonly kind: 'data'; readonly value: number | bigint | boolean | string | null | undefined }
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
