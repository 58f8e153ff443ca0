import type { Kernel } from '../../ir/nodes.js';
import { someStatement } from '../../ir/walk.js';

/** In a shader without a barrier, SwiftShader zeroes shared memory again as each subgroup starts. */
export function awaitZeroedMemory(kernel: Kernel): Kernel {
  if (kernel.shared.length === 0 || someStatement(kernel.body, ({ kind }) => kind === 'barrier')) return kernel;
  return { ...kernel, body: [{ kind: 'barrier', memory: 'shared', span: kernel.span }, ...kernel.body] };
}
