// Checks a run's arguments against the kernel's parameters, the same way for every backend.
import type { Heap, Resource } from './allocation.js';
import { keepApart, type Apart } from './arena.js';
import type { Dispatch } from './backend.js';
import { asBuffer } from './buffer.js';
import { assertWithin, fail } from './errors.js';
import { isWritten, MAX_COUNT, type CompiledKernel, type Parameter } from './format.js';
import { gridOf, type AnyLaunch } from './launch.js';
import { memoize } from './layout.js';
import { valuePacker } from './pack.js';
import { wrongArgument } from './scalars.js';
import { tables, type Sharing } from './sharing.js';
import { typeName } from './type-name.js';

/** Checks one argument and writes its share of the uniform block. Gives what the backend binds, if anything. */
type Binder = (value: unknown, heap: Heap, graph?: object) => unknown;

function binderOf(parameter: Parameter, what: string, block: DataView): Binder {
  if (parameter.kind === 'uniform') {
    const pack = valuePacker(parameter.layout, what);
    return (value) => pack(block, parameter.offset, value);
  }
  if (parameter.kind === 'image')
    return (value, heap, graph) => heap.use().images().bindImage(what, parameter, block, value, heap, graph);
  const wanted = typeName(parameter.element);
  const sizeOf = `${what}'s size in bytes`;
  return (value, heap, graph) => {
    const buffer = asBuffer(what, value);
    const given = typeName(buffer.type.layout);
    if (given !== wanted) fail('argument', `${what} must be a buffer of ${wanted}, not of ${given}`);
    const range = buffer.rangeFor(what, heap, graph);
    assertWithin(
      sizeOf,
      range.size,
      'maxBindingSize',
      Math.min(heap.backend.limits.maxBindingSize, MAX_COUNT * parameter.stride),
    );
    block.setInt32(parameter.lengthOffset, buffer.length, true);
    return range;
  };
}

export function asKernel(kernel: unknown): CompiledKernel {
  return (kernel as CompiledKernel)?.programs
    ? (kernel as CompiledKernel)
    : wrongArgument('kernel', 'a kernel', kernel);
}

const planOf = memoize(({ name, parameters, uniformSize, share }: CompiledKernel & Sharing) => {
  share?.(tables());
  const uniforms = new Int32Array(uniformSize / 4);
  const block = new DataView(uniforms.buffer);
  const binders = parameters.map((parameter) => binderOf(parameter, `${name}: ${parameter.name}`, block));
  const mustDiffer = parameters.flatMap((first, a) =>
    parameters.flatMap((second, b) => {
      const bound = a < b && first.kind !== 'uniform' && second.kind !== 'uniform';
      return bound && (isWritten(first.access) || isWritten(second.access)) ? [[a, b]] : [];
    }),
  );
  return [uniforms, binders, mustDiffer] as const;
});

/** Throws unless the run is right in every way. The result is valid until this kernel's next run is checked. */
export function checkRun(
  kernel: CompiledKernel,
  launch: AnyLaunch,
  args: readonly unknown[],
  heap: Heap,
  graph?: object,
): Dispatch<unknown, unknown> & { readonly apart?: Apart } {
  const { name, parameters } = asKernel(kernel);
  const backend = heap.use();
  const [uniforms, binders, mustDiffer] = planOf(kernel);
  if (args.length < binders.length) fail('argument', `${name}: ${parameters[args.length].name} is missing`);
  if (args.length > binders.length) fail('argument', `${name} takes ${binders.length} arguments, not ${args.length}`);
  const grid = gridOf(kernel, launch, heap, graph);
  const resources = binders.map((bind, index) => bind(args[index], heap, graph));
  let apart: Apart | undefined;
  for (const [a, b] of mustDiffer) {
    if ((args[a] as Resource).allocation.memory === (args[b] as Resource).allocation.memory)
      apart = keepApart(kernel, a, b, launch, args);
  }
  backend.assertSupports(kernel);
  const dispatch = { kernel, grid, resources, uniforms, apart };
  return kernel.reroute?.(dispatch, backend) ?? dispatch;
}
