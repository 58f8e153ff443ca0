import type { KernelInterface } from '../../runtime/core/format.js';
import type { Kernel } from '../ir/nodes.js';
import type { Span } from '../ir/span.js';

/** A kind of code that the compiler writes. */
export type TargetName = 'wgsl' | 'glsl430' | 'glsl310es' | 'webgl2' | 'cpu';

export interface TargetOptions {
  /** Whether to run the passes that only make code faster. */
  readonly optimize: boolean;
  /** Whether the CPU program also gets the instrumented code that `check: true` needs. */
  readonly checkable: boolean;
}

/** The source of one JavaScript expression that needs only `globalThis` in scope: the user's module may hide `Math`. */
export interface Script {
  readonly code: string;
  /** Offsets in `code`, in order, from which on it stands for that source. */
  readonly mappings: readonly { readonly offset: number; readonly span: Span }[];
  /** Functions of `typekernel/compiled` that the value passes through, and that bring the runtime's code which it needs. */
  readonly wrappers?: readonly string[];
}

export interface TargetOutput {
  /** What `typekernel build` writes. A file's name is the kernel's name and this suffix, such as `.wgsl`. */
  readonly files: readonly { readonly suffix: string; readonly text: string }[];
  /** This target's part of the reflection JSON. */
  readonly reflection: object;
  /** What goes under this target's name in `CompiledKernel.programs`, if a backend runs it. */
  readonly program?: Script;
  /** Of the function that declares the most, where the target has a limit on that. */
  readonly localBytes?: number;
}

export interface Target {
  readonly name: TargetName;
  /** What its output tells of the source, and so what an edit elsewhere in the file can change in it. */
  readonly cites: 'nothing' | 'lines' | 'spans';
  /** Takes the front end's kernel. Throws a `DiagnosticError` to refuse it. */
  emit(kernel: Kernel, described: KernelInterface, options: TargetOptions): TargetOutput;
}
