// Turns a kernel, which one thread runs, into code that runs once and loops over all the threads of a launch.
import type { KernelInterface } from '../../../../runtime/core/format.js';
import { Ownership, sameNumbering, staysBelow, type Numbering } from '../../../analysis/ownership.js';
import { allOf, lengthOf, vectorInput } from '../../../ir/build.js';
import { sizeOf } from '../../../ir/clone.js';
import { Emitter } from '../../../ir/emitter.js';
import type { Block, Expr, Kernel, Place, Variable } from '../../../ir/nodes.js';
import { mapPlaces } from '../../../ir/rewrite.js';
import { breakUnless, untilReturn, when } from '../../../ir/statements.js';
import { BOOL } from '../../../ir/types.js';
import type { Pass } from '../../run.js';
import { cutAtBarriers } from '../cut/index.js';
import { askHost, callHost } from './host.js';
import { forEachId, withInputs } from './ids.js';
import { Workgroup } from './workgroup.js';

const THREAD_IDS: ReadonlySet<string> = new Set(['globalId', 'localId', 'localIndex', 'subgroupInvocationId']);

/** In statements and expressions. In a larger kernel the bounds checks do not count, and a second copy would. */
const LARGEST_COPIED = 450;

/** Afterwards the only inputs are those that the whole launch shares. */
export const loopOverLaunch = (described: KernelInterface, { optimize }: { optimize: boolean }): Pass =>
  function loopOverLaunch(kernel) {
    if (!kernel.wholeWorkgroups) return { ...kernel, body: loopOverThreads(kernel, optimize) };
    const isCommon = (leaf: Expr): boolean => {
      if (leaf.kind === 'input') return !THREAD_IDS.has(leaf.name);
      const variable = leaf.kind === 'load' ? leaf.place.root : leaf.kind === 'imageLoad' ? leaf.image : undefined;
      const parameter = variable && described.parameters[kernel.parameters.indexOf(variable)];
      return !parameter || parameter.kind === 'uniform' || parameter.access === 'read';
    };
    const group = new Workgroup(kernel, cutAtBarriers(kernel, isCommon), false);
    const body = forEachId('workgroupId', vectorInput('numWorkgroups'), kernel.span, (id, out) => group.run(id, out));
    return { ...kernel, body };
  };

/** The same, in the order that the checker chooses. Threads that cannot see their workgroup each get one of their own. */
export function loopAsChecked(kernel: Kernel): Kernel {
  const { span } = kernel;
  const out = new Emitter(span);
  const loop = { kind: 'loop', label: { name: 'launch' }, body: [], continuing: [], span } as const;
  out.emit(breakUnless(askHost(out, 'more', callHost('nextWorkgroup', [], span), BOOL), loop));
  const id = [...'xyz'].map((axis, k) => askHost(out, `workgroupId_${axis}`, callHost('workgroupId', [k], span)));
  const group = new Workgroup(kernel, cutAtBarriers(kernel), true).run(id, out);
  return { ...kernel, body: [{ ...loop, body: [...out.statements, ...group] }] };
}

/** Most small kernels index their buffers by the thread's own number. One test a run then stands for those bounds checks. */
function loopOverThreads(kernel: Kernel, optimize: boolean): Block {
  const { body, span } = kernel;
  const counts = vectorInput('threadCount');
  const loop = (code: Block): Block =>
    forEachId('globalId', counts, span, (globalId) => withInputs({ globalId }).block(untilReturn(code, span)));
  if (!optimize || sizeOf(body) > LARGEST_COPIED) return loop(body);

  const ownership = new Ownership(kernel);
  const assumed = new Map<Variable, Numbering>();
  const trusting = mapPlaces(body, (place): Place => {
    const [step, ...rest] = place.path;
    if (place.root.space !== 'buffer' || step?.kind !== 'index' || step.inRange) return place;
    const numbering = ownership.numberingOf(step.index);
    if (!numbering || !sameNumbering(assumed.get(place.root) ?? numbering, numbering)) return place;
    assumed.set(place.root, numbering);
    return { ...place, path: [{ ...step, inRange: true }, ...rest] };
  });
  const tests = [...assumed].map(([buffer, numbering]) => staysBelow(kernel, numbering, lengthOf(buffer)));
  return tests.length === 0 ? loop(body) : [when(allOf(tests), loop(trusting), span, loop(body))];
}
