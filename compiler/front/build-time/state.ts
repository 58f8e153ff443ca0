import type { ts } from 'ts-morph';
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Capture } from '../result.js';
import type { Home } from './captures.js';
import type { Change } from './escapes.js';
import type { Tables } from './values.js';

/** What build-time evaluation remembers while one kernel file is lowered. */
export class BuildTimeState {
  readonly evaluating = new Set<ts.Node>();
  readonly tables: Tables = new Map();
  readonly changes = new Map<ts.Symbol, Change[]>();
  /** By use of a constant. A constant is worked out only once, so these outlive the attempt that found them. */
  readonly warnings = new Map<ts.Node, Diagnostic | undefined>();
  /** By symbol or object. */
  readonly homes = new Map<unknown, Home>();
  readonly captures = new Map<string, Capture>();
  readonly quietFiles = new Map<ts.SourceFile, boolean>();
  /** Whether a kernel has captured a number that its declared integer type cannot hold. */
  hasOverflow = false;

  /** With `wraps`, such a number wraps to that type. */
  constructor(readonly wraps: boolean) {}
}
