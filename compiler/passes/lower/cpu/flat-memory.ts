// Puts what cannot be a few scalar variables into flat arrays, one for each type of scalar in it: buffers, uniforms,
// shared memory, tables, and whatever is large or indexed at run time.
import type { KernelInterface, StoredKind } from '../../../../runtime/core/format.js';
import { slotsOf } from '../../../../runtime/core/layout.js';
import { SCALARS } from '../../../../runtime/core/scalar-table.js';
import { plus, times } from '../../../ir/arithmetic.js';
import { construct, extend, load, member, placeOf, read, zero, convert, limitOf } from '../../../ir/build.js';
import { cached } from '../../../ir/collections.js';
import { Emitter, lowerLazily } from '../../../ir/emitter.js';
import type { Block, Constant, Expr, Kernel, Place, Statement, Step, Variable } from '../../../ir/nodes.js';
import { rewriteBodies } from '../../../ir/rewrite.js';
import { fromScalars, scalarCount, scalarsOf } from '../../../ir/scalars-of.js';
import { countedLoop, elementAt, safeIndex, stepTo, storeTo } from '../../../ir/statements.js';
import { arrayType, I32, membersOf, memberType, scalarType, type Type } from '../../../ir/types.js';
import { allBodies, indicesOf, walkPlaces } from '../../../ir/walk.js';
import { addressOf, inUnits, layoutAt } from '../../../memory/address.js';
import { layoutOf, offsetOf } from '../../../memory/layout.js';
import type { Pass } from '../../run.js';
import { callHost } from './host.js';
import { arrayOfSize, hasConstLength, lengthFormula, operation, roundedUpQuotient } from '../../../ir/formulas.js';
import { isNarrowKind, isPackedSpace, unpacked } from '../../../memory/narrow.js';
import type { Formula } from '../../../../runtime/constants/format.js';

/** Such a value stays in memory and is copied by a loop. */
export const isLarge = (type: Type): boolean =>
  (type.kind === 'array' || type.kind === 'struct') && scalarCount(type) > 64;

/** Tells the variables that must be in memory, for how the blocks use them. */
export function memoryTest(blocks: readonly Block[]): (variable: Variable) => boolean {
  const indexed = new Set<Variable>();
  const isVarying = (step: Step): boolean => step.kind === 'index' && step.index.kind !== 'literal';
  for (const block of blocks) walkPlaces(block, ({ root, path }) => path.some(isVarying) && indexed.add(root));
  return (each) => (each.space !== 'value' && each.space !== 'local') || indexed.has(each) || isLarge(each.type);
}

/** Afterwards each access of memory is one scalar, at one index. Every index must be in range already. */
export const flattenMemory = (described: KernelInterface): Pass =>
  function flattenMemory(kernel) {
    const memory = new FlatMemory(kernel, described);
    const { body } = rewriteBodies(kernel, (block) => lowerLazily(block, memory.lowerExpr, memory.lowerStatement));
    return { ...kernel, shared: [], constants: memory.tables, body: [...memory.prologue.statements, ...body] };
  };

function bytesIn(type: Type): Formula {
  if (type.kind !== 'array') return layoutOf(type).size;
  const { element } = type;
  return operation('*', lengthFormula(type), element.kind === 'array' ? bytesIn(element) : offsetOf(type, 1));
}

const heldType = (root: Variable): Type => (isPackedSpace(root) ? root.type : unpacked(root.type));

class FlatMemory {
  readonly tables: Constant[] = [];
  /** Reads each uniform once. */
  readonly prologue: Emitter;
  private readonly uniforms = new Map<string, Expr>();
  private readonly arrays = new Map<Variable, Partial<Record<StoredKind, Variable>>>();
  private readonly isInMemory: (variable: Variable) => boolean;

  constructor(
    private readonly kernel: Kernel,
    private readonly described: KernelInterface,
  ) {
    this.prologue = new Emitter(kernel.span);
    this.isInMemory = memoryTest(allBodies(kernel));
  }

  /** A large value is left as it is, until a member is taken from it or it is stored. */
  readonly lowerExpr = (expr: Expr, out: Emitter): Expr => {
    if (expr.kind === 'member' && isLarge(expr.of.type)) return this.memberOf(expr.of, expr.index, out);
    return expr.kind === 'load' && this.isInMemory(expr.place.root) ? this.read(expr.place, out) : expr;
  };

  readonly lowerStatement = (statement: Statement, out: Emitter): Statement | Block => {
    if (statement.kind !== 'let' && statement.kind !== 'var' && statement.kind !== 'store') return statement;
    const place = statement.kind === 'store' ? statement.place : placeOf(statement.variable);
    if (!this.isInMemory(place.root)) return statement;
    const { value, span } = statement;
    // The parts of a large value may read what it replaces.
    const mayOverlap = statement.kind === 'store' && value.kind === 'construct' && isLarge(value.type);
    const first = mayOverlap ? placeOf({ name: 'temporary', type: value.type, space: 'static', span }) : place;
    this.write(first, value, out);
    if (mayOverlap) this.write(place, load(first), out);
    return [];
  };

  private memberOf(large: Expr, k: number, out: Emitter): Expr {
    return large.kind === 'load' ? this.read(extend(large.place, stepTo(large.type, k)), out) : member(large, k);
  }

  private read(place: Place, out: Emitter): Expr {
    if (isLarge(place.type)) return load(place);
    const { name, space } = place.root;
    const elements = this.elementsOf(place, out);
    return fromScalars(place.type, (k, suffix) => {
      const [value, index] = [load(elements[k]), space === 'uniform' && indicesOf(elements[k])[0]];
      if (!index || index.kind !== 'literal') return value;
      const key = JSON.stringify([value.type, index.value]);
      return cached(this.uniforms, key, () => read(this.prologue.bind(name + suffix, value)));
    });
  }

  private write(place: Place, value: Expr, out: Emitter): void {
    const { type, root, path } = place;
    const { span } = out;
    if (!isLarge(type)) {
      const scalars = type.kind === 'scalar' ? [value] : scalarsOf(value, out);
      return this.elementsOf(place, out).forEach((element, k) => out.emit(storeTo(element, scalars[k], span)));
    }
    if (value.kind === 'zero' && path.length === 0) {
      const scalars = new Set(
        slotsOf(layoutAt(heldType(root), type.kind === 'array' ? [safeIndex(0)] : [])).map(([, scalar]) => scalar),
      );
      return scalars.forEach((scalar) => out.emit(callHost('clear', [], span, this.arrayOf(root, scalar))));
    }
    const to = out.temporaryIndices(place);
    const from = value.kind === 'load' ? load(out.temporaryIndices(value.place)) : value;
    if (type.kind !== 'array' || from.kind === 'construct')
      return membersOf(type).forEach((k) => this.write(extend(to, stepTo(type, k)), this.memberOf(from, k, out), out));
    const copy = (k: Expr, inner: Emitter): Block => {
      const element =
        from.kind === 'load' ? this.read(extend(from.place, safeIndex(k)), inner) : zero(memberType(type));
      this.write(extend(to, safeIndex(k)), element, inner);
      return [];
    };
    out.emit(...countedLoop(this.lowerExpr(limitOf(root, type), out), span, copy));
  }

  /** The rows that threads save of an array that a `Const` sizes have no fixed stride, so they count as one long array. */
  private asOneRow(root: Variable, path: readonly Step[], out: Emitter): [Type, readonly Step[]] {
    const type = heldType(root);
    const row = type.kind === 'array' && type.element;
    const [outer, inner, ...rest] = path;
    if (!row || !hasConstLength(row) || outer.kind !== 'index' || inner.kind !== 'index') return [type, path];
    const first = times(outer.index, this.lowerExpr(limitOf(root, row), out));
    return [row, [safeIndex(plus(first, convert(inner.index, 'i32'))), ...rest]];
  }

  /** Where each scalar of the place lies. */
  private elementsOf({ root, path }: Place, out: Emitter): Place[] {
    const { offset, terms } = addressOf(...this.asOneRow(root, path, out));
    const parameter = this.described.parameters[this.kernel.parameters.indexOf(root)];
    const slots = slotsOf(
      layoutAt(heldType(root), path),
      offset + (parameter?.kind === 'uniform' ? parameter.offset : 0),
    );
    const bases: Record<number, Expr> = {};
    return slots.map(([at, scalar]) => {
      const { size } = SCALARS[scalar];
      const base = (bases[size] ??= inUnits({ offset: 0, terms }, size));
      if (slots.length > 1) bases[size] = out.temporary('at', base);
      return elementAt(this.arrayOf(root, scalar), plus(bases[size], at / size));
    });
  }

  private arrayOf(root: Variable, scalar: StoredKind): Variable {
    const { type, space, view } = root;
    if (view || (space === 'static' && type.kind === 'array' && type.element.kind === 'scalar' && !type.stored))
      return root;
    return (cached(this.arrays, root, () => ({}))[scalar] ??= this.makeArray(root, scalar));
  }

  /** What the host gave is seen through views. Any other memory has an array for each type, with gaps for the rest. */
  private makeArray(root: Variable, scalar: StoredKind): Variable {
    const [element, stored] = isNarrowKind(scalar) ? [I32, scalar] : [scalarType(scalar)];
    if (root.space === 'buffer' || root.space === 'uniform')
      return { ...root, type: { ...arrayType(element), stored }, view: { of: root } };
    const [layout, { size }] = [layoutOf(heldType(root)), SCALARS[scalar]];
    const type = { ...arrayOfSize(element, roundedUpQuotient(bytesIn(heldType(root)), size), root), stored };
    const table = this.kernel.constants.find(({ variable }) => variable === root);
    if (!table) return { ...root, type, space: 'static' };
    const [values, elements] = [scalarsOf(table.value), new Array<Expr>(type.length!).fill(zero(element))];
    slotsOf(layout).forEach(([at, kind], k) => kind === scalar && (elements[at / size] = values[k]));
    this.tables.push({ variable: { ...root, type }, value: construct(type, elements) });
    return this.tables.at(-1)!.variable;
  }
}
