import type { Kernel } from '../../ir/nodes.js';
import { rewriteStatements } from '../../ir/rewrite.js';

/** For targets that have no console. The arguments' effects are statements of their own, and stay. */
export function dropLogs(kernel: Kernel): Kernel {
  return {
    ...kernel,
    body: rewriteStatements(kernel.body, (statement) => (statement.kind === 'log' ? [] : statement)),
  };
}
