// A kernel may touch more columns than a GPU has bindings. Some then lie one after another in a buffer that they share.
import type { MergedColumns } from '../../../../runtime/core/format.js';
import { SCALARS } from '../../../../runtime/core/scalar-table.js';
import { accessesOf } from '../../../analysis/access.js';
import { plus } from '../../../ir/arithmetic.js';
import { follow, load, placeOf, read } from '../../../ir/build.js';
import { lowerExpressions, type Emitter } from '../../../ir/emitter.js';
import type { Kernel, Place, Variable } from '../../../ir/nodes.js';
import { safeIndex, storeTo } from '../../../ir/statements.js';
import { arrayType, containsType, I32, typeKey, U32 } from '../../../ir/types.js';
import { someStatement } from '../../../ir/walk.js';
import { addressOf, inUnits } from '../../../memory/address.js';
import { memberLayout } from '../../../memory/layout.js';
import { fromWords, toWords, usedWords } from '../../../memory/words.js';
import { guardBounds } from '../bounds.js';
import { holdsNarrow } from '../../../memory/narrow.js';
import { typeName } from '../../../../runtime/core/type-name.js';

/** The storage buffers that every WebGPU and OpenGL 4.3 device gives a shader. */
const MAX_BINDINGS = 8;
/** In bytes. Every word of a field that moves as words is spelled out. */
const LARGEST_AS_WORDS = 256;
/** No parameter of the source can have this name. */
const MERGED = 'merged columns';

export const hasMergedColumns = ({ parameters }: Kernel): boolean => parameters.some(({ name }) => name === MERGED);

const sizeOf = (column: Variable): number => memberLayout(column.type).size;

/** Columns of any types can share an array of words. The others can join only those of their own type. */
const movesAsWords = (column: Variable): boolean =>
  sizeOf(column) <= LARGEST_AS_WORDS &&
  !holdsNarrow(column.type) &&
  !containsType(column.type, (part) => part.kind === 'atomic' || ('scalar' in part && SCALARS[part.scalar].size !== 4));

/** As few columns as will do, and those that cost least to copy: one that is written is copied back too. */
function chooseGroups(kernel: Kernel): Variable[][] {
  const accesses = accessesOf(kernel.body);
  const bound = kernel.parameters.filter((each) => each.space === 'buffer' && accesses.has(each));
  let excess = bound.length + Number(someStatement(kernel.body, ({ kind }) => kind === 'log')) - MAX_BINDINGS;
  const cost = (column: Variable): number => sizeOf(column) * (accesses.get(column) === 'read' ? 1 : 2);
  const groups = new Map<string, Variable[]>();
  for (const column of bound.filter(({ columnOf }) => columnOf).sort((a, b) => cost(a) - cost(b))) {
    if (excess <= 0) break;
    // Only what is loaded from read-only memory counts as uniform, and so may steer a barrier.
    const staysReadOnly = kernel.wholeWorkgroups && accesses.get(column) === 'read';
    const key = `${staysReadOnly} ${movesAsWords(column) ? 'words' : typeKey(column.type) + typeName(memberLayout(column.type))}`;
    if (groups.get(key)?.push(column)) excess--;
    else groups.set(key, [column]);
  }
  return [...groups.values()].filter((group) => group.length > 1);
}

/** Appends each shared buffer to the parameters, and a uniform with each column's start in it. Runs after `splitColumns`. */
export function mergeColumns(kernel: Kernel): { kernel: Kernel; merges?: MergedColumns[] } {
  const groups = kernel.parameters.some(({ columnOf }) => columnOf) ? chooseGroups(kernel) : [];
  if (groups.length === 0) return { kernel };
  const accesses = accessesOf(kernel.body);
  const parameters = [...kernel.parameters];
  const homes = new Map<Variable, { buffer: Variable; start: Variable }>();
  const merges = groups.map((group): MergedColumns => {
    const [{ type, span }] = group;
    const buffer: Variable = {
      name: MERGED,
      type: movesAsWords(group[0]) ? arrayType(U32) : type,
      space: 'buffer',
      span,
    };
    return {
      parameter: parameters.push(buffer) - 1,
      columns: group.map((column) => {
        const start: Variable = { name: `${column.name} offset`, type: I32, space: 'uniform', span };
        homes.set(column, { buffer, start });
        return {
          parameter: parameters.indexOf(column),
          start: parameters.push(start) - 1,
          access: accesses.get(column)!,
        };
      }),
    };
  });

  /** The place's element or first word in the shared buffer, and those after. */
  const locate = ({ root, path, span }: Place, out: Emitter): ((offset: number) => Place) => {
    const { buffer, start } = homes.get(root)!;
    const asWords = movesAsWords(root);
    const address = addressOf(root.type, path);
    const at = out.temporary('at', plus(read(start), asWords ? inUnits(address, 4) : address.terms[0].index));
    return (offset) => follow(placeOf(buffer, span), [safeIndex(plus(at, offset)), ...(asWords ? [] : path.slice(1))]);
  };
  const body = lowerExpressions(
    // An index must stay within its own column, and one test serves all the words of an access.
    guardBounds({ lazySelect: false })(kernel).body,
    (expr, out) => {
      if (expr.kind !== 'load' || !homes.has(expr.place.root)) return expr;
      const at = locate(expr.place, out);
      return movesAsWords(expr.place.root) ? fromWords(expr.type, (word) => load(at(word))) : load(at(0));
    },
    (statement, out) => {
      if (!('place' in statement) || !homes.has(statement.place.root)) return statement;
      const at = locate(statement.place, out);
      if (statement.kind !== 'store' || !movesAsWords(statement.place.root)) return { ...statement, place: at(0) };
      const words = toWords(out.temporary('value', statement.value));
      return usedWords(statement.place.type).map((word, k) => storeTo(at(word), words[k], statement.span));
    },
  );
  return { kernel: { ...kernel, parameters, body }, merges };
}
