// WGSL promises each function only so much room for its variables. Dawn and wgpu allow more, and WebKit does not.
import { diagnostic, type Diagnostic } from '../../diagnostics/diagnostic.js';
import type { Block, Kernel, Variable } from '../../ir/nodes.js';
import { allBodies, walkStatements } from '../../ir/walk.js';
import { layoutOf } from '../../memory/layout.js';
import type { TargetOutput } from '../target.js';
import { PROBLEMS } from './problems.js';

const GUARANTEED_BYTES = 8192;

function variablesIn(body: Block): Variable[] {
  const variables: Variable[] = [];
  walkStatements(body, (statement) => statement.kind === 'var' && variables.push(statement.variable));
  return variables;
}

/** The size of one whose length is a `Const` is not known yet. */
const sizeOf = ({ type }: Variable): number => (type.kind === 'array' && type.sizedBy ? 0 : layoutOf(type).size);

export const localBytesOf = (kernel: Kernel): number =>
  Math.max(...allBodies(kernel).map((body) => variablesIn(body).reduce((sum, each) => sum + sizeOf(each), 0)));

/** At the kernel's largest variable. */
export function largeLocals(kernel: Kernel, output?: TargetOutput): Diagnostic[] {
  const bytes = output?.localBytes ?? 0;
  if (bytes <= GUARANTEED_BYTES) return [];
  const [largest] = allBodies(kernel)
    .flatMap(variablesIn)
    .sort((a, b) => sizeOf(b) - sizeOf(a));
  const message = `Kernel \`${kernel.name}\` has ${bytes} bytes of variables in one function. WGSL guarantees ${GUARANTEED_BYTES}, and Safari rejects more`;
  return [diagnostic(PROBLEMS.largeLocals, largest?.span ?? kernel.span, message)];
}
