import { featuresOf } from '../../analysis/features.js';
import { diagnostic, DiagnosticError } from '../../diagnostics/diagnostic.js';
import type { Kernel } from '../../ir/nodes.js';
import type { Span } from '../../ir/span.js';
import { walkStatements } from '../../ir/walk.js';
import { removeDeadCode } from '../../passes/optimise/dead-code.js';
import { PROBLEMS } from './problems.js';

/** Every word that is moved is spelled out in the shader, and a kept one comes back through one of 16 samplers. */
const MAX_WORDS = 512;

/** Throws the located refusal if the kernel needs something that WebGL2 lacks. */
export function assertRunnable(kernel: Kernel): void {
  const subgroups = featuresOf(kernel).get('subgroups');
  if (subgroups) throw new DiagnosticError(diagnostic(PROBLEMS.subgroups, subgroups, 'WebGL2 has no subgroups.'));
  walkStatements(removeDeadCode(kernel).body, (statement) => {
    if (statement.kind !== 'atomic' || statement.operation === 'load') return;
    const { operation, result, place, span } = statement;
    if (!result && operation !== 'compareExchange') return;
    const what = result ? `the result of the atomic ${operation}` : 'compareExchange';
    const message = `WebGL2 cannot give ${what} on '${place.root.name}': it applies atomics after the threads have run.`;
    throw new DiagnosticError(diagnostic(PROBLEMS.atomicResult, span, message));
  });
}

export function assertFewWords(what: string, words: number, span: Span): void {
  if (words <= MAX_WORDS) return;
  const message = `${what} takes ${4 * words} bytes, and the limit on WebGL2 is ${4 * MAX_WORDS}.`;
  throw new DiagnosticError(diagnostic(PROBLEMS.tooLarge, span, message));
}
