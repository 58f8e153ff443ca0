import { basename } from 'pathe';
import { Project, ts } from 'ts-morph';

/** A kernel's types must not depend on the project around it, so these hold whatever its tsconfig says. */
export const COMPILER_OPTIONS: ts.CompilerOptions = {
  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  moduleDetection: ts.ModuleDetectionKind.Force,
  lib: ['lib.es2023.d.ts', 'lib.dom.d.ts'],
  types: [],
  strict: true,
  allowJs: true,
  jsx: ts.JsxEmit.Preserve,
  allowImportingTsExtensions: true,
  resolveJsonModule: true,
  skipLibCheck: true,
  declaration: true,
  emitDeclarationOnly: true,
  // Types are asked for where a kernel needs them. Checking whole files is the business of the user's own tsc.
  noCheck: true,
  newLine: ts.NewLineKind.LineFeed,
};

/** Where ts-morph keeps the standard library that it bundles. It is not on any disk. */
export const LIBRARY_DIRECTORY = '/node_modules/typescript/lib';

// The DOM's declarations take longer to parse than everything else together, and kernels use only this much of them.
const DOM = `
interface Console {
  log(...data: any[]): void;
  assert(condition?: unknown, ...data: any[]): void;
}
declare var console: Console;
`;

let bundled: ts.ModuleResolutionHost | undefined;

export function readLibraryFile(path: string): string | undefined {
  return basename(path) === 'lib.dom.d.ts' ? DOM : readBundledFile(basename(path));
}

export function readBundledFile(name: string): string | undefined {
  bundled ??= new Project({ useInMemoryFileSystem: true }).getModuleResolutionHost();
  return bundled.readFile(`${LIBRARY_DIRECTORY}/${name}`);
}
