// Replaces a phase's loads, stores and atomics with what a vertex shader can do. Memory stays as it was while the phase
// runs. A thread's writes go to local variables, which its later loads consult, and which leave as varyings.
import type { Operation, Scatter, Slot } from '../../../runtime/webgl2/program.js';
import { int, plus, times } from '../../ir/arithmetic.js';
import { binary, bitcast, construct, convert, literal, load, member, read, select, zero } from '../../ir/build.js';
import { addTo, cached, upTo } from '../../ir/collections.js';
import type { Block, Expr, Place, Variable } from '../../ir/nodes.js';
import { assign, elementAt, storeTo } from '../../ir/statements.js';
import { arrayType, memberType, scalarOf, U32 } from '../../ir/types.js';
import { lowerExpressions, type Emitter } from '../../ir/emitter.js';
import { addressOf, inUnits } from '../../memory/address.js';
import { insertField, onesOf, shifted } from '../../memory/bit-fields.js';
import { fromWords, rowType, strideInWords, toWords, usedWords } from '../../memory/words.js';
import { combine } from '../../passes/lower/cpu/plain-atomics.js';
import { isMemory, isOwn, type Write } from './own-indices.js';
import type { OwnElement } from './streams.js';

/** Where a buffer, or this workgroup's shared array, is. */
export interface Location {
  readonly slot: Slot;
  /** The word at which its first element starts. */
  readonly start: Expr;
  /** The index of the thread's own element. */
  readonly own: Expr;
}

/** Writes that the thread may have made, and that its memory does not hold yet. */
interface Pending extends Pick<Scatter, 'scalar' | 'offsets'>, Omit<Offset, 'varying'> {
  readonly operation: Exclude<Operation, 'compareExchange'>;
  readonly address: Expr;
  readonly values: readonly Expr[];
}

/** Where a place is in its element, in words: the part that the compiler knows, and the rest if there is any. */
interface Offset {
  readonly fixed: number;
  readonly varying?: Expr;
  /** The rest, and the start of the element, are multiples of this. */
  readonly period: number;
}

const commonDivisor = (a: number, b: number): number => (b === 0 ? a : commonDivisor(b, a % b));

function offsetInElement({ root, path }: Place): Offset {
  const { offset, terms } = addressOf(memberType(root.type), path.slice(1));
  const period = terms.reduce(
    (divisor, { stride }) => commonDivisor(divisor, stride / 4),
    strideInWords(memberType(root.type)),
  );
  return { fixed: offset / 4, varying: terms.length > 0 ? inUnits({ offset: 0, terms }, 4) : undefined, period };
}

/** Stays negative whatever offset is added. */
const NO_ADDRESS = -(2 ** 30);

export class MemoryLowering {
  /** The variables that stand for vertex attributes, by location. */
  readonly attributes: Variable[] = [];
  /** The variables that stand for textures, by memory. Each is an array of words. */
  readonly textures = new Map<Variable, Variable>();
  /** The array that holds the words of each own element. */
  readonly registers = new Map<Variable, Variable>();
  readonly scatters: Scatter[] = [];
  /** The words of the thread's record. */
  readonly record: Expr[] = [];
  private readonly pending = new Map<Variable, Pending[]>();

  /** `opening` takes the declarations that must come before the lowered code. With `soleOutput`, no other memory is scattered to. */
  constructor(
    private readonly locate: (memory: Variable) => Location,
    private readonly elements: ReadonlyMap<Variable, OwnElement>,
    private readonly marker: Variable,
    private readonly opening: Emitter,
    private readonly soleOutput?: Variable,
  ) {
    for (const [memory, element] of elements) this.declareRegister(memory, element);
  }

  /** Every index must be in range. Loads are hoisted out of their guards, which is harmless in a texture. */
  lower(body: Block): Block {
    return lowerExpressions(
      body,
      (expr, out) => (expr.kind === 'load' && isMemory(expr.place.root) ? this.load(expr.place, out) : expr),
      (statement, out) => {
        if ((statement.kind !== 'store' && statement.kind !== 'atomic') || !isMemory(statement.place.root))
          return statement;
        if (statement.kind === 'store' || statement.operation !== 'load') this.write(statement, out);
        else if (statement.result)
          out.emit({ kind: 'let', variable: statement.result, value: this.load(statement.place, out), span: out.span });
        return [];
      },
    );
  }

  private declareRegister(memory: Variable, { words, source, captured }: OwnElement): void {
    const { name, span } = memory;
    const type = arrayType(U32, words);
    const { start, own } = this.locate(memory);
    const address = this.opening.temporary(`${name}_own`, plus(start, times(own, words)));
    let value = zero(type);
    if (source === 'texture')
      value = construct(
        type,
        upTo(words).map((word) => this.fetch(memory, plus(address, word))),
      );
    else if (source === 'attributes') {
      const rows = upTo(Math.ceil(words / 4)).map((row): Variable => ({
        name: `${name}_in${row}`,
        type: rowType(Math.min(4, words - 4 * row)),
        space: 'uniform',
        span,
      }));
      this.attributes.push(...rows);
      const wordOf = (row: Expr, k: number): Expr => (row.type.kind === 'vector' ? member(row, k) : row);
      value = construct(
        type,
        upTo(words).map((word) => wordOf(read(rows[word >> 2]), word & 3)),
      );
    }
    const register = this.opening.local(`${name}_words`, value);
    this.registers.set(memory, register);
    if (!captured) return;
    const values = upTo(words).map((word) => load(elementAt(register, word)));
    this.pending.set(memory, [
      { operation: 'store', scalar: 'u32', address, fixed: 0, period: words, offsets: upTo(words), values },
    ]);
  }

  private fetch(memory: Variable, address: Expr): Expr {
    const texture = cached(this.textures, memory, (): Variable => ({
      ...memory,
      type: arrayType(U32),
      space: 'buffer',
    }));
    return load(elementAt(texture, address));
  }

  private wordOf(place: Place, { fixed, varying }: Offset): Expr {
    const { start, own } = this.locate(place.root);
    const [first] = place.path;
    const index = isOwn(place, this.marker) ? own : first?.kind === 'index' ? convert(first.index, 'i32') : int(0);
    return plus(plus(start, times(index, strideInWords(memberType(place.root.type)))), plus(varying ?? 0, fixed));
  }

  private load(place: Place, out: Emitter): Expr {
    const { root, type } = place;
    const offset = offsetInElement(place);
    const register = isOwn(place, this.marker) ? this.registers.get(root) : undefined;
    const inElement = register && plus(out.temporary('offset', offset.varying ?? int(0)), offset.fixed);
    const pending = register && this.elements.get(root)?.captured ? [] : (this.pending.get(root) ?? []);
    const address = out.temporary('address', this.wordOf(place, offset));

    return fromWords(type, (word) => {
      const at = plus(address, word);
      let value = inElement ? load(elementAt(register, plus(inElement, word))) : this.fetch(root, at);
      for (const write of pending) {
        write.offsets.forEach((written, k) => {
          if ((write.fixed + written - offset.fixed - word) % commonDivisor(write.period, offset.period) !== 0) return;
          const old = out.temporary('word', value);
          value = select(binary('==', plus(write.address, written), at), wordAfter(write, old, write.values[k]), old);
        });
      }
      return value;
    });
  }

  private write(statement: Write, out: Emitter): void {
    const { place, span } = statement;
    const { root } = place;
    const [operation, value] = operandOf(statement);
    const [offset, offsets] = [offsetInElement(place), usedWords(place.type)];
    // The words are stored one by one, so they must not read what an earlier one changes.
    const words = toWords(value.type.kind === 'scalar' ? value : out.temporary('value', value));

    if (this.elements.get(root)?.captured) {
      const start = plus(offset.varying ? read(out.bind('offset', offset.varying)) : 0, offset.fixed);
      const register = this.registers.get(root)!;
      words.forEach((word, k) => out.emit(storeTo(elementAt(register, plus(start, offsets[k])), word, span)));
      return;
    }
    const isComparison = operation === 'compareExchange';
    const operands = statement.kind === 'atomic' && isComparison ? [...words, ...toWords(statement.args[0])] : words;
    const address = this.opening.local(`${root.name}_address`, int(NO_ADDRESS));
    const values = operands.map(() => this.opening.local(`${root.name}_word`, literal('u32', 0)));
    out.emit(
      ...values.map((variable, k) => assign(variable, operands[k], span)),
      assign(address, this.wordOf(place, offset), span),
    );
    const scalar = operation === 'store' ? 'u32' : (scalarOf(value.type) as Scatter['scalar']);
    const answers = statement.kind === 'atomic' && statement.answers;
    if (!this.soleOutput || root === this.soleOutput) {
      const [slot, position] = [this.locate(root).slot, this.record.length];
      this.scatters.push({
        slot,
        operation,
        scalar,
        position,
        offsets,
        ...(answers && { answers: this.locate(answers).slot }),
      });
      this.record.push(convert(read(address), 'u32'), ...values.map(read));
    }
    // No load follows a request in its phase.
    if (answers || isComparison) return;
    addTo(this.pending, root, {
      ...offset,
      operation,
      scalar,
      offsets,
      address: read(address),
      values: values.map(read),
    });
  }
}

function operandOf(write: Write): [Operation, Expr] {
  if (write.kind === 'store') return ['store', write.value];
  const value = write.args.at(-1)!;
  if (write.bytes) return [write.bytes === 1 ? 'store8' : 'store16', value];
  if (write.operation === 'sub') return ['add', binary('-', zero(value.type), value)];
  return [write.operation === 'exchange' ? 'store' : (write.operation as Operation), value];
}

/** The word that a write leaves. */
function wordAfter({ operation, scalar }: Pending, old: Expr, operand: Expr): Expr {
  if (operation === 'store') return operand;
  if (operation === 'store8' || operation === 'store16')
    return insertField(
      old,
      binary('&', operand, onesOf(2)),
      shifted(operand, '>>', 16),
      operation === 'store8' ? 1 : 2,
    );
  return bitcast(combine(operation, bitcast(old, scalar), bitcast(operand, scalar)), 'u32');
}
