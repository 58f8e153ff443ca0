// The host adds a line `const CONST_size = 64;` for each `Const` parameter, and the shader declares the rest from those.
import { isGiven, symbolOf } from '../../analysis/constants.js';
import { builtin, read } from '../../ir/build.js';
import { functionCaller } from '../../ir/functions.js';
import type { Kernel, Variable } from '../../ir/nodes.js';
import { rewriteExpressions } from '../../ir/rewrite.js';
import { F32, sameType, U32 } from '../../ir/types.js';
import { formulaText } from '../formula-text.js';
import type { ExpressionPrinter } from './expressions.js';

/** No constant expression can be infinite or NaN, so the host gives a float's bits. */
export function floatConstantsAsBits(kernel: Kernel): Kernel {
  const floats = kernel.parameters.filter((each) => isGiven(each) && sameType(each.type, F32));
  if (floats.length === 0) return kernel;
  const bits = new Map(floats.map((each): [Variable, Variable] => [each, { ...each, type: U32 }]));
  const call = functionCaller(kernel.span);
  const body = rewriteExpressions(kernel.body, (expr) => {
    const word = expr.kind === 'load' && bits.get(expr.place.root);
    return word ? call('floatConstant', [read(word)], ([given]) => builtin('bitcastToF32', F32, given)) : expr;
  });
  return { ...kernel, parameters: kernel.parameters.map((each) => bits.get(each) ?? each), body, callsNothing: false };
}

export function constantLines({ parameters }: Kernel, printer: ExpressionPrinter): string[] {
  return parameters.flatMap((variable) => {
    const { name, type, formula } = variable;
    if (formula === undefined) return [];
    const value = isGiven(variable)
      ? `${printer.types.text(type)}(${symbolOf(name)})`
      : formulaText(formula, ['i32', 'u32'], (given) => `i32(${symbolOf(given)})`);
    return `const ${printer.name(variable)} = ${value};`;
  });
}
