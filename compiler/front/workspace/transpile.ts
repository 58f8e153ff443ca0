import { ts } from 'ts-morph';

/** Gives the specifier to write in place of an import's. */
export type Relink = (specifier: string) => string;

export interface Transpiled {
  readonly code: string;
  /** As JSON. Its one source is the given text. */
  readonly map: string;
}

/** One TypeScript module as JavaScript, with no look at other files. Imports that only types used are dropped. */
export function transpile(text: string, path: string, relink?: Relink, jsx: ts.CompilerOptions = {}): Transpiled {
  return emit(text, path, { ...jsx, module: ts.ModuleKind.ESNext }, { after: relink && [relinker(relink)] });
}

/** An ES module as CommonJS. */
export function toCommonJs(text: string, path: string): Transpiled {
  // TypeScript leaves each `require` where its import stood, and a kernel module has imports at its end.
  const importsFirst = (file: ts.SourceFile): ts.SourceFile =>
    ts.factory.updateSourceFile(file, [
      ...file.statements.filter(ts.isImportDeclaration),
      ...file.statements.filter((statement) => !ts.isImportDeclaration(statement)),
    ]);
  return emit(
    text,
    path.replace(/\.m?ts$/, '.js'),
    { module: ts.ModuleKind.CommonJS },
    { before: [() => importsFirst] },
  );
}

function emit(
  text: string,
  path: string,
  options: ts.CompilerOptions,
  transformers: ts.CustomTransformers,
): Transpiled {
  const {
    outputText,
    sourceMapText = '',
    diagnostics = [],
  } = ts.transpileModule(text, {
    fileName: path,
    reportDiagnostics: true,
    compilerOptions: {
      ...options,
      target: ts.ScriptTarget.ES2022,
      newLine: ts.NewLineKind.LineFeed,
      sourceMap: true,
      inlineSources: true,
    },
    transformers,
  });
  // TypeScript would write its best guess, which may well run.
  for (const { file, start = 0, messageText } of diagnostics) {
    if (!file) continue;
    const { line, character } = file.getLineAndCharacterOfPosition(start);
    throw new SyntaxError(`${path}:${line + 1}:${character + 1}: ${ts.flattenDiagnosticMessageText(messageText, ' ')}`);
  }
  return { code: outputText.slice(0, outputText.lastIndexOf('//# sourceMappingURL=')), map: sourceMapText };
}

/** A transformer that changes the specifier of every import, export, `import()` and import type. */
export function relinker<Root extends ts.Node>(relink: Relink): ts.TransformerFactory<Root> {
  return (context) => {
    const specifiers = new Set<ts.Node | undefined>();
    const visit = (node: ts.Node): ts.Node => {
      if (specifiers.has(node) && ts.isStringLiteralLike(node))
        return ts.factory.createStringLiteral(relink(node.text));
      specifiers.add(specifierOf(node));
      return ts.visitEachChild(node, visit, context);
    };
    return (root) => visit(root) as Root;
  };
}

function specifierOf(node: ts.Node): ts.Node | undefined {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
  if (ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword) return node.arguments[0];
  return ts.isImportTypeNode(node) && ts.isLiteralTypeNode(node.argument) ? node.argument.literal : undefined;
}
