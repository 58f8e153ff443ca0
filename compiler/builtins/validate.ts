import { sameType, typeName } from '../ir/types.js';
import { ensure } from '../ir/validate-types.js';
import { BUILTINS, type Call } from './index.js';
import { typeFor, type Binding } from './signature.js';
import { onDoubles } from './wide.js';

/** Throws unless the arguments and the result have exactly the types of one binding of the builtin's signature. */
export function checkBuiltinCall({ name, args, type }: Call): void {
  const signature = BUILTINS.get(name)?.signature;
  ensure(signature, `There is no builtin ${name}`);
  const { parameters, result, scalars, sizes = [1, 2, 3, 4], constantArguments = [] } = signature;
  ensure(args.length === parameters.length, `${name} takes ${parameters.length} arguments`);
  for (const index of constantArguments)
    ensure(args[index].kind === 'literal', `An argument of ${name} is not a literal`);

  const slots = [...parameters, result];
  const types = [...args.map((arg) => arg.type), type];
  const matrix = types.find((found) => found.kind === 'matrix');
  const fitsShape = slots.includes('square')
    ? matrix && matrix.rows === matrix.columns
    : matrix || !slots.includes('matrix');
  const bindings: Binding[] = scalars.flatMap((scalar) => sizes.map((size) => ({ scalar, size, matrix })));
  if (onDoubles(name)) bindings.push({ scalar: 'f64', size: 1 });
  if (fitsShape && bindings.some((binding) => slots.every((slot, k) => sameType(types[k], typeFor(slot, binding)))))
    return;
  throw new Error(`${name} cannot make ${typeName(type)} of (${args.map((arg) => typeName(arg.type)).join(', ')})`);
}
