import type { ts } from 'ts-morph';
import type { Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Initialiser } from '../packages/initialisers.js';
import type { Capture } from '../result.js';
import type { Home } from './captures.js';
import type { Change } from './escapes.js';
import type { Tables } from './values.js';
import type { Fields } from './data.js';
import type { PackageRead } from '../packages/host-changes.js';

/** What build-time evaluation remembers while one kernel file is lowered. */
export class BuildTimeState {
  readonly evaluating = new Set<ts.Node>();
  /** The top-level statements of published modules that are running, the innermost last. */
  readonly running: ts.Node[] = [];
  /** Those that have been run, each with its error. */
  readonly outcomes = new Map<ts.Node, Diagnostic | undefined>();
  readonly initialisers = new Map<ts.Symbol, readonly Initialiser[]>();
  /** Their variables that were used before all their initialisers could run. */
  readonly unfinished = new Set<ts.Symbol>();
  /** For each variable, the statement for which the objects in it were last brought up to date. */
  readonly updatedFor = new Map<ts.Symbol, ts.Node | undefined>();
  /** Whether a package's lazy initialisation is running. */
  isInitialising = false;
  globalObject?: Fields;
  readonly tables: Tables = new Map();
  readonly changes = new Map<ts.Symbol, Change[]>();
  /** By use of a constant. A constant is worked out only once, so these outlive the attempt that found them. */
  readonly warnings = new Map<ts.Node, Diagnostic | undefined>();
  /** By use of a constant that may change. Whether that deserves a warning is known once all kernels are lowered. */
  readonly doubts = new Map<ts.Node, () => Diagnostic | undefined>();
  /** By use. */
  readonly packageReads = new Map<ts.Node, PackageRead>();
  /** The objects and variables that some kernel writes before it reads them. */
  readonly scratchObjects = new Set<object>();
  /** A package's variables that a constant has worked in, as a parser does in its position, each with that constant. */
  readonly borrowed = new Map<ts.Symbol, ts.Node>();
  /** Those whose value has been used as the package's initialisation left it. */
  readonly readAsLoaded = new Set<ts.Symbol>();
  readonly followedCalls = new Set<ts.Node>();
  /** By symbol or object. */
  readonly homes = new Map<unknown, Home | undefined>();
  readonly captures = new Map<string, Capture>();
  readonly quietFiles = new Map<ts.SourceFile, boolean>();
  /** Whether a kernel has captured a number that its declared integer type cannot hold. */
  hasOverflow = false;

  /** With `wraps`, such a number wraps to that type. */
  constructor(readonly wraps: boolean) {}
}
