import type { ts } from 'ts-morph';
import {
  DiagnosticError,
  callsTo,
  diagnostic,
  type Diagnostic,
  type DiagnosticDetails,
  type Note,
  type Problem,
} from '../../diagnostics/diagnostic.js';
import type { Label, Place, Statement, Variable, Sides } from '../../ir/nodes.js';
import type { Span } from '../../ir/span.js';
import type { Variable as BuildTimeVariable, VariableKey } from '../build-time/index.js';
import type { Wanted } from '../types/declared.js';
import { LIMITS } from '../limits.js';
import { isPublished } from '../packages/module.js';
import { PROBLEMS } from '../problems.js';
import type { Copy } from '../references/copies.js';
import type { Alias } from '../references/places.js';
import type { Capture } from '../result.js';
import type { Session } from './session.js';
import type { Shape } from '../types/shapes.js';
import type { FunctionValue, Value } from '../values/values.js';
import { checkFieldWrites } from '../classes/instances.js';
import type { Slice } from '../arrays/slices.js';

/** One attempt at lowering a kernel's body or a pure function. */
export class Attempt {
  statements: Statement[] = [];
  readonly diagnostics: Diagnostic[] = [];
  readonly warnings: Diagnostic[] = [];
  readonly captures = new Set<Capture>();
  readonly shared: Variable[] = [];
  /** The statements that bind a reference to one place. */
  readonly aliases = new Map<Statement, Alias>();
  /** The statements that copy a struct or array into a variable where JavaScript would share it. */
  readonly borrows = new Map<Statement, Place>();
  /** The statements that copy objects into a local, where JavaScript would share them. */
  readonly copies = new Map<Statement, readonly Copy[]>();
  /** The slices that are no copy. */
  readonly slices: Slice[] = [];
  /** A local turned out to need a wider type, so this attempt is thrown away. */
  retry = false;
  /** How many steps were given up on. With any, the statements are incomplete. */
  failures = 0;
  blockDepth = 0;
  loopDepth = 0;
  /** The elements that an array has room for, if a loop adds to it. */
  arrayCapacity = 64;
  /** Of a kernel that gives one. */
  workgroupSize?: Sides;
  fastMath?: boolean;

  constructor(
    readonly subject: 'kernel' | 'function',
    /** The top-level expression that led here. */
    readonly origin: ts.Node,
  ) {}
}

export interface Binding {
  /** Undefined after an error in its declaration. */
  value: Value | undefined;
  readonly owner: Attempt;
}

/** A type, and the scope that binds the type parameters in it. */
export interface SourceType {
  readonly type: ts.Type;
  readonly scope: Scope;
}

export class Scope {
  readonly bindings = new Map<ts.Symbol, Binding>();
  /** In a scope of build-time code, these take the place of bindings. */
  readonly variables = new Map<VariableKey, BuildTimeVariable>();
  readonly typeArguments = new Map<ts.Symbol, Wanted>();
  /** Type arguments such as `4` and `'rgba8unorm'`, which give a length or a format. */
  readonly literalArguments = new Map<ts.Symbol, number | string>();
  /** Type arguments as the source has them. A kernel's parameter needs that of a buffer, or of an object of buffers. */
  readonly sourceArguments = new Map<ts.Symbol, SourceType>();
  /** What `this` is inside that method or field. */
  receiver?: { readonly node: ts.Node; readonly value: Value; readonly owner: Attempt };

  constructor(readonly parent?: Scope) {}

  lookUp(symbol: ts.Symbol): Binding | undefined {
    return this.bindings.get(symbol) ?? this.parent?.lookUp(symbol);
  }

  typeArgument(symbol: ts.Symbol): Wanted {
    return this.typeArguments.has(symbol) ? this.typeArguments.get(symbol) : this.parent?.typeArgument(symbol);
  }

  literalArgument(symbol: ts.Symbol): number | string | undefined {
    return this.literalArguments.get(symbol) ?? this.parent?.literalArgument(symbol);
  }

  /** What the source gave for a type parameter, through any number of generic functions. Any other type is itself. */
  sourceOf(type: ts.Type): SourceType {
    return this.sourceArgument(type.symbol) ?? { type, scope: this };
  }

  private sourceArgument(symbol: ts.Symbol): SourceType | undefined {
    return this.sourceArguments.get(symbol) ?? this.parent?.sourceArgument(symbol);
  }
}

/** What earlier attempts learned about one copy of a function's body. Each inlined call has its own. */
export class Inference {
  readonly assigned = new Map<ts.Node, Shape>();
  private readonly children = new Map<ts.Node, Map<number, Inference>>();

  child(node: ts.Node, index = 0): Inference {
    const copies = this.children.get(node) ?? new Map<number, Inference>();
    const copy = copies.get(index) ?? new Inference();
    this.children.set(node, copies.set(index, copy));
    return copy;
  }
}

export interface Return {
  /** Stands in the body until the type of the result is known. */
  readonly marker: Statement;
  readonly value: Value;
  readonly cx: Context;
}

/** One call. */
export interface Frame {
  readonly callee: FunctionValue;
  /** Absent for a kernel's own body. */
  readonly caller?: Context;
  /** Tells calls of one function with different functions as arguments apart. */
  readonly signature: string;
  readonly label: Label;
  readonly wanted: Wanted;
  readonly returns: Return[];
  /** The attempt's failures before the call. With more, its result means nothing. */
  readonly failuresBefore: number;
}

export interface JumpTarget {
  readonly kind: 'loop' | 'switch' | 'labelled';
  readonly names: readonly string[];
  readonly exit: Label;
  /** Where a loop is unrolled, `continue` leaves this block. */
  readonly iteration?: Label;
}

export interface Context {
  readonly session: Session;
  readonly attempt: Attempt;
  readonly scope: Scope;
  readonly inference: Inference;
  readonly frame?: Frame;
  /** Innermost last. */
  readonly targets: readonly JumpTarget[];
  /** In the rest of an optional chain: what stands before its `?.`. */
  readonly tested?: { readonly node: ts.Node; readonly scope: Scope; readonly value: Value };
  /** What errors and emitted statements point at. */
  readonly node: ts.Node;
}

export const at = (cx: Context, node: ts.Node): Context => ({ ...cx, node });
export const inNewScope = (cx: Context): Context => ({ ...cx, scope: new Scope(cx.scope) });

const callSites = new WeakMap<Frame, Span>();

/** A place in a package also says how it was reached from the user's code. */
export function spanOf({ session, node, frame }: Context): Span {
  // The user never sees the source of an array method.
  if (frame?.caller && session.isArrayMethod(node)) return spanOf(frame.caller);
  const span = session.spanOf(node);
  if (!frame?.caller || !isPublished(node)) return span;
  if (!callSites.has(frame)) callSites.set(frame, spanOf(frame.caller));
  return { ...span, call: { callee: frame.callee.name, span: callSites.get(frame) as Span } };
}

export function topLevelContext(session: Session, node: ts.Node): Context {
  return {
    session,
    attempt: new Attempt('function', node),
    scope: session.moduleScope,
    inference: new Inference(),
    targets: [],
    node,
  };
}

/** The calls that led here, innermost first. */
export function callsOf(cx: Context): (Frame & { caller: Context })[] {
  const calls: (Frame & { caller: Context })[] = [];
  for (let frame = cx.frame; frame?.caller; frame = frame.caller.frame) calls.push({ ...frame, caller: frame.caller });
  return calls;
}

const SHOWN_CALLS = 4;

/** The calls that led here, but for those that the span itself tells of. */
export function callNotes(cx: Context): Note[] {
  const told = callsTo(spanOf(cx)).length;
  return callsOf(cx)
    .filter(({ callee }) => !cx.session.isArrayMethod(callee.node))
    .slice(told, told + SHOWN_CALLS)
    .map(({ callee, caller }): Note => ({ message: `${callee.name} is called here`, span: spanOf(caller) }));
}

function diagnosticAt(cx: Context, problem: Problem, message: string, details: DiagnosticDetails): Diagnostic {
  const found = diagnostic(problem, spanOf(cx), message, details);
  return { ...found, notes: [...found.notes, ...callNotes(cx)] };
}

export function fail(cx: Context, problem: Problem, message: string, details: DiagnosticDetails = {}): never {
  throw new DiagnosticError(diagnosticAt(cx, problem, message, details));
}

/** For code that builds, but may not do what its TypeScript does. It is forgotten with an attempt that is thrown away. */
export function warn(cx: Context, problem: Problem, message: string, details: DiagnosticDetails = {}): void {
  cx.attempt.warnings.push(diagnosticAt(cx, problem, message, details));
}

/** Gives up on a statement whose cause has been reported already. */
export class AlreadyReported extends Error {}

/** Gives up on making a helper a pure function. */
export class NeedsInlining extends Error {}

/** Marks what only a kernel's own body can do. */
export function requireKernel(cx: Context): void {
  if (cx.attempt.subject === 'function') throw new NeedsInlining();
}

/** Runs one step of the recursion over the source, within the limits. */
export function descend<T>(cx: Context, step: () => T): T {
  const { session } = cx;
  const most = LIMITS.steps + LIMITS.stepsPerElement * session.longestArray;
  if (++session.steps > most) {
    fail(cx, PROBLEMS.limit, `This takes more than ${most} steps to specialise or to work out at build time.`);
  }
  if (session.depth >= LIMITS.syntaxDepth) {
    fail(cx, PROBLEMS.limit, `The code is nested more than ${LIMITS.syntaxDepth} levels deep.`, {
      fix: 'Give some of its parts names with const.',
    });
  }
  session.depth++;
  try {
    return step();
  } finally {
    session.depth--;
  }
}

function recording<T>(attempt: Attempt, step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    // Going on past a limit would take as long again.
    if (error instanceof DiagnosticError && error.diagnostic.code !== PROBLEMS.limit.code)
      attempt.diagnostics.push(error.diagnostic);
    else if (!(error instanceof AlreadyReported)) throw error;
    attempt.failures++;
    return undefined;
  }
}

/** Records the error of one step and goes on, so that several are reported at once. Undefined if it failed. */
export const recover = <T>(cx: Context, step: () => T): T | undefined => recording(cx.attempt, step);

/** Lowers a body again and again, until its locals' types hold all that is assigned to them. */
export function untilTypesSettle<T>(
  cx: Context,
  subject: Attempt['subject'],
  lower: (cx: Context) => T,
): [T | undefined, Attempt] {
  const inference = new Inference();
  for (;;) {
    const attempt = new Attempt(subject, cx.attempt.origin);
    const result = recording(attempt, () => lower({ ...cx, attempt, inference, targets: [] }));
    checkFieldWrites(attempt);
    if (!attempt.retry) return [attempt.failures + attempt.diagnostics.length === 0 ? result : undefined, attempt];
  }
}
