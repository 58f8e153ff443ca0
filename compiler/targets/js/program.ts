// The two scripts of a kernel, fast and checked. Each is a function that loads it and gives the function that runs it.
import type { KernelInterface } from '../../../runtime/core/format.js';
import { layoutOf } from '../../analysis/layout.js';
import type { Block, Expr, Kernel } from '../../ir/nodes.js';
import { walkExpressions } from '../../ir/walk.js';
import { cutAtBarriers, type Cut } from '../../passes/lower/cut/index.js';
import type { Code } from './code.js';
import { lengthOf } from './memory.js';
import { assumeOwnElements } from './own-elements.js';
import { indexedVariables } from './places.js';
import { Probes } from './probes.js';
import { named, type Scalar } from './scalars.js';
import { printBlock, withLabel } from './statements.js';
import { Unit } from './unit.js';
import { forEachId, Workgroup } from './workgroup.js';

const THREAD_IDS: ReadonlySet<string> = new Set(['globalId', 'localId', 'localIndex', 'subgroupInvocationId']);

/** In expressions. In a larger kernel the bounds checks do not count, and a second copy would. */
const LARGEST_COPIED = 400;

const codesOf = (scalars: readonly Scalar[]): string[] => scalars.map(({ code }) => code);
const blocksOf = (cut: Cut): Block[] => [cut.schedule, ...[...cut.phases.values()].map(({ body }) => body)];

/** Prints the `load` method of the fast code. `source` is the kernel before any pass. */
export function printFast(
  out: Code,
  kernel: Kernel,
  source: Kernel,
  described: KernelInterface,
  optimize: boolean,
): void {
  const isCommon = (leaf: Expr): boolean => {
    if (leaf.kind === 'input') return !THREAD_IDS.has(leaf.name);
    const variable = leaf.kind === 'load' ? leaf.place.root : leaf.kind === 'imageLoad' ? leaf.image : undefined;
    const parameter = variable && described.parameters[kernel.parameters.indexOf(variable)];
    return !parameter || parameter.kind === 'uniform' || parameter.access === 'read';
  };
  const cut = kernel.wholeWorkgroups ? cutAtBarriers(kernel, isCommon) : undefined;
  const unit = new Unit(kernel, source, described, indexedVariables(cut ? blocksOf(cut) : [kernel.body]), !optimize);
  if (cut) {
    const group = new Workgroup(unit, cut, kernel.workgroupSize!);
    forEachId(unit, 'workgroupId', codesOf(unit.input('numWorkgroups')), (id) => group.print(id));
  } else printThreads(unit, optimize);
  printLoader(out, unit, 'load()');
}

function printThreads(unit: Unit, optimize: boolean): void {
  const counts = codesOf(unit.input('threadCount'));
  const loop = (body: Block) => (): void =>
    forEachId(unit, 'globalId', counts, (id) => {
      unit.inputs.set('globalId', () => id);
      withLabel(unit, 'thread', (leave) => printBlock(unit, body, () => unit.code.line(leave())));
    });
  const { body } = unit.kernel;
  let size = 0;
  walkExpressions(body, () => size++);
  const trusting = assumeOwnElements(body);
  if (!optimize || size > LARGEST_COPIED || trusting.buffers.length === 0) return loop(body)();
  const longEnough = trusting.buffers.map((buffer) => `${counts[0]} <= ${lengthOf(unit, buffer)}`);
  unit.guarded(longEnough, loop(trusting.body));
  unit.code.block('else', loop(body));
}

/** Prints the members of a `CheckedProgram`. Threads that cannot see their workgroup each get one of their own. */
export function printChecked(out: Code, kernel: Kernel, source: Kernel, described: KernelInterface): void {
  const cut = cutAtBarriers(kernel);
  const unit = new Unit(kernel, source, described, indexedVariables(blocksOf(cut)), true);
  const probes = (unit.probes = new Probes(unit));
  const group = new Workgroup(unit, cut, kernel.wholeWorkgroups ? kernel.workgroupSize! : [1, 1, 1]);
  unit.code.block('while (checker.nextWorkgroup())', () => {
    group.print(
      [...'xyz'].map((axis, k) => named(unit.declare('const', `workgroupId_${axis}`, `checker.workgroup[${k}]`))),
    );
  });
  const shared = kernel.shared.map(({ name, type }) => ({ name, layout: layoutOf(type) }));
  out.line(`sites: ${dataLiteral(probes.sites)},`);
  out.line(`shared: ${dataLiteral(shared)},`);
  printLoader(out, unit, 'load(checker)');
}

/** JSON that is also safe inside an HTML script element. */
const dataLiteral = (data: unknown): string => JSON.stringify(data).replaceAll('<', '\\u003c');

function printLoader(out: Code, unit: Unit, head: string): void {
  const printRun = (): void => {
    out.line('const { uniforms } = run;');
    out.append(unit.setup);
    out.append(unit.code);
  };
  const printLoad = (): void => {
    unit.printOuter(out);
    out.block(`return function ${unit.names.fresh(unit.kernel.name)}(run)`, printRun, '};');
  };
  out.block(head, printLoad, '},');
}
