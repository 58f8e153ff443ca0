// Atomic additions to a small buffer queue up behind one another. A workgroup can add into a copy of its own in shared
// memory, and then add that to the buffer. Nothing can tell, so long as the kernel never reads what the buffer holds.
import { int } from '../../ir/arithmetic.js';
import { allOf, binary, extend, member, placeOf, read, vectorInput, zero } from '../../ir/build.js';
import { Emitter } from '../../ir/emitter.js';
import type { Block, Expr, Kernel, Place, Statement, Variable } from '../../ir/nodes.js';
import { rewriteStatements } from '../../ir/rewrite.js';
import { assign, safeIndex, untilReturn, when } from '../../ir/statements.js';
import { arrayType, I32, memberType, scalarOf, scalarType } from '../../ir/types.js';
import { walkStatements } from '../../ir/walk.js';
import { threadsIn } from '../../ir/formulas.js';

/** In elements. A longer buffer has its additions spread thinly enough, and takes them directly. */
const LONGEST_COPY = 1024;
/** Keeps the copies within the shared memory that every device has. */
const MOST_COPIES = 3;

/** The buffers of atomic scalars that the kernel only adds to or subtracts from, with no use of the result. */
export function accumulatorsOf(kernel: Kernel): Variable[] {
  if (kernel.shared.length > 0) return [];
  const onlyAdded = new Map<Variable, boolean>();
  walkStatements(kernel.body, (statement) => {
    if (statement.kind !== 'atomic') return;
    const { operation, place, result } = statement;
    const adds = (operation === 'add' || operation === 'sub') && !result && place.path.length === 1;
    onlyAdded.set(place.root, adds && (onlyAdded.get(place.root) ?? true));
  });
  return kernel.parameters.filter((buffer) => onlyAdded.get(buffer)).slice(0, MOST_COPIES);
}

const lengthOf = (buffer: Variable): Expr => ({ kind: 'length', type: I32, buffer });
const isShort = (buffer: Variable): Expr => binary('<=', lengthOf(buffer), int(LONGEST_COPY));

/** For a kernel that has its workgroup size, and no barriers. */
export function privatiseAtomics(kernel: Kernel): Kernel {
  const { span } = kernel;
  const copies = new Map(
    accumulatorsOf(kernel).map((buffer): [Variable, Variable] => [
      buffer,
      { name: `${buffer.name}_copy`, type: arrayType(memberType(buffer.type), LONGEST_COPY), space: 'shared', span },
    ]),
  );
  if (copies.size === 0) return kernel;

  const redirected = rewriteStatements(kernel.body, (statement) => {
    const copy = statement.kind === 'atomic' && copies.get(statement.place.root);
    if (!copy) return statement;
    // What lands between the buffer's end and the copy's is never added to the buffer.
    const inCopy = { ...statement, place: { ...statement.place, root: copy } };
    return when(isShort(statement.place.root), [inCopy], statement.span, [statement]);
  });
  const inLaunch = [0, 1, 2].map((k) =>
    binary('<', member(vectorInput('globalId'), k), member(vectorInput('threadCount'), k)),
  );
  const work = untilReturn(redirected, span);
  const body = [
    ...(kernel.wholeWorkgroups ? work : [when(allOf(inLaunch), work, span)]),
    ...[...copies].map(([buffer, copy]) => when(isShort(buffer), addCopy(kernel, buffer, copy), span)),
  ];
  return { ...kernel, shared: [...copies.values()], wholeWorkgroups: true, body };
}

function addCopy({ workgroupSize, span }: Kernel, buffer: Variable, copy: Variable): Block {
  const out = new Emitter(span);
  out.emit({ kind: 'barrier', memory: 'shared', span });
  const counter = out.local('k', { kind: 'input', type: I32, name: 'localIndex' });
  const at = (root: Variable): Place => extend(placeOf(root, span), safeIndex(read(counter)));
  const sum: Variable = { name: 'sum', type: scalarType(scalarOf(memberType(buffer.type))), space: 'value', span };
  const add: Statement = { kind: 'atomic', operation: 'add', place: at(buffer), args: [read(sum)], span };
  out.emit({
    kind: 'loop',
    label: { name: 'elements' },
    condition: binary('<', read(counter), lengthOf(buffer)),
    body: [
      { kind: 'atomic', operation: 'load', place: at(copy), args: [], result: sum, span },
      when(binary('!=', read(sum), zero(sum.type)), [add], span),
    ],
    continuing: [assign(counter, binary('+', read(counter), threadsIn(workgroupSize!)), span)],
    span,
  });
  return out.statements;
}
