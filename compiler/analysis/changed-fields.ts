import type { Block, Expr, Place, Variable } from '../ir/nodes.js';
import { memberCount, memberType } from '../ir/types.js';
import { walkStatements } from '../ir/walk.js';

/**
 * Which fields of an owned struct element may change. A field that is only ever given its own value does not, as in
 * `p[i] = { ...p[i], life }`, or when a copy is stored back.
 */
export function changedFields(body: Block, buffer: Variable): Set<number> {
  const initial = new Map<Variable, Expr>();
  const stores: { place: Place; value: Expr }[] = [];
  walkStatements(body, (statement) => {
    if ('variable' in statement) initial.set(statement.variable, statement.value);
    else if (statement.kind === 'store') stores.push(statement);
  });
  const reaches = ({ root, path }: Place, field: number): boolean => {
    const step = path.at(root === buffer ? 1 : 0);
    return step?.kind !== 'field' || step.field === field;
  };

  /** Whether that field of the struct is a copy of the element's. */
  const carries = (whole: Expr, field: number): boolean => {
    if (whole.kind === 'construct') return isCopy(whole.parts[field], field);
    if (whole.kind !== 'load') return false;
    const { root, path } = whole.place;
    if (root === buffer) return path.length === 1;
    const value = path.length === 0 ? initial.get(root) : undefined;
    const isOverwritten = stores.some(({ place }) => place.root === root && reaches(place, field));
    return value !== undefined && !isOverwritten && carries(value, field);
  };
  const isCopy = (expr: Expr, field: number): boolean => {
    if (expr.kind === 'member')
      return expr.of.type.kind === 'struct' && expr.index === field && carries(expr.of, field);
    if (expr.kind !== 'load') return false;
    const { root, path } = expr.place;
    const last = path.at(-1);
    if (!last) return root.space === 'value' && initial.has(root) && isCopy(initial.get(root)!, field);
    if (last.kind !== 'field' || last.field !== field) return false;
    return carries({ ...expr, place: { ...expr.place, path: path.slice(0, -1) } }, field);
  };

  const changes = ({ place, value }: (typeof stores)[number], field: number): boolean => {
    if (place.root !== buffer || !reaches(place, field)) return false;
    return place.path.length === 1 ? !carries(value, field) : place.path.length > 2 || !isCopy(value, field);
  };
  const fields = Array.from({ length: memberCount(memberType(buffer.type))! }, (_, field) => field);
  return new Set(fields.filter((field) => stores.some((store) => changes(store, field))));
}
