// Finds a file's kernels and lowers them to IR.
import { ts } from 'ts-morph';
import { DiagnosticError, callsTo, type Diagnostic } from '../diagnostics/diagnostic.js';
import { BuildTimeState, evaluateAtBuildTime } from './build-time/index.js';
import { AlreadyReported, topLevelContext, fail, type Context } from './lowering/context.js';
import { withConstAdvice } from './kernels/advice.js';
import { lowerKernel } from './kernels/kernel.js';
import { lowerShaderFunction, shaderFunctionCall } from './kernels/shader-function.js';
import { bare } from './names/mutations.js';
import { PROBLEMS } from './problems.js';
import type { Built, LoweredFile, Site } from './result.js';
import { Session, type FrontOptions } from './lowering/session.js';
import { describe, partsOf, type KernelValue, type Value } from './values/values.js';
import { importErrorsIn, unknownMakerError } from './workspace/imports.js';
import { fromTypeScript } from './workspace/sources.js';
import { syntaxErrorsIn } from './workspace/syntax-errors.js';
import { warningsOfHostChanges } from './packages/host-changes.js';

/** `reached` is the kernel file and the user's files that it imports, directly or not. */
export function lowerFile(
  program: ts.Program,
  file: ts.SourceFile,
  reached: readonly ts.SourceFile[],
  options: FrontOptions,
): LoweredFile {
  const state = new BuildTimeState(false);
  const exact = lowerSites(new Session(program, reached, options, state), file);
  if (exact.diagnostics.length === 0 || !state.hasOverflow) return exact;
  // A kernel may rely on the integer type of a constant that does not fit it. Then that wraps, with a warning.
  const wrapped = lowerSites(new Session(program, reached, options, new BuildTimeState(true)), file);
  return wrapped.diagnostics.length < exact.diagnostics.length ? wrapped : exact;
}

function lowerSites(session: Session, file: ts.SourceFile): LoweredFile {
  const source = session.sourceOf(file);
  const diagnostics = loadErrors(session, session.files);
  if (diagnostics.length > 0) return { source, sites: [], diagnostics, warnings: [] };

  const builder = new SiteBuilder(session, diagnostics);
  const sites = candidatesIn(file).flatMap((candidate) => {
    try {
      const call = shaderFunctionCall(session, candidate.expression);
      if (call) return builder.shaderFunction(call, candidate.name);
      return mayHoldKernels(session, candidate.expression) ? builder.build(candidate) : [];
    } catch (error) {
      if (error instanceof DiagnosticError) diagnostics.push(error.diagnostic);
      else if (!(error instanceof AlreadyReported)) throw error;
      return [];
    }
  });
  const { warnings, doubts } = session.buildTime;
  const ofConstants = [...Array.from(doubts.values(), (settle) => settle()), ...warnings.values()].filter(
    (warning) => warning !== undefined,
  );
  return {
    source,
    sites,
    diagnostics: distinct(diagnostics),
    warnings: distinct([...ofConstants, ...warningsOfHostChanges(session), ...builder.warnings]),
  };
}

/** Nothing is lowered from files that would not load. */
function loadErrors(session: Session, files: readonly ts.SourceFile[]): Diagnostic[] {
  const syntaxErrors = files.flatMap((file) =>
    syntaxErrorsIn(session.program, file).map((error) =>
      fromTypeScript(PROBLEMS.syntax, error, file, session.options.rootDirectory),
    ),
  );
  return syntaxErrors.length > 0 ? syntaxErrors : files.flatMap((file) => importErrorsIn(session, file));
}

/** A helper's error is found once for each call. One in a package is told for each of the user's lines. */
function distinct(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const keyed = diagnostics.map(
    (found) =>
      [
        `${found.code} ${found.span.start} ${found.span.source.path} ${callsTo(found.span).at(-1)?.span.start}`,
        found,
      ] as const,
  );
  return [...new Map(keyed.toReversed()).values()].reverse();
}

interface Candidate {
  readonly expression: ts.Expression;
  /** What to call a kernel here. A destructuring has no name of its own. */
  readonly name?: string;
}

const partName = (name: string | undefined, key: string | number): string =>
  name === undefined ? String(key) : `${name}_${key}`;

function candidatesIn(parent: ts.SourceFile | ts.ModuleBlock): Candidate[] {
  return parent.statements.flatMap((statement): Candidate[] => {
    if (ts.isExportAssignment(statement))
      return partsToBuild(statement.expression, /([^/]*?)(\.kernel)?\.\w+$/.exec(parent.getSourceFile().fileName)?.[1]);
    if (ts.isModuleDeclaration(statement) && statement.body && ts.isModuleBlock(statement.body))
      return candidatesIn(statement.body);
    if (!ts.isVariableStatement(statement)) return [];
    return statement.declarationList.declarations.flatMap(({ name, initializer }) =>
      initializer ? partsToBuild(initializer, ts.isIdentifier(name) ? name.text : undefined) : [],
    );
  });
}

/** A literal's parts are built one by one, so that whatever stands beside a kernel stays as it is. */
function partsToBuild(expression: ts.Expression, name: string | undefined): Candidate[] {
  const node = bare(expression);
  if (ts.isArrayLiteralExpression(node)) {
    return node.elements.flatMap((element, index) =>
      partsToBuild(ts.isSpreadElement(element) ? element.expression : element, partName(name, index)),
    );
  }
  if (!ts.isObjectLiteralExpression(node)) return [{ expression, name }];
  return node.properties.flatMap((property, index) => {
    if (ts.isSpreadAssignment(property)) return partsToBuild(property.expression, name);
    if (!ts.isPropertyAssignment(property)) return [];
    return partsToBuild(
      property.initializer,
      partName(name, ts.isComputedPropertyName(property.name) ? index : property.name.text),
    );
  });
}

/** Other top-level code is none of our business, and may be anything. */
function mayHoldKernels(session: Session, expression: ts.Expression): boolean {
  const node = bare(expression);
  if (ts.isCallExpression(node) && ts.isIdentifier(node.expression)) {
    const unknown = unknownMakerError(session, node);
    if (unknown) throw new DiagnosticError(unknown);
    const symbol = session.symbolOf(node.expression);
    const declaration = symbol?.declarations?.[0];
    if (declaration && session.isLanguage(declaration)) return symbol.name === 'kernel' || symbol.name === 'struct';
  }
  if (
    ts.isFunctionLike(node) ||
    ts.isLiteralExpression(node) ||
    ts.isPrefixUnaryExpression(node) ||
    ts.isIdentifier(node) ||
    ts.isNewExpression(node)
  )
    return false;
  return holdsKernels(session.checker, session.checker.getTypeAtLocation(node), 3);
}

function holdsKernels(checker: ts.TypeChecker, type: ts.Type, depth: number): boolean {
  if (type.isUnion()) return type.types.some((part) => holdsKernels(checker, part, depth));
  const has = (name: string): boolean => checker.getPropertyOfType(type, name) !== undefined;
  if (has('__params') || has('__combine') || (has('__value') && has('offsets'))) return true;
  if (depth === 0 || !(type.flags & ts.TypeFlags.Object) || has('__shape')) return false;
  const isList = checker.isArrayType(type) || checker.isTupleType(type);
  const parts = isList
    ? checker.getTypeArguments(type as ts.TypeReference)
    : [
        ...checker.getPropertiesOfType(type).map((property) => checker.getTypeOfSymbol(property)),
        ...checker.getIndexInfosOfType(type).map((info) => info.type),
      ];
  return parts.some((part) => holdsKernels(checker, part, depth - 1));
}

const isMadeBy = (value: Value, origin: ts.Node): boolean =>
  ('origin' in value && value.origin === origin) || partsOf(value).some((part) => isMadeBy(part, origin));

class SiteBuilder {
  readonly warnings: Diagnostic[] = [];
  private readonly names = new Set<string>();

  constructor(
    private readonly session: Session,
    private readonly diagnostics: Diagnostic[],
  ) {}

  build({ expression, name }: Candidate): Site[] {
    const cx = topLevelContext(this.session, expression);
    this.session.steps = this.session.longestArray = 0;
    const value = withConstAdvice(() => evaluateAtBuildTime(cx));
    // A kernel that was made elsewhere is built there.
    if (!isMadeBy(value, expression)) return [];
    const errorsBefore = this.diagnostics.length;
    const built = this.built(cx, value, name);
    return this.diagnostics.length > errorsBefore ? [] : [{ span: this.session.spanOf(expression), value: built }];
  }

  shaderFunction(call: ts.CallExpression, wanted = 'shaderFunction'): Site[] {
    const cx = topLevelContext(this.session, call);
    this.session.steps = this.session.longestArray = 0;
    const callee = evaluateAtBuildTime(cx);
    const name = this.uniqueName(wanted);
    // Shaders call it by this name, so it cannot be given another.
    if (name !== wanted && name.startsWith(wanted))
      fail(cx, PROBLEMS.badShaderFunction, `This file has the name ${wanted} twice, if case is ignored.`, {
        fix: 'Rename one of them.',
      });
    const [caller, { diagnostics, warnings }] = lowerShaderFunction(cx, call, callee, wanted);
    this.diagnostics.push(...diagnostics);
    this.warnings.push(...warnings);
    return caller ? [{ span: this.session.spanOf(call.expression), value: { kind: 'shaderFunction', caller } }] : [];
  }

  private built(cx: Context, value: Value, name: string | undefined): Built {
    const part = (inner: Value, key: string | number): Built => this.built(cx, inner, partName(name, key));
    switch (value.kind) {
      case 'kernel':
        return this.kernel(value, name ?? 'kernel');
      case 'struct':
        return { kind: 'struct', type: value.type };
      case 'constant':
        return { kind: 'data', value: value.value };
      case 'list':
        return { kind: 'list', items: value.items.map(part) };
      case 'record':
        return { kind: 'record', fields: new Map([...value.fields].map(([key, field]) => [key, part(field, key)])) };
      default:
        return fail(
          cx,
          PROBLEMS.badKernel,
          `What holds kernels may hold only plain data beside them, but this holds ${describe(value)}.`,
          { fix: 'Export that on its own.' },
        );
    }
  }

  /** The name is also that of files, and some file systems ignore case. */
  private uniqueName(wanted: string): string {
    const base = wanted.replace(/[^\p{ID_Continue}$-]/gu, '_');
    let name = base;
    for (let count = 2; this.names.has(name.toLowerCase()); count++) name = `${base}_${count}`;
    this.names.add(name.toLowerCase());
    return name;
  }

  private kernel(value: KernelValue, wanted: string): Built {
    const name = this.uniqueName(wanted);
    this.session.steps = this.session.longestArray = 0;
    const { kernel, diagnostics, warnings, captures } = lowerKernel(this.session, value, name);
    this.diagnostics.push(...diagnostics);
    this.warnings.push(...warnings);
    return kernel ? { kind: 'kernel', kernel, captures: [...captures] } : { kind: 'data', value: undefined };
  }
}
