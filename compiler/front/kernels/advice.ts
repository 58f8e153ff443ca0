// A kernel is compiled at build time, for one set of types. These errors show what to write in place of one that is not.
import { ts } from 'ts-morph';
import { DiagnosticError } from '../../diagnostics/diagnostic.js';
import { at, fail, type Context } from '../lowering/context.js';
import { PROBLEMS } from '../problems.js';

/** A type argument that the parameter takes. */
function exampleFor({ name, constraint, default: usual, parent }: ts.TypeParameterDeclaration): string {
  if (usual) return usual.getText();
  if (new RegExp(`FixedArray<.*,\\s*${name.text.replaceAll('$', '\\$')}\\s*>`).test(parent.getText())) return '4';
  if (!constraint || constraint.kind === ts.SyntaxKind.NumberKeyword) return 'f32';
  if (constraint.getText() === 'ImageFormat') return "'rgba8unorm'";
  return (ts.isUnionTypeNode(constraint) ? constraint.types[0] : constraint).getText();
}

/** Fails if this type parameter, which has no argument, is that of the kernel's own function. */
export function refuseGenericKernel(cx: Context, type: ts.Type): void {
  let { frame } = cx;
  while (frame?.caller?.frame) frame = frame.caller.frame;
  const body = frame?.callee.node;
  const parameters = body?.typeParameters;
  if (!frame || !body || !parameters?.some((each) => each === type.symbol?.declarations?.[0])) return;

  const { name } = frame.label;
  const texts = (nodes: readonly ts.Node[]): string => nodes.map((node) => node.getText()).join(', ');
  const examples = parameters.map(exampleFor).join(', ');
  const call = body.parent;
  const message = `${name} is generic, but a kernel is compiled for one set of types.`;
  if (!ts.isCallExpression(call)) {
    const written = ts.getNameOfDeclaration(body)?.getText() ?? 'body';
    fail(at(cx, parameters[0]), PROBLEMS.unsupportedType, message, {
      fix: `Make a kernel for each: export const ${name} = kernel(${written}<${examples}>);`,
    });
  }
  const options = call.arguments.length > 1 ? `${call.arguments[0].getText()}, ` : '';
  fail(at(cx, parameters[0]), PROBLEMS.unsupportedType, message, {
    fix:
      'Move the type parameters to a function around it, and call that at the top level for each: ' +
      `const ${name}Of = <${texts(parameters)}>() => kernel(${options}(${texts(body.parameters)}) => { … }); ` +
      `export const ${name} = ${name}Of<${examples}>();`,
  });
}

const RUN_TIME_VALUE: readonly string[] = [
  PROBLEMS.async,
  PROBLEMS.moduleState,
  PROBLEMS.unresolved,
  PROBLEMS.notConstant,
].map(({ code }) => code);

/** Runs the code that makes a kernel, whose error may be about a value that only the running program has. */
export function withConstAdvice<T>(evaluate: () => T): T {
  try {
    return evaluate();
  } catch (error) {
    if (!(error instanceof DiagnosticError) || !RUN_TIME_VALUE.includes(error.diagnostic.code)) throw error;
    const fix =
      `${error.diagnostic.fix} A size that is known only at run time is a Const parameter: ` +
      "kernel({ workgroupSize: 'size' }, (size: Const<i32>, data: f32[]) => { … }).";
    throw new DiagnosticError({ ...error.diagnostic, fix });
  }
}
