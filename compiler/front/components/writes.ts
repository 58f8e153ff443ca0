// `v.x = 1`, `v[axis] += 1` and `m[c][r] = s`. The checks of references see a store to the component. Then it becomes a
// store of the whole vector, which is all that the IR has.
import type { ts } from 'ts-morph';
import { binary, construct, literal, load, read, select, swizzle } from '../../ir/build.js';
import type { Block, Expr, Place, Statement, Variable } from '../../ir/nodes.js';
import { rewriteStatements } from '../../ir/rewrite.js';
import { memberType, scalarOf, type VectorType } from '../../ir/types.js';
import { AlreadyReported, fail, requireKernel, type Context } from '../lowering/context.js';
import type { Session } from '../lowering/session.js';
import { indexOf } from '../numbers/conversions.js';
import { PROBLEMS } from '../problems.js';
import { componentsNamed, stepInto } from '../values/members.js';
import { constant, describe, type ReferenceValue, type RuntimeValue, type Value } from '../values/values.js';
import { homeOf } from './homes.js';

const writers = new WeakMap<Session, Set<ts.Node>>();

/** Such a kernel inlines the helpers that give vectors, to see which objects they give. */
export const writesComponents = ({ session, attempt }: Context): boolean =>
  writers.get(session)?.has(attempt.origin) ?? false;

function componentIndex(cx: Context, { expr: { type } }: RuntimeValue, key: Value): Expr {
  if (key.kind !== 'constant' || typeof key.value !== 'string') return indexOf(cx, key);
  const components = type.kind === 'vector' ? componentsNamed(key.value, type.size) : undefined;
  if (!components) fail(cx, PROBLEMS.noSuchMember, `There is no component ${key.value} to assign to.`);
  if (components.length > 1)
    fail(cx, PROBLEMS.readOnly, `The swizzle ${key.value} is a new vector, so it cannot be assigned to.`, {
      fix: 'Assign to one component at a time.',
    });
  return indexOf(cx, constant(components[0]));
}

/** The places of a vector or matrix and of one of its components or columns. */
export function componentOf(cx: Context, object: RuntimeValue, key: Value): [ReferenceValue, ReferenceValue] {
  requireKernel(cx);
  if (!writesComponents(cx)) {
    writers.set(cx.session, (writers.get(cx.session) ?? new Set()).add(cx.attempt.origin));
    cx.attempt.retry = true;
  }
  const index = componentIndex(cx, object, key);
  const home = homeOf(cx, object.expr);
  if (!home)
    fail(cx, PROBLEMS.readOnly, `This ${describe(object)} is not in memory that a kernel can write.`, {
      fix: 'Give a copy of it a name first, as in const v = copy(…).',
    });
  const { type } = home.shape;
  // What inference knew of its numbers holds no longer.
  if (home.widen?.({ type }) === false) throw new AlreadyReported();
  const count = type.kind === 'vector' ? type.size : type.kind === 'matrix' ? type.columns : 0;
  const inRange = index.kind === 'literal' && Number(index.value) >= 0 && Number(index.value) < count;
  return [home, stepInto(cx, { ...home, shape: { type }, widen: undefined }, { kind: 'index', index, inRange })];
}

/** The vector that the place is a component of, if it is one. */
export function vectorAround(place: Place): Place | undefined {
  const path = place.path.slice(0, -1);
  const type = path.reduce((outer, step) => memberType(outer, step.kind === 'field' ? step.field : 0), place.root.type);
  return place.path.length > 0 && type.kind === 'vector' ? { ...place, path, type } : undefined;
}

export function storeWholeVectors(body: Block): Block {
  return rewriteStatements(body, (statement) => {
    const place = statement.kind === 'store' && vectorAround(statement.place);
    const step = statement.kind === 'store' && statement.place.path.at(-1);
    if (!place || !step || step.kind !== 'index') return statement;
    const { span } = statement;
    const lets: Statement[] = [];
    const temporary = (name: string, value: Expr): Expr => {
      if (value.kind === 'literal' || (value.kind === 'load' && value.place.path.length === 0)) return value;
      const variable: Variable = { name, type: value.type, space: 'value', span };
      lets.push({ kind: 'let', variable, value, span });
      return read(variable);
    };
    const index = temporary('axis', step.index);
    const value = index.kind === 'literal' ? statement.value : temporary('component', statement.value);
    const old = temporary('vector', load(place));
    const parts = Array.from({ length: (place.type as VectorType).size }, (_, k) => {
      if (index.kind === 'literal') return index.value === k ? value : swizzle(old, [k]);
      return select(binary('==', index, literal(scalarOf(index.type), k)), value, swizzle(old, [k]));
    });
    return [...lets, { ...statement, place, value: construct(place.type, parts) }];
  });
}
