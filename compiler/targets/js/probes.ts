// The calls of the checker that checked code has on top of the fast code.
import type { Layout } from '../../../runtime/core/format.js';
import type { CheckSite } from '../../../runtime/cpu/program.js';
import { layoutOf } from '../../analysis/layout.js';
import type { Place, StatementOf, Variable } from '../../ir/nodes.js';
import { locate, type Span } from '../../ir/span.js';
import { memberType, type StructType, type Type } from '../../ir/types.js';
import { byteOffsetOf, shifted, type Address } from './memory.js';
import type { Scalar } from './scalars.js';
import type { Unit } from './unit.js';
import { usedFields } from './used-fields.js';

type AccessKind = NonNullable<CheckSite['access']>;

export class Probes {
  readonly sites: CheckSite[] = [];
  private readonly numbers = new Map<string, number>();
  private readonly usedFields = new Map<StructType, number[]>();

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
    touched: readonly string[],
    indices: readonly string[],
    lengths: readonly string[],
  ): void {
    const mayRace = details.memory !== undefined && touched.length > 0;
    if (!mayRace && guards.length === 0) return;
    const site = this.site(span, details);
    const calls = mayRace ? [`${touched.map((bytes) => `checker.touch(${site}, ${bytes})`).join(', ')};`] : [];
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
    const parts = access === 'read' ? this.usedParts(type) : [{ offset: 0, layout: layoutOf(type) }];
    const touched = parts.map(({ offset, layout }) => `${byteOffsetOf(shifted(address, offset))}, ${layout.size}`);
    this.record(place.span, details, address.guards, touched, indices, lengths);
  }

  private usedParts(type: Type): { offset: number; layout: Layout }[] {
    const layout = layoutOf(type);
    if (type.kind !== 'struct' || layout.kind !== 'struct') return [{ offset: 0, layout }];
    if (!this.usedFields.has(type)) this.usedFields.set(type, usedFields(this.unit.kernel, type));
    const used = this.usedFields.get(type)!;
    return used.length < type.fields.length ? used.map((index) => layout.fields[index]) : [{ offset: 0, layout }];
  }

  texel(
    { image, span }: { image: Variable; span: Span },
    access: AccessKind,
    guards: string[],
    texel: string,
    at: string[],
    size: string[],
  ): void {
    this.record(span, { access, name: image.name, memory: this.memoryOf(image) }, guards, [`${texel}, 1`], at, size);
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
