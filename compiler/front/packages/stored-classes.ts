// A package's class as a uniform or an element. Its layout comes from its declaration, and its methods from its JavaScript.
import { ts } from 'ts-morph';
import { fieldsOfNew } from '../build-time/index.js';
import { fail, type Context } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';
import { isPublished } from './module.js';

/** The class behind a declaration, by its name among the exports of the packages that the user's files import. */
export function publishedClass({ session }: Context, declared: ts.Symbol): ts.Symbol | undefined {
  const { checker, linker, files } = session;
  if (!declared.valueDeclaration?.getSourceFile().isDeclarationFile) return undefined;
  for (const { moduleSpecifier } of files.flatMap(({ statements }) => statements.filter(ts.isImportDeclaration))) {
    const module = checker.getSymbolAtLocation(moduleSpecifier);
    const exported = module && checker.tryGetMemberInModuleExports(declared.name, module);
    const found = exported && session.resolve(exported) === declared && linker.from(moduleSpecifier, declared.name);
    if (found && isPublished(found.valueDeclaration)) return found;
  }
  return undefined;
}

/** Those that each instance has for itself. A declaration also lists the prototype's, and may leave out private ones. */
export function ownProperties(cx: Context, owner: ts.Symbol, declared: readonly ts.Symbol[]): ts.Symbol[] {
  const { checker } = cx.session;
  const own = fieldsOfNew(cx, owner);
  // In zeroed memory a flag such as `isColor: true` would be false.
  const stored = declared.filter(
    (each) => own.includes(each.name) && checker.getTypeOfSymbol(each) !== checker.getTrueType(),
  );
  const missing = own.find((name) => !stored.some((each) => each.name === name));
  if (missing === undefined) return stored;
  return fail(cx, PROBLEMS.unsupportedType, `GPU memory cannot hold the field ${missing} of ${owner.name}.`, {
    fix: 'Pass numbers or a vector, and make the instance from them.',
  });
}
