// A package's declarations can take longer to load than all the rest of a build, and calls into it need none of them.
import { ts } from 'ts-morph';
import { identifiersIn } from '../names/mutations.js';

function isCalled(node: ts.Node): boolean {
  const { parent } = node;
  if (!('expression' in parent) || parent.expression !== node) return false;
  return ts.isPropertyAccessExpression(parent) ? isCalled(parent) : ts.isCallOrNewExpression(parent);
}

const isInKernel = (node: ts.Node): boolean =>
  !!ts.findAncestor(node, (each) => ts.isCallExpression(each) && /^(\w+\.)?kernel$/.test(each.expression.getText()));

function isExported(node: ts.Node): boolean {
  const statement = ts.findAncestor(node, ({ parent }) => ts.isSourceFile(parent)) as ts.Node;
  return statement.getFirstToken()?.kind === ts.SyntaxKind.ExportKeyword;
}

/** False where an import gives a kernel functions and classes, and nothing that the file exports names them. */
export function needsTypes({ parent }: ts.StringLiteralLike): boolean {
  const bindings =
    parent && ts.isImportDeclaration(parent) && !parent.importClause?.name && parent.importClause?.namedBindings;
  if (!bindings) return true;
  const names = ts.isNamedImports(bindings) ? bindings.elements.map(({ name }) => name) : [bindings.name];
  const uses = names.map((name) => identifiersIn(name.getSourceFile(), name.text).filter((use) => use !== name));
  const isNamespaced = (use: ts.Node): boolean => ts.isQualifiedName(use.parent);
  return (
    !uses.every((each) => each.some(isCalled)) ||
    !uses.flat().some((use) => isCalled(use) && isInKernel(use)) ||
    uses.flat().some((use) => isNamespaced(use) || (isExported(use) && !isInKernel(use)))
  );
}
