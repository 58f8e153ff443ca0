// Where a loop's only exit is in its body, SwiftShader's WebGL2 goes on changing the values of threads that have left.
import { binary, literal } from '../../ir/build.js';
import type { Kernel } from '../../ir/nodes.js';
import { rewriteLoops } from '../../ir/rewrite.js';
import { I32 } from '../../ir/types.js';

/** The driver cannot tell that it holds. In a vertex shader the input is `gl_VertexID`. */
const ALWAYS = binary('>=', { kind: 'input', type: I32, name: 'localIndex' }, literal('i32', 0));

export function giveLoopsConditions(kernel: Kernel): Kernel {
  return rewriteLoops(kernel, (loop) => (loop.condition ? loop : { ...loop, condition: ALWAYS }));
}
