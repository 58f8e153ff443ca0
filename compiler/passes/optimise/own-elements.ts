// Field by field, a struct takes many narrow loads and stores. Where a thread has an element of a buffer to itself, it
// can load the rows of up to 16 bytes that it needs once, work in registers, and store the rows that changed.
import { accessesOf } from '../../analysis/access.js';
import { changedFields } from '../../analysis/changed-fields.js';
import { addressOf } from '../../memory/address.js';
import { offsetOf } from '../../memory/layout.js';
import { indexBy, Ownership, sameNumbering } from '../../analysis/ownership.js';
import {
  construct,
  follow,
  isBelow,
  lengthOf,
  literal,
  load,
  member,
  placeOf,
  read,
  unary,
  zero,
} from '../../ir/build.js';
import type { Block, Expr, Kernel, Place, Statement, StatementOf, Variable } from '../../ir/nodes.js';
import { mapBlocks, rewriteExpressions, rewriteStatements } from '../../ir/rewrite.js';
import { scalarsOf } from '../../ir/scalars-of.js';
import type { Span } from '../../ir/span.js';
import { assign, safeIndex, when } from '../../ir/statements.js';
import { arrayType, containsType, memberType, type StructType, type Type } from '../../ir/types.js';
import { assignedIn, blocksOf, fallsThrough, indicesOf, jumpsOutOf, walkPlaces } from '../../ir/walk.js';
import { Emitter } from '../../ir/emitter.js';
import { readRows, rowType, strideInWords, toWords, usedWords } from '../../memory/words.js';
import { assemble } from '../lower/retype.js';
import { holdsNarrow } from '../../memory/narrow.js';

/** Each way out needs its own copy of the stores. */
const MOST_EXITS = 8;
const MOST_WORDS = 32;

const wordsInRow = (element: Type): number => [4, 2].find((words) => strideInWords(element) % words === 0) ?? 1;
const rowCount = (element: Type): number => strideInWords(element) / wordsInRow(element);

function fitsRows(element: Type): boolean {
  const isAwkward = (part: Type): boolean =>
    part.kind === 'atomic' ||
    ('scalar' in part && (part.scalar === 'f16' || part.scalar === 'bool')) ||
    (part.kind === 'array' && part.length! > 16);
  if (holdsNarrow(element)) return false;
  return strideInWords(element) <= MOST_WORDS && !containsType(element, isAwkward);
}

/** Retypes such buffers as rows of words, with the same stride. Padding keeps its bytes. */
export function moveOwnElementsAsRows(kernel: Kernel): Kernel {
  return kernel.parameters.reduce((current, buffer) => {
    const element = buffer.space === 'buffer' ? memberType(buffer.type) : undefined;
    if (element?.kind !== 'struct' || !fitsRows(element)) return current;
    const accesses = accessesOf(current.body);
    // Narrower rows are no faster than fields, but they spare the loads of what was just stored.
    if (wordsInRow(element) < 4 && (accesses.get(buffer) === 'read' || accesses.get(buffer) === 'write'))
      return current;
    // Padding can be kept only by loading it, which a kernel that never reads would pay for.
    if (accesses.get(buffer) === 'write' && usedWords(element).length < strideInWords(element)) return current;
    const owned = findOwnElement(current, buffer);
    if (!owned || jumpsOutOf(owned.region).length > MOST_EXITS) return current;
    const { region, index } = owned;

    const writesNothingElse = [...accesses].every(
      ([each, access]) => each === buffer || each.space === 'local' || access === 'read',
    );
    const own = new OwnElement(buffer, element, index, changedFields(current.body, buffer), region[0].span);
    const replacement = own.inRegisters(region, writesNothingElse && !current.wholeWorkgroups);
    const body = rewriteExpressions(replaceRun(current.body, region, replacement), (expr) =>
      expr.kind === 'length' && expr.buffer === buffer ? { ...expr, buffer: own.stored } : expr,
    );
    return { ...current, parameters: current.parameters.map((each) => (each === buffer ? own.stored : each)), body };
  }, kernel);
}

/** If each thread reaches just one element of the buffer, and no other thread writes that: its index, and where. */
export function findOwnElement(kernel: Kernel, buffer: Variable): { index: Expr; region: Block } | undefined {
  const ownership = new Ownership(kernel);
  const indices: Expr[] = [];
  walkPlaces(kernel.body, (place) => place.root === buffer && indices.push(indicesOf(place)[0]));
  const numbering = indices[0] && ownership.numberingOf(indices[0]);
  if (!numbering || !indices.every((index) => sameNumbering(ownership.numberingOf(index), numbering))) return undefined;
  const guards: Expr[] = [];
  const region = regionOf(kernel.body, buffer, guards);
  const isSafe = !assignedIn(region).has(buffer) || ownership.isUniqueInLaunch(numbering, guards);
  return isSafe ? { index: indexBy(numbering), region } : undefined;
}

/** The innermost run of statements, outside all loops, that holds every access to the buffer. Adds what holds there to `guards`. */
function regionOf(block: Block, buffer: Variable, guards: Expr[]): Block {
  const touches = (statement: Statement): boolean => accessesOf([statement]).has(buffer);
  const start = block.findIndex(touches);
  for (const each of block.slice(0, start)) {
    if (each.kind === 'if' && !fallsThrough(each.then)) guards.push(unary('!', each.condition));
  }
  const run = block.slice(start, block.findLastIndex(touches) + 1);
  const [first] = run;
  // A counter stays beside its loop, where later passes look for it.
  if (first.kind === 'loop') return block[start - 1]?.kind === 'var' ? [block[start - 1], ...run] : run;
  const inner = blocksOf(first).filter((side) => side.some(touches));
  if (run.length > 1 || touches(mapBlocks(first, () => [])) || inner.length > 1) return run;
  if (first.kind === 'if') guards.push(inner[0] === first.then ? first.condition : unary('!', first.condition));
  return regionOf(inner[0], buffer, guards);
}

function replaceRun(block: Block, run: Block, replacement: Block): Block {
  const start = block.indexOf(run[0]);
  if (start >= 0) return block.toSpliced(start, run.length, ...replacement);
  return block.map((statement) => mapBlocks(statement, (inner) => replaceRun(inner, run, replacement)));
}

class OwnElement {
  readonly stored: Variable;
  private readonly width: number;
  private readonly out: Emitter;
  private readonly exists: Expr;
  private fields: readonly Variable[] = [];
  /** For each row that some ways through the region leave alone, whether this thread has changed it. */
  private readonly dirty = new Map<number, Variable>();

  constructor(
    private readonly buffer: Variable,
    private readonly element: StructType,
    private readonly index: Expr,
    private readonly changed: ReadonlySet<number>,
    private readonly span: Span,
  ) {
    this.width = wordsInRow(element);
    this.stored = { ...buffer, type: arrayType(arrayType(rowType(this.width), rowCount(element))) };
    this.out = new Emitter(span);
    this.exists = isBelow(index, lengthOf(buffer));
  }

  /** `mayLeave`: a thread whose element is missing has nothing at all to do. */
  inRegisters(region: Block, mayLeave: boolean): Block {
    const { out, element, buffer, span } = this;
    if (mayLeave) out.emit(when(unary('!', this.exists), [{ kind: 'return', span }], span));

    const used = new Set<number>();
    walkPlaces(
      region,
      (place) => place.root === buffer && this.rowsOf(this.fieldsAt(place)).forEach((row) => used.add(row)),
    );
    const loads = Array.from({ length: rowCount(element) }, (_, row) =>
      used.has(row) ? load(this.rowPlace(row)) : zero(rowType(this.width)),
    );
    const rows = placeOf(out.bind(`${buffer.name}_rows`, construct(memberType(this.stored.type), loads)));
    this.fields = element.fields.map(({ name, type }, field) => {
      const value = assemble(type, out, (path, leaf) =>
        readRows(rows, addressOf(element, [{ kind: 'field', field }, ...path]), leaf, out),
      );
      return this.changed.has(field) ? out.local(name, value) : out.bind(name, value);
    });

    const alwaysStored = region.flatMap((statement) =>
      this.isOwnStore(statement) ? this.rowsStoredBy(statement) : [],
    );
    for (const row of this.rowsOf([...this.changed])) {
      if (!alwaysStored.includes(row)) this.dirty.set(row, out.local(`${buffer.name}_changed`, literal('bool', false)));
    }

    const firstStore = region.findIndex((statement) => assignedIn([statement]).has(buffer));
    const split = firstStore < 0 ? region.length : firstStore;
    const tail = this.withLocals(region.slice(split));
    const exits: Block = jumpsOutOf(tail);
    const storeBeforeExits = (block: Block): Block =>
      block.flatMap((each) =>
        exits.includes(each) ? [...this.storeRows(rows), each] : mapBlocks(each, storeBeforeExits),
      );
    return [
      ...out.statements,
      ...this.withLocals(region.slice(0, split)),
      ...storeBeforeExits(tail),
      ...this.storeRows(rows),
    ];
  }

  private isOwnStore(statement: Statement): statement is StatementOf<'store'> {
    return statement.kind === 'store' && statement.place.root === this.buffer;
  }

  private fieldsAt({ path: [, step] }: Place): number[] {
    return step?.kind === 'field' ? [step.field] : this.element.fields.map((_, field) => field);
  }

  private wordsOf(field: number): number[] {
    return usedWords(memberType(this.element, field)).map((word) => offsetOf(this.element, field) / 4 + word);
  }

  private rowsOf(fields: readonly number[]): number[] {
    return [
      ...new Set(fields.flatMap((field) => this.wordsOf(field).map((word) => Math.floor(word / this.width)))),
    ].sort((a, b) => a - b);
  }

  private rowsStoredBy({ place }: StatementOf<'store'>): number[] {
    return this.rowsOf(this.fieldsAt(place).filter((field) => this.changed.has(field)));
  }

  private rowPlace(row: number): Place {
    return follow(placeOf(this.stored, this.span), [
      { kind: 'index', index: this.index, inRange: false },
      safeIndex(row),
    ]);
  }

  private localPlace(place: Place): Place {
    return follow(placeOf(this.fields[this.fieldsAt(place)[0]], place.span), place.path.slice(2));
  }

  private withLocals(block: Block): Block {
    const reading = rewriteExpressions(block, (expr) => {
      if (expr.kind !== 'load' || expr.place.root !== this.buffer) return expr;
      return expr.place.path.length > 1
        ? load(this.localPlace(expr.place))
        : construct(this.element, this.fields.map(read));
    });
    return rewriteStatements(reading, (statement) =>
      this.isOwnStore(statement) ? this.storeInLocals(statement) : statement,
    );
  }

  /** A store to a missing element is dropped, so that it still reads as zero. */
  private storeInLocals(store: StatementOf<'store'>): Statement {
    const { place, value, span } = store;
    const out = new Emitter(span);
    const fields = this.fieldsAt(place).filter((field) => this.changed.has(field));
    if (place.path.length > 1) out.emit(...fields.map(() => ({ ...store, place: this.localPlace(place) })));
    else {
      const whole = read(out.bind('element', value));
      out.emit(...fields.map((field) => assign(this.fields[field], member(whole, field), span)));
    }
    const flags = this.rowsStoredBy(store).flatMap((row) => this.dirty.get(row) ?? []);
    return when(
      this.exists,
      [...out.statements, ...flags.map((flag) => assign(flag, literal('bool', true), span))],
      span,
    );
  }

  private storeRows(rows: Place): Block {
    const { span, width } = this;
    const changed = [...this.changed];
    const positions = changed.flatMap((field) => this.wordsOf(field));
    const words = changed.flatMap((field) => toWords(read(this.fields[field])));
    return this.rowsOf(changed).map((row) => {
      const kept = load(follow(rows, [safeIndex(row)]));
      const parts = scalarsOf(kept).map((word, k) => words[positions.indexOf(row * width + k)] ?? word);
      const value = width === 1 ? parts[0] : construct(kept.type, parts);
      const store: Statement = { kind: 'store', place: this.rowPlace(row), value, span };
      const flag = this.dirty.get(row);
      return flag ? when(read(flag), [store], span) : store;
    });
  }
}
