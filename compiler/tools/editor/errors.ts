import type ts from 'typescript';
import { Compiler, distinct, pipelineOptions, type BuildOptions } from '../../compiler.js';
import type { Diagnostic, Note } from '../../diagnostics/diagnostic.js';
import type { FileSystem } from '../../front/workspace/file-system.js';
import { KERNEL_FILE } from '../../kernel-file.js';
import { disk, packageDirectory } from '../disk.js';

/** `ts.DiagnosticCategory`. The editor's TypeScript may be any version, and is not ours to import. */
const CATEGORY = { warning: 0, error: 1, message: 3 } as const;

interface Checked {
  /** The kernel file and what it depends on, as they were. */
  readonly texts: ReadonlyMap<string, string | undefined>;
  readonly diagnostics: readonly Diagnostic[];
  readonly warnings: readonly Diagnostic[];
}

/** Gives a function from a file to our errors and warnings in it, going by the editor's unsaved text. */
export async function editorErrors(
  service: ts.LanguageService,
  host: ts.LanguageServiceHost,
  config: BuildOptions,
): Promise<(path: string) => ts.Diagnostic[]> {
  const options = { ...(await pipelineOptions(config)), diagnosticsOnly: true };
  const compiler = new Compiler({ rootDirectory: host.getCurrentDirectory(), packageDirectory });
  const sourceFile = (path: string): ts.SourceFile | undefined => service.getProgram()?.getSourceFile(path);
  const fileSystem: FileSystem = {
    ...disk,
    readFile: (path) => sourceFile(path)?.text ?? disk.readFile(path),
    fileExists: (path) => disk.fileExists(path) || sourceFile(path) !== undefined,
    realpath: (path) => (disk.fileExists(path) ? disk.realpath(path) : path),
  };
  const checked = new Map<string, Checked>();

  /** A helper's errors show only through the kernels that call it. */
  const kernelFilesUsing = (path: string): string[] => {
    if (KERNEL_FILE.test(path)) return [path];
    const all = (service.getProgram()?.getSourceFiles() ?? []).map(({ fileName }) => fileName);
    return all.filter((name) => KERNEL_FILE.test(name) && (checked.get(name)?.texts.has(path) ?? true));
  };

  /** A file with errors is always tried again, since the cure may be a file that was not there. */
  const isCurrent = (known: Checked | undefined): boolean =>
    known?.diagnostics.length === 0 && [...known.texts].every(([path, text]) => fileSystem.readFile(path) === text);

  const related = ({ message, span }: Note): ts.DiagnosticRelatedInformation => ({
    category: CATEGORY.message,
    code: 0,
    messageText: message,
    file: sourceFile(span.source.path),
    start: span.start,
    length: span.end - span.start,
  });

  const convert = (diagnostic: Diagnostic, path: string, category: number): ts.Diagnostic => {
    const { code, message, fix, notes } = diagnostic;
    const places = [diagnostic, ...notes];
    // An error in another file is shown at the call that leads to it, or failing that at the top of this one.
    const here = places.find(({ span }) => span.source.path === path);
    const origin = here === diagnostic ? '' : `In ${diagnostic.span.source.name}: `;
    return {
      ...(here ? related(here) : { file: sourceFile(path), start: 0, length: 1 }),
      category,
      source: 'typekernel',
      code: Number(code.slice('TK'.length)),
      messageText: `${code}: ${origin}${message}\n${fix}`,
      relatedInformation: places
        .filter((place) => place !== here)
        .map(related)
        .filter(({ file }) => file),
    };
  };

  return (path) => {
    const kernelFiles = kernelFilesUsing(path);
    const stale = kernelFiles.filter((name) => !isCurrent(checked.get(name)));
    const compiled = stale.length > 0 ? compiler.compile(stale, fileSystem, options) : [];
    for (const { source, dependencies, diagnostics, warnings } of compiled) {
      const texts = new Map([source.path, ...dependencies].map((name) => [name, fileSystem.readFile(name)]));
      checked.set(source.path, { texts, diagnostics, warnings });
    }
    const shown = (list: 'diagnostics' | 'warnings', category: number): ts.Diagnostic[] =>
      distinct(kernelFiles.flatMap((name) => checked.get(name)?.[list] ?? []))
        .filter(({ span }) => KERNEL_FILE.test(path) || span.source.path === path)
        .map((diagnostic) => convert(diagnostic, path, category));
    return [...shown('diagnostics', CATEGORY.error), ...shown('warnings', CATEGORY.warning)];
  };
}
