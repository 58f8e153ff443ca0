// tsc's view of the source: its errors, completions and types. It runs in the compiler's worker.
import { Project, ts } from 'ts-morph';
import sources from 'virtual:typekernel-sources';
import { FILE, type Description, type Questions, type Suggestion, type TypeFault } from './messages.js';

const MAIN = `/${FILE}`;
const PACKAGE = '/node_modules/typekernel/';
const ENTRY = `${PACKAGE}runtime/index.ts`;

const OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  moduleDetection: ts.ModuleDetectionKind.Force,
  // The file runs in a worker.
  lib: ['lib.es2023.d.ts', 'lib.esnext.disposable.d.ts', 'lib.webworker.d.ts'],
  types: [],
  strict: true,
  paths: { typekernel: [ENTRY] },
};

/** ts-morph brings the standard library's declarations. */
const standard = new Project({ useInMemoryFileSystem: true }).getModuleResolutionHost();
let [text, version] = ['', 0];

function readFile(path: string): string | undefined {
  if (path === MAIN) return text;
  if (path.startsWith(PACKAGE)) return sources[path.slice(PACKAGE.length)];
  return standard.fileExists(path) ? standard.readFile(path) : undefined;
}

const service = ts.createLanguageService({
  getCompilationSettings: () => OPTIONS,
  getScriptFileNames: () => [MAIN, ENTRY],
  getScriptVersion: (path) => (path === MAIN ? `${version}` : ''),
  getScriptSnapshot(path) {
    const contents = readFile(path);
    return contents === undefined ? undefined : ts.ScriptSnapshot.fromString(contents);
  },
  getCurrentDirectory: () => '/',
  getDefaultLibFileName: () => '/node_modules/typescript/lib/lib.d.ts',
  useCaseSensitiveFileNames: () => true,
  fileExists: (path) => readFile(path) !== undefined,
  readFile,
});

function serviceFor(source: string): ts.LanguageService {
  if (source !== text) [text, version] = [source, version + 1];
  return service;
}

/** The compiler reports syntax errors itself, and types mean little while there is one. */
export function typeFaultsOf(source: string): TypeFault[] {
  if (serviceFor(source).getSyntacticDiagnostics(MAIN).length > 0) return [];
  return service.getSemanticDiagnostics(MAIN).map(({ start = 0, length = 0, code, messageText }) => ({
    from: start,
    to: start + length,
    code: `TS${code}`,
    message: ts.flattenDiagnosticMessageText(messageText, '\n'),
  }));
}

/** Where each of typekernel's exports is declared, by its name. */
function packageExports(): Map<string, ts.Symbol> {
  const program = service.getProgram()!;
  const checker = program.getTypeChecker();
  const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(ENTRY)!)!);
  return new Map(
    symbols.map((each) => [each.name, each.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(each) : each]),
  );
}

function importSuggestion([name, { flags }]: [string, ts.Symbol]): Suggestion {
  if (!(flags & ts.SymbolFlags.Value)) return { name, kind: 'type', toImport: `type ${name}` };
  return { name, kind: flags & ts.SymbolFlags.Function ? 'function' : 'const', toImport: name };
}

export const complete: Questions['complete'] = (source, position) => {
  const found = serviceFor(source).getCompletionsAtPosition(MAIN, position, {});
  // Members with two underscores only tell types apart.
  const entries = (found?.entries ?? []).filter(({ name, kind }) => !name.startsWith('__') && kind !== 'warning');
  const names = new Set(entries.map(({ name }) => name));
  const seesGlobals = names.has('Float32Array');
  const missing = seesGlobals ? [...packageExports()].filter(([name]) => !names.has(name)) : [];
  return [...entries.map(({ name, kind }) => ({ name, kind })), ...missing.map(importSuggestion)];
};

const descriptionOf = (info: Pick<ts.QuickInfo, 'displayParts' | 'documentation'>): Description => ({
  signature: ts.displayPartsToString(info.displayParts).replace(/^\(alias\) |\nimport \S+$/g, ''),
  documentation: ts.displayPartsToString(info.documentation),
});

export const describeSuggestion: Questions['describeSuggestion'] = (source, position, { name, toImport }) => {
  serviceFor(source);
  const declaration = toImport && packageExports().get(name)?.declarations?.[0];
  const place = declaration && (ts.getNameOfDeclaration(declaration) ?? declaration);
  const info = place
    ? service.getQuickInfoAtPosition(place.getSourceFile().fileName, place.getStart())
    : service.getCompletionEntryDetails(MAIN, position, name, undefined, undefined, undefined, undefined);
  return info && descriptionOf(info);
};

export const hover: Questions['hover'] = (source, position) => {
  const info = serviceFor(source).getQuickInfoAtPosition(MAIN, position);
  return info && { ...descriptionOf(info), from: info.textSpan.start, to: ts.textSpanEnd(info.textSpan) };
};
