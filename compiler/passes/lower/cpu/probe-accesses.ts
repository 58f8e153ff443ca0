// Tells the checker of each access that may race or be out of range, and of each iteration of a thread's loop.
import type { KernelInterface } from '../../../../runtime/core/format.js';
import type { CheckSite } from '../../../../runtime/cpu/program.js';
import { plus } from '../../../ir/arithmetic.js';
import { allOf, isBelow, limitOf, load, unary } from '../../../ir/build.js';
import { cached } from '../../../ir/collections.js';
import { lowerLazily, type Emitter } from '../../../ir/emitter.js';
import type { Expr, Kernel, Place, Statement, Step, Variable } from '../../../ir/nodes.js';
import { rewriteBodies, rewriteLoops } from '../../../ir/rewrite.js';
import { locate, type Span } from '../../../ir/span.js';
import { when } from '../../../ir/statements.js';
import type { StructType } from '../../../ir/types.js';
import { stepsOf } from '../../../ir/walk.js';
import { addressOf, fixedMember, inUnits } from '../../../memory/address.js';
import type { Pass } from '../../run.js';
import { holdsCut } from '../cut/facts.js';
import { callHost } from './host.js';
import { locateTexel } from './texels.js';
import { partsThatMatter } from '../../../analysis/used-fields.js';

/** Numbers the places in the source that checked code reports on. */
export class CheckSites {
  readonly list: CheckSite[] = [];
  private readonly numbers = new Map<string, number>();

  numberOf(span: Span, details?: Partial<CheckSite>): number {
    const site = { ...locate(span), ...details };
    return cached(this.numbers, JSON.stringify(site), () => this.list.push(site) - 1);
  }
}

/** A loop in which threads meet is the schedule's, and is counted there. */
export const probeLoops = (kernel: Kernel): Kernel =>
  rewriteLoops(kernel, (loop) =>
    holdsCut(loop) ? loop : { ...loop, body: [callHost('step', [], loop.span), ...loop.body] },
  );

type Access = NonNullable<CheckSite['access']>;

interface Probe extends Record<'indices' | 'lengths' | 'tests', Expr[]> {
  readonly variable: Variable;
  readonly at: Span;
  readonly hasFallback?: boolean;
  /** The offset and size of each part, if it is in range. */
  readonly touched: () => [Expr, number][];
}

/** Afterwards no index counts as in range, even in a kernel that opted out of bounds checks. */
export const probeAccesses = (described: KernelInterface, sites: CheckSites): Pass =>
  function probeAccesses(kernel) {
    const partsOf = partsThatMatter(kernel);
    // Only memory that the kernel writes, and that threads share, can have a race.
    const written = described.parameters.map(
      (each, k) => 'access' in each && each.access !== 'read' && kernel.parameters[k],
    );
    const memories = [...written, ...kernel.shared];

    function emit(
      { variable, at, indices, lengths, tests, touched, hasFallback }: Probe,
      details: Partial<CheckSite>,
      out: Emitter,
    ): void {
      const { span } = out;
      const memory = memories.includes(variable) ? memories.indexOf(variable) : undefined;
      if (memory === undefined && tests.length === 0) return;
      const site = sites.numberOf(at, { ...details, name: variable.name, memory });
      const touches = memory === undefined ? [] : touched().map((part) => callHost('touch', [site, ...part], span));
      const report = hasFallback ? [] : [callHost('outOfRange', [site, ...indices, ...lengths], span)];
      out.emit(...(tests.length === 0 ? touches : [when(unary('!', allOf(tests)), report, span, touches)]));
    }

    function probePlace(original: Place, access: Access, out: Emitter): Place {
      const { root, span, hasFallback } = original;
      const [indices, lengths, tests]: Expr[][] = [[], [], []];
      const names: (string | null)[] = [];
      const path = stepsOf(original).map(([step, outer]): Step => {
        names.push(step.kind === 'field' ? (outer as StructType).fields[step.field].name : null);
        if (step.kind === 'field') return step;
        const index = out.temporary('index', step.index);
        indices.push(index);
        lengths.push(limitOf(root, outer));
        if (fixedMember(outer, step) === undefined) tests.push(isBelow(index, lengths.at(-1)!));
        return { kind: 'index', index, inRange: false };
      });
      const touched = (): [Expr, number][] =>
        partsOf(original, access === 'read').map(([offset, size]) => [
          plus(inUnits(addressOf(root.type, path), 1), offset),
          size,
        ]);
      emit({ variable: root, at: span, indices, lengths, tests, touched, hasFallback }, { access, path: names }, out);
      return { ...original, path };
    }

    function probeTexel<T extends { image: Variable; at: Expr; span: Span }>(node: T, access: Access, out: Emitter): T {
      const at = out.temporary('at', node.at);
      const texel = locateTexel(node.image, at, out);
      emit({ ...texel, variable: node.image, at: node.span, touched: () => [[texel.number, 1]] }, { access }, out);
      return { ...node, at, inRange: false };
    }

    const probeRead = (expr: Expr, out: Emitter): Expr => {
      if (expr.kind === 'imageLoad') return probeTexel(expr, 'read', out);
      const isProbed = expr.kind === 'load' && (expr.place.path.length > 0 || expr.place.root.space === 'shared');
      return isProbed ? load(probePlace(expr.place, 'read', out)) : expr;
    };
    // A value is worked out first, and even if its store is then dropped.
    const probeWrite = (each: Statement, out: Emitter): Statement => {
      if (each.kind === 'imageStore')
        return probeTexel({ ...each, texel: out.temporary('value', each.texel) }, 'write', out);
      if (each.kind === 'atomic')
        return {
          ...each,
          place: probePlace(each.place, `atomic ${each.operation === 'load' ? 'read' : 'write'}`, out),
        };
      if (each.kind !== 'store' || (each.place.root.space === 'local' && each.place.path.length === 0)) return each;
      return { ...each, value: out.temporary('value', each.value), place: probePlace(each.place, 'write', out) };
    };
    return rewriteBodies(kernel, (body) => lowerLazily(body, probeRead, probeWrite));
  };
