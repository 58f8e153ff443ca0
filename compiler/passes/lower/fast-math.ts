// What `fastMath: true` changes in a shader.
import { withSignOf } from '../../builtins/forms.js';
import { Term } from '../../builtins/term.js';
import { functionCaller } from '../../ir/functions.js';
import type { Kernel, Variable } from '../../ir/nodes.js';
import { rewriteKernelExpressions, rewriteStatements } from '../../ir/rewrite.js';
import { scalarOf } from '../../ir/types.js';

/** The functions of `Math` that the library has too, as the GPU's own instructions. */
const NATIVE = [
  'sin',
  'cos',
  'tan',
  'asin',
  'acos',
  'atan',
  'atan2',
  'sinh',
  'tanh',
  'asinh',
  'acosh',
  'atanh',
  'log',
  'log2',
];

/** The others, by their plain formulas. */
const FORMULAS: Readonly<Record<string, (x: Term, y: Term) => Term>> = {
  log10: (x) => x.call('log2').mul(Math.log10(2)),
  log1p: (x) => x.add(1).call('log'),
  expm1: (x) => x.call('exp').sub(1),
  hypot: (x, y) => x.mul(x).add(y.mul(y)).call('sqrt'),
  cbrt: (x) => withSignOf(x.call('abs').call('pow', 1 / 3), x).unless(x.eq(0), x),
  // The instruction takes only a positive base, but `x ** n` must not lose the others.
  pow: (x, y) => {
    const size = x
      .call('abs')
      .call('pow', y)
      .unless(x.eq(0), x.like(0).unless(y.lt(0), Infinity))
      .unless(y.eq(0), 1);
    return size.unless(x.lt(0).and(y.mul(0.5).call('fract').ne(0)), size.neg());
  },
};

/** A whole exponent that is known multiplies, which is faster still. */
const multiplies = ([, exponent]: readonly Term[]): boolean =>
  exponent.expr.kind === 'literal' &&
  Number.isInteger(exponent.expr.value) &&
  Math.abs(Number(exponent.expr.value)) <= 64;

export function useNativeMath(kernel: Kernel): Kernel {
  const call = functionCaller(kernel.span);
  return rewriteKernelExpressions(kernel, (expr) => {
    if (expr.kind !== 'builtin' || !expr.name.startsWith('Math.')) return expr;
    const name = expr.name.slice('Math.'.length);
    if (NATIVE.includes(name)) return { ...expr, name };
    const formula = FORMULAS[name];
    if (!formula || scalarOf(expr.type) !== 'f32') return expr;
    if (name === 'pow' && multiplies(expr.args.map((arg) => new Term(arg)))) return expr;
    return call(name, expr.args, ([x, y]) => formula(new Term(x), new Term(y)).expr);
  });
}

/**
 * The front end writes each `sample` of such a kernel both ways, as the sides of an `if` whose first holds a load with
 * `sampling`. This keeps one side. The first takes a parameter more for each texture and way of sampling it.
 */
export function chooseSampling(kernel: Kernel, byHardware: boolean): Kernel {
  const samplers: Variable[] = [];
  const body = rewriteStatements(kernel.body, (choice) => {
    const store = choice.kind === 'if' ? choice.then.at(-1) : undefined;
    if (choice.kind !== 'if' || store?.kind !== 'store' || store.value.kind !== 'imageLoad') return choice;
    const { image: texture, sampling } = store.value;
    if (!sampling || texture.sampler) return choice;
    if (!byHardware) return choice.otherwise;
    const name = `${texture.name}_${sampling.filter}_${sampling.address}`;
    let image = samplers.find((other) => other.sampler!.texture === texture && other.name === name);
    if (!image) samplers.push((image = { ...texture, name, sampler: { texture, ...sampling } }));
    return choice.then.with(-1, { ...store, value: { ...store.value, image } });
  });
  return { ...kernel, parameters: [...kernel.parameters, ...samplers], body };
}
