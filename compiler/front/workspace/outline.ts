import { ts } from 'ts-morph';

/** What code that is added to a module must know of it. */
export interface Outline {
  /** The names that it declares or imports at its top level, which hide any globals of the same name. */
  readonly bindings: ReadonlySet<string>;
}

export function outlineOf(file: ts.SourceFile): Outline {
  const bindings = new Set<string>();
  const visit = (node: ts.Node): void => {
    if (ts.isExpression(node) || ts.isTypeNode(node) || ts.isExportDeclaration(node)) return;
    if (ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node)) return;
    const { name } = node as ts.NamedDeclaration;
    if (name && ts.isIdentifier(name)) bindings.add(name.text);
    if (ts.isFunctionLike(node) || ts.isClassLike(node) || ts.isEnumDeclaration(node)) return;
    node.forEachChild(visit);
  };
  file.forEachChild(visit);
  return { bindings };
}
