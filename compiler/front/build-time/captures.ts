// What a kernel took from the modules' constants, and how its generated module can reach the same values on the host.
import { dirname, join, relative } from 'pathe';
import { ts } from 'ts-morph';
import { cached } from '../../ir/collections.js';
import type { Context } from '../lowering/context.js';
import type { Session } from '../lowering/session.js';
import { descendantsOf } from '../names/mutations.js';
import type { Capture } from '../result.js';
import { Opaque, entriesOf, isFields, isList, isPrimitive, rawOf, type Datum } from './data.js';
import { readsAt } from './reads.js';
import { endedBy, isAmbient } from './uses.js';
import { isPublished } from '../packages/module.js';
import { isSetting, wayInto, wayTo } from './ways.js';

/** Where the host has a value. */
export type Home = Omit<Capture, 'value'>;

function importsOf(file: ts.SourceFile): ts.StringLiteral[] {
  return file.statements.flatMap((node) => {
    const isLoaded = ts.isImportDeclaration(node)
      ? !node.importClause?.isTypeOnly
      : ts.isExportDeclaration(node) && !node.isTypeOnly;
    const specifier = isLoaded && (node as ts.ImportDeclaration | ts.ExportDeclaration).moduleSpecifier;
    return specifier && ts.isStringLiteral(specifier) && !/^typekernel(\/|$)/.test(specifier.text) ? [specifier] : [];
  });
}

function localFile(
  { program, options }: Session,
  specifier: string,
  importer: ts.SourceFile,
): ts.SourceFile | undefined {
  return program.getSourceFile(options.localImport(specifier, importer.fileName) ?? '');
}

/** An import that only kernels use is dropped from the module, so one is put back only if loading it does nothing. */
function loadsQuietly(session: Session, file: ts.SourceFile | undefined): boolean {
  const { quietFiles } = session.buildTime;
  if (!file || file.isDeclarationFile) return false;
  if (session.isLanguage(file) || file.fileName.endsWith('.json')) return true;
  if (quietFiles.has(file)) return quietFiles.get(file) as boolean;
  // A cycle would change the order of loading.
  quietFiles.set(file, false);
  const isLoud = (node: ts.Node): boolean => {
    if (ts.isExpressionStatement(node) || ts.isThrowStatement(node) || ts.isAwaitExpression(node)) return true;
    if (!ts.isIdentifier(node) || endedBy(node) !== node || ts.isImportSpecifier(node.parent)) return false;
    const declaration = session.symbolOf(node)?.declarations?.[0];
    if (isPublished(session.valueSymbolOf(node)?.valueDeclaration)) return false;
    if (!declaration) return node.text !== 'undefined';
    if (session.isLanguage(declaration))
      return ['kernel', 'struct'].includes(node.text) && !file.fileName.includes('.kernel.');
    return isAmbient(declaration) && !session.program.isSourceFileDefaultLibrary(declaration.getSourceFile());
  };
  const isQuiet =
    file !== session.files[0] &&
    !descendantsOf(file, (node) => !ts.isFunctionLike(node) && !ts.isTypeNode(node)).some(isLoud) &&
    importsOf(file).every(
      ({ text }) =>
        loadsQuietly(session, localFile(session, text, file)) || session.options.isQuietPackage(text, file.fileName),
    );
  quietFiles.set(file, isQuiet);
  return isQuiet;
}

/** How the kernel file can import another, in the style of the import that leads there. A package's files are left alone. */
function importFor(session: Session, file: ts.SourceFile): Pick<Home, 'specifier' | 'attributes'> | undefined {
  const [own] = session.files;
  const local = new Set([own]);
  for (const importer of local) {
    for (const { text: specifier, parent } of importsOf(importer)) {
      const target = localFile(session, specifier, importer);
      local.add(target ?? own);
      if (target !== file) continue;
      const attributes = (parent as ts.ImportDeclaration).attributes?.getText();
      // An alias may mean something else here.
      if (!specifier.startsWith('.') && localFile(session, specifier, own) === file) return { specifier, attributes };
      const path = specifier.startsWith('.') ? join(dirname(importer.fileName), specifier) : file.fileName;
      return { specifier: relative(dirname(own.fileName), path).replace(/^(?!\.\.(\/|$))/, './'), attributes };
    }
  }
  return undefined;
}

function findHome(session: Session, symbol: ts.Symbol): Home | undefined {
  const { options } = session;
  const declaration = symbol.valueDeclaration;
  const file = declaration?.getSourceFile();
  if (!declaration || !file || ts.findAncestor(declaration, ts.isModuleBlock)) return undefined;
  // Nothing changes the constants of the package's own kernels.
  if (file.fileName.startsWith(`${dirname(options.languageDirectory)}/`)) return undefined;
  const name = ts.getNameOfDeclaration(declaration);
  const span = session.spanOf(name ?? declaration);
  if (file === session.files[0]) return name && ts.isIdentifier(name) ? { span, path: [name.text] } : undefined;
  const path = file.fileName.endsWith('.json') ? ['default', ...(name ? [symbol.name] : [])] : wayTo(session, symbol);
  const from = path && loadsQuietly(session, file) && importFor(session, file);
  return from ? { span, ...from, path } : undefined;
}

function findPackageHome(session: Session, symbol: ts.Symbol, datum: Datum): Home | undefined {
  if (!isSetting(session, symbol, datum)) return undefined;
  for (const specifier of session.files.filter((file) => !file.isDeclarationFile).flatMap(importsOf)) {
    const path =
      session.options.isQuietPackage(specifier.text, session.files[0].fileName) && wayInto(session, specifier, symbol);
    if (path) return { span: session.spanOf(symbol.valueDeclaration as ts.Node), specifier: specifier.text, path };
  }
  return undefined;
}

/** Notes where a module's constant is, and with it every object inside, which a kernel may get by another name. */
export function noteHomes(session: Session, symbol: ts.Symbol, datum: Datum): void {
  const { homes } = session.buildTime;
  const isTable = isList(rawOf(datum)) || isFields(rawOf(datum));
  const node = symbol.valueDeclaration;
  // A number of the kernel file's own may be worked out from a table that an earlier import has changed.
  const isDerived =
    node?.getSourceFile() === session.files[0] &&
    (ts.isBindingElement(node) ||
      (ts.isVariableDeclaration(node) && !ts.isLiteralExpression(node.initializer ?? node)));
  const home = (isTable || (isDerived && !(datum instanceof Opaque))) && findHome(session, symbol);
  if (!home) return;
  homes.set(symbol, home);
  const pending: [Datum, Home][] = [[datum, home]];
  for (const [each, place] of pending) {
    const raw = rawOf(each);
    if ((!isList(raw) && !isFields(raw)) || homes.has(raw)) continue;
    homes.set(raw, place);
    for (const [key, part] of entriesOf(each))
      if (!isPrimitive(rawOf(part))) pending.push([part, { ...place, path: [...place.path, key] }]);
  }
}

/** Functions are left out, and so is an object the second time. */
function plainData(datum: Datum, seen = new Set<object>()): unknown {
  const raw = rawOf(datum);
  if (isPrimitive(raw)) return raw;
  if (raw instanceof Opaque || seen.has(raw)) return undefined;
  seen.add(raw);
  if (isList(raw)) return Array.from(raw, (item) => plainData(item, seen));
  return Object.fromEntries(Object.entries(raw).map(([key, field]) => [key, plainData(field, seen)]));
}

export function noteCaptures({ session, attempt, node }: Context, symbol: ts.Symbol, datum: Datum): void {
  const { homes, captures } = session.buildTime;
  if (isPublished(symbol.valueDeclaration) && !homes.has(symbol) && session.moduleScope.variables.has(symbol))
    homes.set(symbol, findPackageHome(session, symbol, datum));
  const home = homes.get(symbol) ?? homes.get(rawOf(datum));
  if (!home || session.scratch.has(rawOf(datum) as object)) return;
  // A package may keep the class of its arrays in a variable.
  const named = datum instanceof Opaque && datum.value.kind === 'intrinsic' && /Array$/.exec(datum.value.name)?.input;
  const reads = named ? [{ steps: [[datum, 'name'] as const], datum: named }] : readsAt(node, { steps: [], datum });
  for (const read of reads) {
    const path = [...home.path, ...read.steps.map(([, key]) => key)];
    const key = JSON.stringify([home.specifier, path]);
    const capture = cached(captures, key, () => ({ ...home, path, value: plainData(read.datum) }));
    if (capture.value !== undefined) attempt.captures.add(capture);
  }
}
