// The calls of the checker that checked code has on top of the fast code.
import type { CheckSite } from '../../../runtime/cpu/program.js';
import { layoutOf } from '../../analysis/layout.js';
import type { Place, StatementOf, Variable } from '../../ir/nodes.js';
import { locate, type Span } from '../../ir/span.js';
import { memberType } from '../../ir/types.js';
import { byteOffsetOf, type Address } from './memory.js';
import type { Scalar } from './scalars.js';
import type { Unit } from './unit.js';

type AccessKind = NonNullable<CheckSite['access']>;

export class Probes {
  readonly sites: CheckSite[] = [];
  private readonly numbers = new Map<string, number>();

  constructor(private readonly unit: Unit) {}

  private site(span: Span, details?: Partial<CheckSite>): number {
    const site = { ...locate(span), ...details };
    const key = JSON.stringify(site);
    if (!this.numbers.has(key)) this.numbers.set(key, this.sites.push(site) - 1);
    return this.numbers.get(key)!;
  }

  /** Only memory that the kernel writes, and that threads share, can have a race. */
  private memoryOf(variable: Variable): number | undefined {
    const { parameters, shared } = this.unit.kernel;
    if (variable.space === 'shared') return parameters.length + shared.indexOf(variable);
    if (variable.space !== 'buffer' && variable.space !== 'image') return undefined;
    const parameter = this.unit.parameter(variable);
    return 'access' in parameter && parameter.access !== 'read' ? parameters.indexOf(variable) : undefined;
  }

  private record(
    span: Span,
    details: Partial<CheckSite>,
    guards: readonly string[],
    touched: string,
    indices: readonly string[],
    lengths: readonly string[],
  ): void {
    const mayRace = details.memory !== undefined;
    if (!mayRace && guards.length === 0) return;
    const site = this.site(span, details);
    const calls = mayRace ? [`checker.touch(${site}, ${touched});`] : [];
    if (guards.length > 0) {
      calls.unshift(
        `if (!(${guards.join(' && ')})) checker.outOfRange(${site}, [${indices.join(', ')}], [${lengths.join(', ')}]);`,
      );
    }
    this.unit.code.line(calls.join(' else '));
  }

  access(place: Place, access: AccessKind, address: Address, indices: string[], lengths: string[]): void {
    const { root } = place;
    let { type } = root;
    const path = place.path.map((step) => {
      const field = step.kind === 'field' && type.kind === 'struct' ? type.fields[step.field].name : null;
      type = memberType(type, step.kind === 'field' ? step.field : 0);
      return field;
    });
    const details = { access, name: root.name, memory: this.memoryOf(root), path };
    const touched = `${byteOffsetOf(address)}, ${layoutOf(place.type).size}`;
    this.record(place.span, details, address.guards, touched, indices, lengths);
  }

  texel(
    { image, span }: { image: Variable; span: Span },
    access: AccessKind,
    guards: string[],
    texel: string,
    at: string[],
    size: string[],
  ): void {
    this.record(span, { access, name: image.name, memory: this.memoryOf(image) }, guards, `${texel}, 1`, at, size);
  }

  /** Works a float result out here, and reports it if it is not finite. */
  float(result: Scalar, operands: readonly string[]): Scalar {
    const { unit } = this;
    const held = unit.hold(result);
    const site = this.site(unit.code.span);
    unit.code.line(`if (${held.code} * 0 !== 0) checker.notFinite(${[site, held.code, ...operands].join(', ')});`);
    return held;
  }

  divisor(divisor: string): void {
    this.unit.code.line(`if (${divisor} === 0) checker.zeroDivisor(${this.site(this.unit.code.span)});`);
  }

  step(): void {
    this.unit.code.line(`checker.step(${this.site(this.unit.code.span)});`);
  }

  barrier({ span, memory }: StatementOf<'barrier'>, waiting?: string): void {
    this.unit.code.line(`checker.barrier(${this.site(span)}, '${memory}'${waiting ? `, ${waiting}` : ''});`);
  }
}
