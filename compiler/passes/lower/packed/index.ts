// Keeps numbers of 8 and 16 bits in words. Afterwards no memory has a narrow integer, and no uniform has an f16.
import { int } from '../../../ir/arithmetic.js';
import { startOf } from '../../../ir/build.js';
import { lowerLazily, lowerStatements } from '../../../ir/emitter.js';
import { hasConstLength } from '../../../ir/formulas.js';
import type { Expr, Kernel, Variable } from '../../../ir/nodes.js';
import { someStatement } from '../../../ir/walk.js';
import { layoutOf, offsetOf, roundUp } from '../../../memory/layout.js';
import { holdsNarrow, unpacked, widenedType } from '../../../memory/narrow.js';
import { holdsSmall, isAllSmall } from '../../../memory/packed.js';
import { hasLongLoop } from '../../optimise/loops.js';
import { findOwnElement } from '../../optimise/own-elements.js';
import type { Ask } from '../../optimise/specialise.js';
import type { Pass } from '../../run.js';
import { guardBounds } from '../bounds.js';
import { emulateHalves, keepRoundings } from '../halves.js';
import { retypeMemory } from '../retype.js';
import { findGrouping, groupThreads, type Grouping } from './groups.js';
import { joinLoads } from './join-loads.js';
import type { FieldStores } from './run.js';
import { PackedVariable } from './variable.js';
import { wrappedValue } from './wrap.js';

export interface Packing {
  /** Otherwise no f16 is left at all. */
  readonly hasHalves?: boolean;
  readonly forWebgl2?: boolean;
  /** Every buffer starts with its binding. */
  readonly startsAtZero?: boolean;
  readonly optimize?: boolean;
  readonly grouping?: Grouping;
  /** For a shader that only usual runs get. */
  readonly ask?: Ask;
}

/** The shared memory that every device has. */
const LEAST_SHARED_BYTES = 16384;

/** Whether a shader sees the variable as words. */
const isPacked = ({ type, space }: Variable, hasHalves = false): boolean =>
  hasHalves && space !== 'uniform' ? holdsNarrow(type) : holdsSmall(type);

export function packMemory(packing: Packing = {}): Pass {
  const { hasHalves, forWebgl2, grouping, optimize } = packing;
  return function packMemory(source: Kernel): Kernel {
    const tight = forWebgl2 ? [] : tightShared(source, hasHalves);
    const variables = [...source.parameters, ...tight].filter((variable) => isPacked(variable, hasHalves));
    let kernel = withRoomyShared(source, tight);
    if (variables.length > 0) {
      if (optimize && !grouping) kernel = { ...kernel, body: joinLoads(kernel, variables) };
      const grouped = grouping && groupThreads(kernel, grouping, variables, packing.ask);
      // A vertex sees memory as it was before any thread ran, so threads that repeat each other do no harm.
      const ownsWords = (buffer: Variable): boolean =>
        buffer.space === 'buffer' && offsetOf(buffer.type, 1) % 4 === 0 && !!findOwnElement(source, buffer);
      const exclusive = grouped?.exclusive ?? (forWebgl2 ? variables.filter(ownsWords) : []);
      kernel = inWords(guardBounds({ lazySelect: false })(grouped?.kernel ?? kernel), variables, exclusive, packing);
    }
    return hasHalves ? keepRoundings(kernel) : emulateHalves(kernel);
  };
}

/** Which threads make a group, if groups help. */
export const groupingOf = (kernel: Kernel, hasHalves?: boolean): Grouping | undefined =>
  findGrouping(
    kernel,
    kernel.parameters.filter((variable) => isPacked(variable, hasHalves)),
  );

/** For a host that starts an invocation for each thread. With groups, those that are left over end at once. */
export function packMemoryInGroups(kernel: Kernel): Kernel {
  return packMemory({ grouping: hasLongLoop(kernel.body) ? undefined : groupingOf(kernel) })(kernel);
}

/** The shared variables to pack. Where there is room, a word for each number spares every store an atomic. */
function tightShared({ shared, body }: Kernel, hasHalves?: boolean): readonly Variable[] {
  if (shared.some(({ type }) => hasConstLength(type))) return [];
  const roomyBytes = ({ type }: Variable): number =>
    roundUp(layoutOf(unpacked(hasHalves ? type : widenedType(type))).size, 16);
  if (shared.reduce((sum, variable) => sum + roomyBytes(variable), 0) <= LEAST_SHARED_BYTES) return [];
  // No uniform load takes an atomic.
  return shared.filter(
    (variable) => !someStatement(body, (each) => each.kind === 'uniformLoad' && each.place.root === variable),
  );
}

function withRoomyShared(kernel: Kernel, tight: readonly Variable[]): Kernel {
  const roomy = kernel.shared.filter((variable) => holdsNarrow(variable.type) && !tight.includes(variable));
  if (roomy.length === 0) return kernel;
  const body = lowerStatements(kernel.body, (statement, out) =>
    statement.kind === 'store' && roomy.includes(statement.place.root)
      ? { ...statement, value: wrappedValue(statement, out) }
      : statement,
  );
  return retypeMemory({ ...kernel, body }, (variable) =>
    roomy.includes(variable) ? unpacked(variable.type) : variable.type,
  );
}

/** `exclusive`: the buffers in which no two invocations store to one word. */
function inWords(
  kernel: Kernel,
  variables: readonly Variable[],
  exclusive: readonly Variable[],
  { forWebgl2, startsAtZero }: Packing,
): Kernel {
  const start = (buffer: Variable): Expr => (startsAtZero ? int(0) : startOf(buffer));
  const pack = (variable: Variable, stores: FieldStores): [Variable, PackedVariable] => {
    const { type, space } = variable;
    // WebGL2 captures only whole elements.
    const isOneRun = space === 'buffer' && isAllSmall(type) && !(forWebgl2 && offsetOf(type, 1) % 4 === 0);
    return [variable, new PackedVariable(variable, stores, isOneRun ? start : undefined)];
  };
  const plain = new Map(variables.map((variable) => pack(variable, 'plain')));
  const lowered = lowerAccesses(kernel, plain, startsAtZero);
  // Only the attempt shows which words threads share.
  const contested = variables.filter((variable) => plain.get(variable)!.splitsWords && !exclusive.includes(variable));
  if (contested.length === 0) return lowered;
  const atomic = contested.map((variable) => pack(variable, forWebgl2 ? 'scatter' : 'exchange'));
  return lowerAccesses(kernel, new Map([...plain, ...atomic]), startsAtZero);
}

function lowerAccesses(kernel: Kernel, packed: ReadonlyMap<Variable, PackedVariable>, startsAtZero?: boolean): Kernel {
  const storedOf = (variable: Variable): Variable => packed.get(variable)?.stored ?? variable;
  const body = lowerLazily(
    kernel.body,
    (expr, out) => {
      if (expr.kind === 'length')
        return expr.isStart && startsAtZero ? int(0) : { ...expr, buffer: storedOf(expr.buffer) };
      const variable = expr.kind === 'load' && packed.get(expr.place.root);
      return variable ? variable.load(out.temporaryIndices(expr.place), out) : expr;
    },
    (statement, out) => {
      const variable = 'place' in statement && packed.get(statement.place.root);
      if (!variable) return statement;
      if (statement.kind !== 'store') return { ...statement, place: variable.locate(statement.place).place };
      variable.store(out.temporaryIndices(statement.place), statement.value, out);
      return [];
    },
  );
  return { ...kernel, parameters: kernel.parameters.map(storedOf), shared: kernel.shared.map(storedOf), body };
}
