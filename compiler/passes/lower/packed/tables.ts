// A byte has 256 values, and a workgroup of a large launch maps thousands of bytes. So where a stored byte follows from
// one that was loaded, the workgroup works out every answer once, and its threads look them up in shared memory.
import { accessesOf } from '../../../analysis/access.js';
import { AffineAnalysis, isKnownToHost, isUniform } from '../../../analysis/affine.js';
import { INTEGER_DIVISIONS } from '../../../builtins/operators.js';
import { int, plus, times } from '../../../ir/arithmetic.js';
import { binary, construct, convert, load, read } from '../../../ir/build.js';
import { Cloner } from '../../../ir/clone.js';
import { upTo } from '../../../ir/collections.js';
import { Emitter, lowerExpressions } from '../../../ir/emitter.js';
import { sameExpr, samePlace } from '../../../ir/equal.js';
import type { Block, Expr, ExprOf, Kernel, Place, Statement, StatementOf, Variable } from '../../../ir/nodes.js';
import { mapBlocks, rewriteStatements } from '../../../ir/rewrite.js';
import { assign, countedLoop, declare, elementAt, storeTo, when } from '../../../ir/statements.js';
import { arrayType, I32, isFloat, U32 } from '../../../ir/types.js';
import { allBodies, declaredIn, indicesOf, walkExpressions, walkPlaces } from '../../../ir/walk.js';
import { extractField, fieldBits, shifted, uint } from '../../../memory/bit-fields.js';
import { narrowAt } from '../../../memory/narrow.js';
import { structuredBody } from '../../optimise/coarsen.js';
import { removeDeadCode } from '../../optimise/dead-code.js';
import { foldConstants } from '../../optimise/fold.js';
import { hasLongLoop } from '../../optimise/loops.js';

/** Of a table. A workgroup needs an invocation for each. */
export const TABLE_WORDS = 64;
const MOST_TABLES = 4;
const MOST_STORES = 16;
/** So many plain operations on integers take no longer than a look-up. */
const MOST_WORK_UNTABULATED = 6;

type ByteKind = 'u8' | 'i8';

/** Code whose last statement declares its result. Of all that differs between threads, it reads only `key`. */
interface Formula {
  readonly key: Variable;
  readonly kind: ByteKind;
  readonly code: Block;
}

export interface Tabulated {
  readonly kernel: Kernel;
  /** Fills the tables. Every invocation of a workgroup must run it first. */
  readonly prologue: Block;
}

function byteAt(place: Place): ByteKind | undefined {
  const kind = place.root.space === 'buffer' && narrowAt(place);
  return kind === 'u8' || kind === 'i8' ? kind : undefined;
}

/** For a kernel that does not observe its workgroup. */
export function tabulate(source: Kernel): Tabulated {
  const unchanged = { kernel: source, prologue: [] };
  let [stores, loads] = [0, 0];
  walkExpressions(source.body, (each) => (loads += Number(each.kind === 'load' && !!byteAt(each.place))));
  walkPlaces(source.body, (place) => (stores += Number(!!byteAt(place))));
  stores -= loads;
  // A formula is tried on bytes that a guard may have kept from it, for which a loop might never end.
  if (!loads || !stores || stores > MOST_STORES || allBodies(source).some(hasLongLoop)) return unchanged;

  const { body, keys } = withNamedBytes(source);
  const formulas = new Map<Formula, Variable>();
  const lookUp = (store: StatementOf<'store'>, before: Block): Statement => {
    const formula = byteAt(store.place) && formulaOf(source, store, before, keys);
    if (!formula || workOf(formula.code) <= MOST_WORK_UNTABULATED) return store;
    let table = [...formulas].find(([other]) => sameFormula(formula, other))?.[1];
    if (!table && formulas.size === MOST_TABLES) return store;
    if (!table) formulas.set(formula, (table = newTable(store)));
    const byte = fieldBits(read(formula.key), 'u8');
    const word = load(elementAt(table, convert(shifted(byte, '>>', 2), 'i32')));
    const value = extractField(word, shifted(binary('&', byte, uint(3)), '<<', 3), 'u8');
    return { ...store, value };
  };
  const visit = (block: Block, outer: Block): Block =>
    block.map((each, k) => {
      const before = (): Block => [...outer, ...block.slice(0, k)];
      if (each.kind === 'if') return mapBlocks(each, (inner) => visit(inner, before()));
      return each.kind === 'store' && each.place.root.space === 'buffer' ? lookUp(each, before()) : each;
    });
  const kernel = removeDeadCode({ ...source, body: visit(body, []) });
  if (formulas.size === 0) return unchanged;
  const { span } = source;
  const constants = [...source.constants];
  const own: Expr = { kind: 'input', type: I32, name: 'localIndex' };
  const fills = [...formulas].flatMap(([formula, table]) => {
    const value = wordsOf(formula, source);
    if (!value) return fill(table, own, formula);
    // Threads that read different parts of a constant take turns, so it had better be short.
    const variable: Variable = { ...table, name: `${table.name}_words`, space: 'constant' };
    constants.push({ variable, value });
    return storeTo(elementAt(table, own), load(elementAt(variable, own)), span);
  });
  return {
    kernel: { ...kernel, constants, shared: [...formulas.values()] },
    prologue: [when(binary('<', own, int(TABLE_WORDS)), fills, span), { kind: 'barrier', memory: 'shared', span }],
  };
}

const newTable = ({ place, span }: StatementOf<'store'>): Variable => ({
  name: `${place.root.name}_table`,
  type: arrayType(U32, TABLE_WORDS),
  space: 'shared',
  span,
});

/** Gives a variable to each byte that a thread loads by its id. A load that is sure to give the same reads that again. */
function withNamedBytes(source: Kernel): { body: Block; keys: Map<Variable, ByteKind> } {
  const structured = structuredBody(source);
  const affine = new AffineAnalysis({ ...source, body: structured });
  const keys = new Map<Variable, ByteKind>();
  const named = lowerExpressions(structured, (expr, out) => {
    const kind =
      expr.kind === 'load' && expr.place.path.slice(1).every((step) => step.kind === 'field') && byteAt(expr.place);
    const form = kind && affine.of(indicesOf(expr.place)[0], 'globalId');
    if (!form || isUniform(form)) return expr;
    const key = out.bind('byte', expr);
    keys.set(key, kind);
    return read(key);
  });

  const share = (block: Block, outer: readonly [Place, Variable][]): Block => {
    let known = outer;
    return block.flatMap((each) => {
      if (each.kind === 'let' && keys.has(each.variable)) {
        const { place } = each.value as ExprOf<'load'>;
        const earlier = known.find(([other]) => samePlace(other, place))?.[1];
        known = [...known, [place, each.variable]];
        if (!earlier) return each;
        keys.delete(each.variable);
        return declare(each.variable, read(earlier));
      }
      const accesses = accessesOf([each]);
      const kept = known.filter(([{ root }]) => (accesses.get(root) ?? 'read') === 'read');
      const result = mapBlocks(each, (inner) => share(inner, each.kind === 'if' ? known : kept));
      known = kept;
      return result;
    });
  };
  return { body: share(named, []), keys };
}

/** `before`: the statements that have run whenever the store does. */
function formulaOf(
  kernel: Kernel,
  store: StatementOf<'store'>,
  before: Block,
  keys: ReadonlyMap<Variable, ByteKind>,
): Formula | undefined {
  const pure = rewriteStatements(before, (each) => {
    const isEffect =
      each.kind === 'store' ? each.place.root.space !== 'local' : ['atomic', 'imageStore'].includes(each.kind);
    return isEffect || (each.kind === 'let' && keys.has(each.variable)) ? [] : each;
  });
  const slice = removeDeadCode({
    ...kernel,
    body: [...pure, storeTo(elementAt(newTable(store), 0), store.value, store.span)],
  }).body;
  const result: Variable = { name: 'entry', type: store.value.type, space: 'value', span: store.span };
  const code = [...slice.slice(0, -1), declare(result, store.value)];

  const [declared, accesses, free] = [declaredIn(code), accessesOf(kernel.body), new Set<Variable>()];
  let isClosed = true;
  walkExpressions(code, (expr) => {
    if (expr.kind === 'imageLoad' || (expr.kind === 'input' && !isKnownToHost(expr))) isClosed = false;
    if (expr.kind !== 'load' || isKnownToHost(expr) || declared.has(expr.place.root)) return;
    const { root } = expr.place;
    if (root.space !== 'buffer' || accesses.get(root) !== 'read') free.add(root);
  });
  const [key] = free;
  const isInScope = before.some((each) => each.kind === 'let' && each.variable === key);
  return isClosed && free.size === 1 && isInScope && keys.has(key) ? { key, kind: keys.get(key)!, code } : undefined;
}

/** Infinite with any float, call, division or load from memory. */
function workOf(code: Block): number {
  const workOfOne = (expr: Expr): number => {
    if (expr.kind === 'load') return ['buffer', 'constant'].includes(expr.place.root.space) ? Infinity : 0;
    if (expr.kind === 'call' || ('scalar' in expr.type && isFloat(expr.type.scalar))) return Infinity;
    if (expr.kind === 'builtin') return INTEGER_DIVISIONS.has(expr.name) ? Infinity : 3;
    if (expr.kind === 'binary' && ['/', '%'].includes(expr.operator)) return Infinity;
    return expr.kind === 'literal' || expr.kind === 'convert' ? 0 : 1;
  };
  let work = 0;
  walkExpressions(code, (expr) => (work += workOfOne(expr)));
  return work;
}

/** As a pixel's channels often have. */
function sameFormula(a: Formula, b: Formula): boolean {
  const names = new Map([[a.key, b.key]]);
  const renamer = new Cloner(undefined, names);
  const isSame = (ours: Statement, theirs: Statement): boolean => {
    if (ours.kind !== 'let' || theirs.kind !== 'let') return false;
    names.set(ours.variable, theirs.variable);
    return sameExpr(renamer.expr(ours.value), theirs.value);
  };
  return a.kind === b.kind && a.code.length === b.code.length && a.code.every((each, k) => isSame(each, b.code[k]));
}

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
    const { value } = foldConstants({ ...kernel, body }).body.at(-1) as StatementOf<'let'>;
    if (value.kind !== 'literal') return undefined;
    bytes[byte] = Number(value.value);
  }
  const words = new DataView(bytes.buffer);
  return construct(
    arrayType(U32, TABLE_WORDS),
    upTo(TABLE_WORDS).map((k) => uint(words.getUint32(4 * k, true))),
  );
}
