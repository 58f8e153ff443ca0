// Where each variable lives, and how its parts are reached.
import type { CheckSite } from '../../../runtime/cpu/program.js';
import { layoutOf, strideOf } from '../../analysis/layout.js';
import type { Block, Expr, Place, Step, Variable } from '../../ir/nodes.js';
import { memberCount, memberType, type Type } from '../../ir/types.js';
import { calledFunctions, walkExpressions, walkStatements } from '../../ir/walk.js';
import { callToMemory } from './calls.js';
import { bare } from './code.js';
import { evaluate } from './expressions.js';
import {
  copyMemory,
  encode,
  indexed,
  lengthOf,
  parameterAddress,
  readMemory,
  scratchFor,
  shifted,
  writeMemory,
  type Address,
} from './memory.js';
import { rounded } from './rounding.js';
import { firstScalarOf, isLarge, isLiteral, named, scalarCount, slotsOf, type Scalar } from './scalars.js';
import type { Unit } from './unit.js';

/** The member that a step goes to, if it is known at build time and there is one. */
function fixedMember(type: Type, step: Step): number | undefined {
  if (step.kind === 'field') return step.field;
  const index = step.index.kind === 'literal' ? Number(step.index.value) : -1;
  return index >= 0 && index < (memberCount(type) ?? 0) ? index : undefined;
}

/** The variables that the blocks, or the functions that they call, index at run time. */
export function indexedVariables(blocks: readonly Block[]): Set<Variable> {
  const found = new Set<Variable>();
  const visit = ({ root, path }: Place): void => {
    let { type } = root;
    for (const step of path) {
      const member = fixedMember(type, step);
      if (member === undefined) found.add(root);
      type = memberType(type, member);
    }
  };
  for (const block of [...blocks, ...[...calledFunctions(blocks.flat())].map(({ body }) => body)]) {
    walkStatements(block, (statement) => statement.kind === 'store' && visit(statement.place));
    walkExpressions(block, (expr) => expr.kind === 'load' && visit(expr.place));
  }
  return found;
}

export const needsMemory = (unit: Unit, variable: Variable): boolean =>
  isLarge(variable.type) || unit.indexed.has(variable);

function memberOffset(type: Type, member: number): number {
  const layout = layoutOf(type);
  return layout.kind === 'struct' ? layout.fields[member].offset : member * strideOf(layoutOf(memberType(type)));
}

export function homeOf(unit: Unit, variable: Variable): Address {
  let home = unit.addresses.get(variable);
  if (!home) {
    const isParameter = variable.space === 'buffer' || variable.space === 'uniform';
    home = isParameter ? parameterAddress(unit, variable) : scratchFor(unit, variable.name, variable.type);
    unit.addresses.set(variable, home);
    if (variable.space === 'constant') fillTable(unit, variable, home);
  }
  return home;
}

function fillTable(unit: Unit, variable: Variable, home: Address): void {
  const { value } = unit.kernel.constants.find((constant) => constant.variable === variable)!;
  const layout = layoutOf(variable.type);
  const slots = slotsOf(layout);
  const [code] = unit.capture(() => {
    const scalars = evaluate(unit, value);
    const { kind } = slots[0];
    if (kind === 'f16' || slots.some((slot) => slot.kind !== kind)) return writeMemory(unit, home, layout, scalars);
    const words = new Array<string>(layout.size / 4).fill('0');
    slots.forEach(({ offset }, k) => (words[offset / 4] = encode(unit, kind, rounded(scalars[k]))));
    unit.code.line(`${home.memory.view(kind)}.set([${words.join(', ')}]);`);
  });
  unit.outer.append(code);
}

/** The address of a place that is in memory. Checked code records the access here. */
export function addressOf(unit: Unit, place: Place, access: NonNullable<CheckSite['access']>): Address {
  let address = homeOf(unit, place.root);
  let { type } = place.root;
  const indices: string[] = [];
  const lengths: string[] = [];
  for (const step of place.path) {
    const member = fixedMember(type, step);
    if (member !== undefined) address = shifted(address, memberOffset(type, member));
    if (step.kind === 'index') {
      const index = unit.hold(evaluate(unit, step.index)[0], 'index').code;
      const length = (): string => String(memberCount(type) ?? lengthOf(unit, place.root));
      if (member === undefined) address = indexed(address, index, strideOf(layoutOf(memberType(type))));
      if (member === undefined && (!step.inRange || unit.probes)) {
        address = { ...address, guards: [...address.guards, `(${index} >>> 0 < ${length()})`] };
      }
      indices.push(index);
      if (unit.probes) lengths.push(length());
    }
    type = memberType(type, member);
  }
  unit.probes?.access(place, access, address, indices, lengths);
  return address;
}

/** The scalars of a place that is in JavaScript variables. */
function registersOf(unit: Unit, place: Place): readonly Scalar[] | undefined {
  const registers = unit.registers.get(place.root);
  if (!registers) return undefined;
  let { type } = place.root;
  let first = 0;
  for (const step of place.path) {
    const member = fixedMember(type, step)!;
    first += firstScalarOf(type, member);
    type = memberType(type, member);
  }
  return registers.slice(first, first + scalarCount(type));
}

export function loadPlace(unit: Unit, place: Place): readonly Scalar[] {
  const name = place.root.space === 'uniform' ? place.root.name : 't';
  return registersOf(unit, place) ?? readMemory(unit, addressOf(unit, place, 'read'), layoutOf(place.type), name);
}

export function storePlace(unit: Unit, place: Place, value: Expr): void {
  if (isLarge(place.type)) {
    const from = value.kind === 'zero' ? undefined : inMemory(unit, value);
    copyMemory(unit, addressOf(unit, place, 'write'), layoutOf(place.type), from);
    return;
  }
  const registers = registersOf(unit, place);
  // A later scalar may read what an earlier store changes.
  const scalars = evaluate(unit, value).map((scalar, k) =>
    k === 0 || isLiteral(scalar) || (scalar.simple && !registers) ? scalar : unit.copy(scalar),
  );
  if (registers) registers.forEach(({ code }, k) => unit.code.line(`${code} = ${bare(rounded(scalars[k]).code)};`));
  else writeMemory(unit, addressOf(unit, place, 'write'), layoutOf(place.type), scalars);
}

/** Gives a variable its first value. */
export function declareScalars(unit: Unit, variable: Variable, value: readonly Scalar[]): void {
  const layout = layoutOf(variable.type);
  if (needsMemory(unit, variable)) return writeMemory(unit, homeOf(unit, variable), layout, value);
  const registers = slotsOf(layout).map(({ suffix }, k) => {
    const name = variable.name + suffix;
    if (variable.space === 'local') return named(unit.declare('let', name, rounded(value[k]).code));
    return isLiteral(value[k]) ? value[k] : unit.copy(unit.decisive.has(variable) ? rounded(value[k]) : value[k], name);
  });
  unit.registers.set(variable, registers);
}

export function declareVariable(unit: Unit, variable: Variable, value: Expr): void {
  if (isLarge(variable.type)) writeValue(unit, homeOf(unit, variable), value);
  else declareScalars(unit, variable, evaluate(unit, value));
}

/** Writes a value of any size to memory that the value does not read. */
export function writeValue(unit: Unit, to: Address, value: Expr): void {
  const layout = layoutOf(value.type);
  if (!isLarge(value.type)) writeMemory(unit, to, layout, evaluate(unit, value));
  else if (value.kind === 'construct') {
    value.parts.forEach((part, k) => writeValue(unit, shifted(to, memberOffset(value.type, k)), part));
  } else copyMemory(unit, to, layout, value.kind === 'zero' ? undefined : inMemory(unit, value));
}

/** Where a large value, or a member of one, can be read. */
export function inMemory(unit: Unit, value: Expr): Address {
  if (value.kind === 'load') return addressOf(unit, value.place, 'read');
  if (value.kind === 'member') return shifted(inMemory(unit, value.of), memberOffset(value.of.type, value.index));
  const layout = layoutOf(value.type);
  const temporary = scratchFor(unit, 'temporary', value.type);
  if (value.kind === 'call') copyMemory(unit, temporary, layout, callToMemory(unit, value));
  else writeValue(unit, temporary, value);
  return temporary;
}
