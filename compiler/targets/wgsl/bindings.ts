import type { Access, KernelInterface } from '../../../runtime/core/format.js';
import type { Kernel, Variable } from '../../ir/nodes.js';
import { uniformBlockOf } from '../../passes/lower/uniform-block.js';

export interface Binding {
  readonly binding: number;
  readonly variable: Variable;
  readonly access: Access;
}

/** The bindings of a lowered kernel, as `WgslProgram` describes them. */
export function bindingsOf(kernel: Kernel, described: KernelInterface): Binding[] {
  const resources = kernel.parameters.flatMap((variable, k): Binding[] => {
    if (variable.space === 'uniform') return [];
    const parameter = described.parameters.at(k);
    // The one past the described parameters is the log.
    const access = parameter && 'access' in parameter ? parameter.access : 'read-write';
    return access === 'none' ? [] : [{ binding: k + 1, variable, access }];
  });
  return [{ binding: 0, variable: uniformBlockOf(kernel), access: 'read' }, ...resources];
}
