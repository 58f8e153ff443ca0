// One workgroup of a kernel that has been cut: the schedule runs once, and each phase in a plain loop over the threads.
import type { Triple } from '../../../runtime/core/format.js';
import { layoutOf, strideOf } from '../../analysis/layout.js';
import { zero } from '../../ir/build.js';
import type { Statement, Variable } from '../../ir/nodes.js';
import { variablesSet } from '../../passes/lower/cut/facts.js';
import type { Cut, Phase } from '../../passes/lower/cut/index.js';
import { activeThreads } from './active-threads.js';
import { evaluate } from './expressions.js';
import { indexed, readMemory, scratch, writeMemory, type Address } from './memory.js';
import { declareScalars, homeOf, needsMemory } from './places.js';
import { constant, named, type Scalar } from './scalars.js';
import { printBlock, withLabel } from './statements.js';
import { printSubgroup } from './subgroups.js';
import type { Unit } from './unit.js';

export class Workgroup {
  readonly size: number;
  /** The name of the array that is not zero for the threads that wait, if any ever does. */
  readonly waiting?: string;
  private readonly saved = new Map<Variable, Address>();

  constructor(
    readonly unit: Unit,
    private readonly cut: Cut,
    private readonly sides: Triple,
  ) {
    this.size = sides[0] * sides[1] * sides[2];
    for (const variable of cut.saved) {
      this.saved.set(variable, scratch(unit, `${variable.name}_saved`, this.size * strideOf(layoutOf(variable.type))));
    }
    this.waiting = cut.waiting && this.saved.get(cut.waiting)!.memory.view('i32');
    unit.inputs.set('subgroupSize', () => [named(unit.perRun('subgroupSize', 'run.subgroupSize | 0'))]);
  }

  savedFor(variable: Variable, thread: string): Address {
    return indexed(this.saved.get(variable)!, thread, strideOf(layoutOf(variable.type)));
  }

  /** `id` is the workgroup's. */
  print(id: readonly Scalar[]): void {
    const { unit, cut, waiting } = this;
    const first = id.map((part, k) =>
      this.sides[k] === 1
        ? part
        : unit.copy({ code: `Math.imul(${part.code}, ${this.sides[k]})` }, `first_${'xyz'[k]}`),
    );
    unit.inputs.set('workgroupId', () => id);
    unit.inputs.set('globalId', () =>
      unit
        .input('localId')
        .map(({ code }, k) => (code === '0' ? first[k] : { code: `((${first[k].code} + ${code}) | 0)` })),
    );
    for (const variable of unit.kernel.shared) unit.code.line(`${homeOf(unit, variable).memory.view('i32')}.fill(0);`);
    if (waiting) unit.code.line(`${waiting}.fill(0);`);
    withLabel(unit, 'workgroup', (leave) => {
      printBlock(unit, cut.schedule, () => unit.code.line(leave()), {
        statement: (statement) => this.printMeeting(statement),
        loop: (loop) => (leaveLoop) => {
          const polled = cut.polled.has(loop.label);
          if (polled) unit.code.line(`if (!${waiting}.includes(0)) ${leaveLoop()}`);
          if (unit.probes) unit.code.line(`checker.thread = ${polled ? `${waiting}.indexOf(0)` : 0};`);
          unit.probes?.step();
        },
      });
    });
  }

  private printMeeting(statement: Statement): boolean {
    const phase = statement.kind === 'block' ? this.cut.phases.get(statement.label) : undefined;
    if (phase) this.printPhase(phase);
    else if (statement.kind === 'barrier') this.unit.probes?.barrier(statement, this.waiting);
    else if (statement.kind === 'subgroup') printSubgroup(this, statement);
    else return false;
    return true;
  }

  private printPhase(phase: Phase): void {
    const { unit, sides, size } = this;
    const zeroId = constant('i32', 0);
    if (size === 1) {
      if (unit.probes) unit.code.line('checker.thread = 0;');
      this.printThread(phase, zeroId, [zeroId, zeroId, zeroId]);
    } else if (unit.probes) {
      const index = unit.names.fresh('localIndex');
      unit.code.block(`for (const ${index} of checker.order())`, () => {
        unit.code.line(`checker.thread = ${index};`);
        const strides = [1, sides[0], sides[0] * sides[1]];
        const id = sides.map((side, k) =>
          side === 1 ? zeroId : side === size ? named(index) : { code: `(((${index} / ${strides[k]}) | 0) % ${side})` },
        );
        this.printThread(phase, named(index), id);
      });
    } else if (size === sides[0]) {
      const { start, end, body } = activeThreads(unit, phase, size);
      const index = unit.names.fresh('localIndex');
      unit.code.block(`for (let ${index} = ${start}; ${index} < ${end}; ${index}++)`, () => {
        this.printThread({ ...phase, body }, named(index), [named(index), zeroId, zeroId]);
      });
    } else {
      const sideCodes = sides.map((side) => (side === 1 ? undefined : String(side)));
      forEachId(unit, 'localId', sideCodes, ([x, y, z]) => {
        const index = `(${x.code} + ${sides[0]} * (${y.code} + ${sides[1]} * ${z.code}))`;
        this.printThread(phase, unit.copy({ code: index }, 'localIndex'), [x, y, z]);
      });
    }
  }

  private printThread({ body, restores, saves }: Phase, index: Scalar, id: readonly Scalar[]): void {
    const { unit } = this;
    unit.inputs.set('localIndex', () => [index]);
    unit.inputs.set('localId', () => id);
    unit.inputs.set('subgroupInvocationId', () => [
      { code: `(${index.code} & (${unit.input('subgroupSize')[0].code} - 1))` },
    ]);
    for (const variable of new Set([...restores, ...variablesSet(body)])) {
      if (!this.saved.has(variable)) continue;
      const home = this.savedFor(variable, index.code);
      if (needsMemory(unit, variable)) unit.addresses.set(variable, home);
      else if (restores.includes(variable))
        declareScalars(unit, variable, readMemory(unit, home, layoutOf(variable.type)));
      else declareScalars(unit, variable, evaluate(unit, zero(variable.type)));
    }
    withLabel(unit, 'phase', (leave) => printBlock(unit, body, () => unit.code.line(leave())));
    for (const variable of saves) {
      const registers = unit.registers.get(variable);
      if (registers) writeMemory(unit, this.savedFor(variable, index.code), layoutOf(variable.type), registers);
    }
  }
}

/** Loops along z, y and x, the last innermost. An axis with no count has only the id 0. */
export function forEachId(
  unit: Unit,
  name: string,
  counts: readonly (string | undefined)[],
  print: (id: Scalar[]) => void,
): void {
  const id = counts.map((count, k) => (count ? named(unit.names.fresh(`${name}_${'xyz'[k]}`)) : constant('i32', 0)));
  const loop = (axis: number): void => {
    if (axis < 0) return print(id);
    const { code } = id[axis];
    if (!counts[axis]) loop(axis - 1);
    else unit.code.block(`for (let ${code} = 0; ${code} < ${counts[axis]}; ${code}++)`, () => loop(axis - 1));
  };
  loop(2);
}
