import { ts } from 'ts-morph';

export interface Transpiled {
  readonly code: string;
  /** As JSON. Its one source is the given text. */
  readonly map: string;
}

/** One TypeScript module as JavaScript, with no look at other files. Imports that only types used are dropped. */
export function transpile(text: string, path: string): Transpiled {
  const { outputText, sourceMapText = '' } = ts.transpileModule(text, {
    fileName: path,
    compilerOptions: { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.ESNext, sourceMap: true },
  });
  return { code: outputText.slice(0, outputText.lastIndexOf('//# sourceMappingURL=')), map: sourceMapText };
}
