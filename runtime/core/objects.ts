// A compiled kernel has a parameter for each member of an object of buffers. This gets from the caller's arguments to those.
import { fail } from './errors.js';
import type { CompiledKernel } from './format.js';
import { original } from './handle.js';
import type { ColumnsKernel, Issuer } from './recorder.js';
import { wrongArgument } from './scalars.js';

function memberOf(what: string, object: unknown, [key, ...rest]: readonly string[]): unknown {
  if (key === undefined) return original(object);
  if (typeof object !== 'object' || !object) wrongArgument(what, `an object with ${key}`, object);
  if ('isGraphInput' in object)
    fail('argument', `${what} is an object of buffers: make each member that changes an input`);
  return memberOf(`${what}.${key}`, (object as Record<string, unknown>)[key], rest);
}

/** The arguments, with each object's members in its place. */
export function spreadObjects({ name, signature }: CompiledKernel, given: readonly unknown[]): unknown[] {
  if (!signature) return [...given];
  const { length } = signature;
  if (given.length < length) fail('argument', `${name}: ${signature[given.length].name} is missing`);
  if (given.length > length) fail('argument', `${name} takes ${length} arguments, not ${given.length}`);
  return signature.flatMap((each, index) =>
    each.members.map((path) => memberOf(`${name}: ${each.name}`, given[index], path)),
  );
}

export function takeObjects(kernel: ColumnsKernel): void {
  const dispatchMembers = kernel.dispatch?.bind(kernel);
  kernel.dispatch = (on: Issuer, launch, given, issue = (...run) => on.issue(...run)) => {
    const args = spreadObjects(kernel, given);
    if (dispatchMembers) dispatchMembers(on, launch, args, issue);
    else issue(kernel, launch, args);
  };
}
