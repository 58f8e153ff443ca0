// A package's declarations can take longer to load than all the rest of a build, and calls into it need none of them.
import { ts } from 'ts-morph';
import { identifiersIn } from '../names/mutations.js';

function isCalled(node: ts.Node): boolean {
  const { parent } = node;
  if (!('expression' in parent) || parent.expression !== node) return false;
  return ts.isPropertyAccessExpression(parent) ? isCalled(parent) : ts.isCallOrNewExpression(parent);
}

const isKernelCall = (node: ts.Node): boolean =>
  ts.isCallExpression(node) && /^(\w+\.)?kernel$/.test(node.expression.getText());

const isInKernel = (node: ts.Node): boolean => !!ts.findAncestor(node, isKernelCall);

/** Whether the types around it are written out, so that a .d.ts copies them. */
const isAnnotated = (node: ts.Node): boolean =>
  !!ts.findAncestor(
    node,
    (each) => ts.isTypeNode(each) || ('type' in each && !!each.type) || (ts.isParameter(each) && 'quit'),
  );

function isExported(node: ts.Node): boolean {
  const statement = ts.findAncestor(node, ({ parent }) => ts.isSourceFile(parent)) as ts.Node;
  return statement.getFirstToken()?.kind === ts.SyntaxKind.ExportKeyword;
}

function usesOf({ parent }: ts.StringLiteralLike): ts.Identifier[] {
  const { name, namedBindings: bindings } = (parent && ts.isImportDeclaration(parent) && parent.importClause) || {};
  const listed = bindings && ts.isNamedImports(bindings) ? bindings.elements : [bindings];
  const names = [name, ...listed.map((each) => each?.name)].filter((each) => each !== undefined);
  return names.flatMap((each) => identifiersIn(each.getSourceFile(), each.text).filter((use) => use !== each));
}

function isInSignature(node: ts.Node): boolean {
  const call = ts.findAncestor(node, ts.isParameter)?.parent.parent;
  return !!call && isKernelCall(call);
}

/** Whether an import gives functions or classes, so that kernels may well build without its types. */
export const isForCalls = (specifier: ts.StringLiteralLike): boolean =>
  usesOf(specifier).some(isCalled) && !usesOf(specifier).some(isInSignature);

/** Whether the file's own .d.ts may need the import's types. */
export const showsInExports = (specifier: ts.StringLiteralLike): boolean =>
  usesOf(specifier).some((use) => isExported(use) && !isInKernel(use) && !isAnnotated(use));
