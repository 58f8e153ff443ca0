// No shader has doubles on every GPU, so there a double is its two words, and each operation a function of the library.
import { onDoubles } from '../../../builtins/wide.js';
import { construct, convert, literals, member, unary } from '../../../ir/build.js';
import type { Expr, Kernel, WideLibrary } from '../../../ir/nodes.js';
import { isDoubleType, scalarOf, vectorType } from '../../../ir/types.js';
import { operandsOf } from '../../../ir/walk.js';
import { wordsOfLiteral } from '../../../memory/words.js';
import { represent } from './representation.js';

export const PAIR = vectorType('u32', 2);

const ARITHMETIC: Partial<Record<string, string>> = { '+': 'add', '-': 'subtract', '*': 'multiply', '/': 'divide' };

/** The library's functions may read its tables. */
export const withLibraryTables = (kernel: Kernel): Kernel => ({
  ...kernel,
  constants: [...new Set([...kernel.constants, ...kernel.wide!.tablesIn(kernel.body)])],
});

/** Runs after `lowerBigints`. */
export function lowerDoubles(kernel: Kernel): Kernel {
  const library = kernel.wide;
  if (!library) return kernel;
  return withLibraryTables(
    represent(kernel, {
      leafType: (leaf) => (isDoubleType(leaf) ? PAIR : leaf),
      lower: (original, operands) =>
        [original, ...operandsOf(original)].some(({ type }) => isDoubleType(type))
          ? lowerOperation(library, original, operands)
          : undefined,
      convert: (value) => value,
    }),
  );
}

function lowerOperation({ call }: WideLibrary, original: Expr, operands: readonly Expr[]): Expr {
  const [a, b] = operands;
  // `Number(x & 255n)` is an integer on its way to being one again.
  const integer = a?.kind === 'call' && /^f64From[IU]32$/.test(a.callee.name) ? a.args[0] : undefined;
  if (integer && original.kind === 'convert') return convert(integer, scalarOf(original.type));
  if (integer && original.kind === 'builtin') {
    const isKept =
      ['wrapToI32', 'floatAsIndex'].includes(original.name) ||
      original.name === `saturateTo${scalarOf(integer.type).toUpperCase()}`;
    if (isKept) return convert(integer, scalarOf(original.type));
  }
  switch (original.kind) {
    case 'literal':
      return literals(PAIR, wordsOfLiteral(original));
    case 'unary':
      return call('negateF64', a);
    case 'binary': {
      const { operator } = original;
      if (operator in ARITHMETIC) return call(`${ARITHMETIC[operator]}F64`, a, b);
      if (operator === '==') return call('equalF64', a, b);
      if (operator === '!=') return unary('!', call('equalF64', a, b));
      return call(operator.endsWith('=') ? 'lessEqualF64' : 'lessF64', ...(operator[0] === '<' ? [a, b] : [b, a]));
    }
    case 'convert': {
      const [from, to] = [scalarOf(original.operand.type), scalarOf(original.type)];
      if (from === 'f64') return convert(call('f32FromF64', a), to);
      const source = from === 'f16' ? 'f32' : from === 'bool' ? 'u32' : from;
      return call(`f64From${source.toUpperCase()}`, convert(a, source));
    }
    case 'builtin':
      if (original.name === 'doubleOfWords') return construct(PAIR, operands);
      if (original.name === 'wordOfDouble') return member(a, Number(b.kind === 'literal' && b.value));
      return call(onDoubles(original.name)!, ...operands);
    default:
      throw new Error(`A ${original.kind} expression cannot take a double`);
  }
}
