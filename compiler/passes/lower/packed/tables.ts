// A byte has 256 values, and a workgroup of a large launch maps thousands of bytes. So where a stored byte follows from
// one that was loaded, the workgroup works out every answer once, and its threads look them up in shared memory.
import { AffineAnalysis } from '../../../analysis/affine.js';
import { int, plus, times } from '../../../ir/arithmetic.js';
import { binary, builtin, construct, convert, load, read } from '../../../ir/build.js';
import { Cloner } from '../../../ir/clone.js';
import { upTo } from '../../../ir/collections.js';
import { Emitter } from '../../../ir/emitter.js';
import type { Block, Expr, Kernel, StatementOf, Statement, Variable } from '../../../ir/nodes.js';
import { mapBlocks } from '../../../ir/rewrite.js';
import { assign, countedLoop, declare, elementAt, storeTo, when } from '../../../ir/statements.js';
import { arrayType, I32, U32 } from '../../../ir/types.js';
import { allBodies, walkExpressions, walkPlaces } from '../../../ir/walk.js';
import { extractField, fieldBits, shifted, uint } from '../../../memory/bit-fields.js';
import { evaluate } from '../../optimise/evaluate.js';
import { foldExpr } from '../../optimise/fold-expr.js';
import { hasLongLoop } from '../../optimise/loops.js';
import {
  byteAt,
  formulaOf,
  heldAt,
  sameFormula,
  withNamedBytes,
  withoutIdleCode,
  workOf,
  type Formula,
} from './byte-formulas.js';
import { ownBlocks } from './own-blocks.js';
import { sinkStores } from './sink-stores.js';

/** Of a table. A workgroup needs an invocation for each. */
export const TABLE_WORDS = 64;
const MOST_TABLES = 4;
const MOST_STORES = 16;
/** So many plain operations on integers take no longer than a look-up. */
const MOST_WORK_UNTABULATED = 6;

export interface Tabulated {
  readonly kernel: Kernel;
  /** Fills the tables. Every invocation of a workgroup must run it first. */
  readonly prologue: Block;
}

/** Look-ups keep a GPU's units for shifts and masks busy, and leave those for products idle. */
const byteTimes = (word: Expr, weights: Expr): Expr => builtin('dot4U8Packed', U32, word, weights);

/** Like `extractField`, for a kernel that has tables and may use dot products. */
export const extractKey: typeof extractField = (word, shift, kind) =>
  kind === 'u8'
    ? convert(byteTimes(word, foldExpr(shifted(uint(1), '<<', shift))), 'i32')
    : extractField(word, shift, kind);

/** For a kernel that does not observe its workgroup. `hasDots`: the shader is sure to have `dot4U8Packed`. */
export function tabulate(source: Kernel, hasDots = false): Tabulated {
  const unchanged = { kernel: source, prologue: [] };
  let [stores, loads] = [0, 0];
  walkExpressions(source.body, (each) => (loads += Number(each.kind === 'load' && !!byteAt(each.place))));
  walkPlaces(source.body, (place) => (stores += Number(!!byteAt(place))));
  stores -= loads;
  if (!loads || !stores || stores > MOST_STORES) return unchanged;
  const hasLoops = allBodies(source).some(hasLongLoop);

  const { body, keys } = withNamedBytes(source);
  const formulas = new Map<Formula, { table: Variable; words?: Expr }>();
  const lookUp = (store: StatementOf<'store'>, before: Block): Statement => {
    const formula = byteAt(store.place) && formulaOf(source, store, before, keys);
    if (!formula || workOf(formula.code) <= MOST_WORK_UNTABULATED) return store;
    let table = [...formulas].find(([other]) => sameFormula(formula, other))?.[1].table;
    if (!table) {
      if (formulas.size === MOST_TABLES) return store;
      const words = wordsOf(formula, source);
      // A formula is tried on bytes that the data may lack, or a guard keep from it, and for which a loop might never end.
      if (hasLoops && !words) return store;
      formulas.set(formula, { table: (table = newTable(store)), words });
    }
    const byte = fieldBits(read(formula.key), 'u8');
    const word = load(elementAt(table, convert(shifted(byte, '>>', 2), 'i32')));
    const shift = hasDots
      ? binary('&', byteTimes(uint(read(formula.key)), uint(8)), uint(31))
      : shifted(binary('&', byte, uint(3)), '<<', 3);
    const value = extractField(word, shift, 'u8');
    return { ...store, value };
  };
  const owned = ownBlocks(body, new AffineAnalysis({ ...source, body })).map(({ buffer }) => buffer);
  const visit = (block: Block, outer: Block): Block =>
    block.flatMap((each, k) => {
      const before = (): Block => [...outer, ...block.slice(0, k)];
      if (each.kind !== 'if')
        return each.kind === 'store' && each.place.root.space === 'buffer' ? lookUp(each, before()) : each;
      const sunk = sinkStores(each, (place) =>
        owned.includes(place.root) ? heldAt(place, before(), keys) : undefined,
      );
      const store = sunk && lookUp(sunk.store, [...before(), ...sunk.code]);
      return sunk && store !== sunk.store ? [...sunk.code, store!] : mapBlocks(each, (inner) => visit(inner, before()));
    });
  const lookingUp = visit(body, []);
  if (formulas.size === 0) return unchanged;
  const kernel = withoutIdleCode({ ...source, body: lookingUp });
  const { span } = source;
  const constants = [...source.constants];
  const own: Expr = { kind: 'input', type: I32, name: 'localIndex' };
  const fills = [...formulas].flatMap(([formula, { table, words }]) => {
    if (!words) return fill(table, own, formula);
    // Threads that read different parts of a constant take turns, so it had better be short.
    const variable: Variable = { ...table, name: `${table.name}_words`, space: 'constant' };
    constants.push({ variable, value: words });
    return storeTo(elementAt(table, own), load(elementAt(variable, own)), span);
  });
  return {
    kernel: { ...kernel, constants, shared: [...formulas.values()].map(({ table }) => table) },
    prologue: [when(binary('<', own, int(TABLE_WORDS)), fills, span), { kind: 'barrier', memory: 'shared', span }],
  };
}

const newTable = ({ place, span }: StatementOf<'store'>): Variable => ({
  name: `${place.root.name}_table`,
  type: arrayType(U32, TABLE_WORDS),
  space: 'shared',
  span,
});

/** Works out that word of the table. */
function fill(table: Variable, index: Expr, { key, kind, code }: Formula): Block {
  const out = new Emitter(table.span);
  const word = out.local('word', uint(0));
  const entries = countedLoop(4, out.span, (k) => {
    const byte = extractField(uint(plus(times(index, 4), k)), uint(0), kind);
    const copy = new Cloner().block([declare(key, byte), ...code]);
    const entry = fieldBits(read((copy.at(-1) as StatementOf<'let'>).variable), 'u8');
    return [...copy, assign(word, binary('|', read(word), shifted(entry, '<<', times(k, 8))), out.span)];
  });
  return [...out.statements, ...entries, storeTo(elementAt(table, index), read(word), out.span)];
}

/** The table, if the formula is a look-up in a constant, or is otherwise known at build time. */
function wordsOf({ key, kind, code }: Formula, kernel: Kernel): Expr | undefined {
  const bytes = new Uint8Array(4 * TABLE_WORDS);
  for (const byte of bytes.keys()) {
    const body = [declare(key, int(kind === 'i8' ? (byte << 24) >> 24 : byte)), ...code];
    const value = evaluate(body, (code.at(-1) as StatementOf<'let'>).variable, kernel);
    if (value?.kind !== 'literal') return undefined;
    bytes[byte] = Number(value.value);
  }
  const words = new DataView(bytes.buffer);
  return construct(
    arrayType(U32, TABLE_WORDS),
    upTo(TABLE_WORDS).map((k) => uint(words.getUint32(4 * k, true))),
  );
}
