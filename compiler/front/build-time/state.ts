import type { ts } from 'ts-morph';
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Initialiser } from '../packages/initialisers.js';
import type { Capture } from '../result.js';
import type { Home } from './captures.js';
import type { Change } from './escapes.js';
import type { Tables } from './values.js';

/** What build-time evaluation remembers while one kernel file is lowered. */
export class BuildTimeState {
  readonly evaluating = new Set<ts.Node>();
  /** The top-level statements of published modules that are running, the innermost last. */
  readonly running: ts.Node[] = [];
  /** Those that have been run, each with its error. */
  readonly outcomes = new Map<ts.Node, Diagnostic | undefined>();
  readonly initialisers = new Map<ts.Symbol, readonly Initialiser[]>();
  readonly tables: Tables = new Map();
  readonly changes = new Map<ts.Symbol, Change[]>();
  /** By use of a constant. A constant is worked out only once, so these outlive the attempt that found them. */
  readonly warnings = new Map<ts.Node, Diagnostic | undefined>();
  /** By use of a constant that may change. Whether that deserves a warning is known once all kernels are lowered. */
  readonly doubts = new Map<ts.Node, () => Diagnostic | undefined>();
  readonly followedCalls = new Set<ts.Node>();
  /** By symbol or object. */
  readonly homes = new Map<unknown, Home>();
  readonly captures = new Map<string, Capture>();
  readonly quietFiles = new Map<ts.SourceFile, boolean>();
  /** Whether a kernel has captured a number that its declared integer type cannot hold. */
  hasOverflow = false;

  /** With `wraps`, such a number wraps to that type. */
  constructor(readonly wraps: boolean) {}
}
