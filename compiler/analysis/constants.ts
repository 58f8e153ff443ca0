// What the runtime and the analyses know of a kernel's `Const` parameters.
import type { Constants, Formula } from '../../runtime/constants/format.js';
import { along, read } from '../ir/build.js';
import { areFixed, hasConstLength, operation, roundedUpQuotient, threadsIn } from '../ir/formulas.js';
import type { Kernel, Variable } from '../ir/nodes.js';
import { locate } from '../ir/span.js';
import { I32 } from '../ir/types.js';
import { layoutOf, roundUp, strideOf } from '../memory/layout.js';
import { unpacked, widenedType } from '../memory/narrow.js';
import { Facts } from './facts.js';
import { localBytesFormula } from './locals.js';
import type { Values } from './values.js';

export const isGiven = ({ formula, name }: Variable): boolean => formula === name;

/** The name under which a host defines the constant. Equal only for equal names, and valid in every shading language. */
export function symbolOf(name: string): string {
  if (/^[a-z\d]+(_[a-z\d]+)*$/i.test(name)) return `CONST_${name}`;
  if (/^[a-z\d]+(\.[a-z\d]+)+$/i.test(name)) return `MEMBER_${name.replaceAll('.', '_')}`;
  return `CODES_${[...name].map((letter) => letter.codePointAt(0)!.toString(16)).join('_')}`;
}

export function describeConstants(kernel: Kernel): Constants | undefined {
  const { parameters, sizeLimits = [] } = kernel;
  const given = parameters.flatMap((each, parameter) =>
    isGiven(each) ? { parameter, symbol: symbolOf(each.name) } : [],
  );
  if (given.length === 0) return undefined;
  const localBytes = localBytesFormula(kernel);
  return {
    given,
    derived: parameters.flatMap(({ formula, name }, parameter) =>
      formula === undefined || formula === name ? [] : { parameter, formula },
    ),
    limits: sizeLimits.map(({ variable: _, span, ...limit }) => ({ ...limit, ...locate(span) })),
    ...(localBytes && { localBytes }),
  };
}

/** WebGPU counts each variable in whole rows of 16 bytes. */
export function sharedSizeOf({ shared }: Kernel): Formula {
  // Where it is not known what fits, each number has a whole word: see passes/lower/packed/.
  const isRoomy = shared.some(({ type }) => hasConstLength(type));
  const sizes = shared.map((variable): Formula => {
    const type = isRoomy ? unpacked(widenedType(variable.type)) : variable.type;
    if (!hasConstLength(type)) return roundUp(layoutOf(type).size, 16);
    const bytes = operation('*', type.sizedBy.formula!, strideOf(layoutOf(type.element)));
    return operation('*', roundedUpQuotient(bytes, 16), 16);
  });
  return sizes.reduce((a, b) => operation('+', a, b), 0);
}

/** What holds when a thread starts. The host has tested each size before it runs the kernel. */
export function factsAtStart(
  { workgroupSize, sizeLimits = [] }: Pick<Kernel, 'workgroupSize' | 'sizeLimits'>,
  values: Values,
): Facts {
  const facts = new Facts(workgroupSize);
  for (const { variable, most } of sizeLimits) if (variable) facts.narrow(values.of(read(variable)), [1, most]);
  if (!workgroupSize || areFixed(workgroupSize)) return facts;
  workgroupSize.forEach((side, axis) => {
    if (typeof side !== 'number') facts.assumeGap(values.of(along('localId', axis)), values.of(side), 1);
  });
  facts.assumeGap(values.of({ kind: 'input', type: I32, name: 'localIndex' }), values.of(threadsIn(workgroupSize)), 1);
  return facts;
}
