// Where NVIDIA's GLSL compiler knows the dividend, as it does under the test `a == 5`, it loses the sign of `a / -1`.
import { Term } from '../../builtins/term.js';
import { read } from '../../ir/build.js';
import type { Kernel } from '../../ir/nodes.js';
import { rewriteBodies, rewriteStatements } from '../../ir/rewrite.js';
import { scalarOf } from '../../ir/types.js';

/** Makes the polyfill of signed division negate instead. Runs after `expandBuiltins`. */
export function negateForMinusOne(kernel: Kernel): Kernel {
  return rewriteBodies(kernel, (body, owner) => {
    if (owner?.operation !== 'intDivide' || scalarOf(owner.returns) !== 'i32') return body;
    const [a, b] = owner.parameters.map((parameter) => new Term(read(parameter)));
    return rewriteStatements(body, (last) =>
      last.kind === 'return' ? { ...last, value: new Term(last.value!).unless(b.eq(-1), a.neg()).expr } : last,
    );
  });
}
