// An invocation that stores neighbouring bytes one by one gathers them in a register, and stores their word once.
import { int } from '../../../ir/arithmetic.js';
import { binary, read, select, unary } from '../../../ir/build.js';
import { Emitter } from '../../../ir/emitter.js';
import type { Block, Expr, Statement, Variable } from '../../../ir/nodes.js';
import { rewriteStatements } from '../../../ir/rewrite.js';
import { assign, when } from '../../../ir/statements.js';
import { assignedIn, fallsThrough } from '../../../ir/walk.js';
import { insertField, onesOf, shifted, uint } from '../../../memory/bit-fields.js';
import type { Words } from './words.js';

export class HeldWord {
  private readonly index: Variable;
  private readonly bits: Variable;
  /** Which of them have been stored to. The others are zero. */
  private readonly mask: Variable;

  /** Declares its variables in `out`. */
  constructor(
    private readonly words: Words,
    name: string,
    out: Emitter,
  ) {
    this.index = out.local(`${name}_word`, int(-1));
    this.bits = out.local(`${name}_bits`, uint(0));
    this.mask = out.local(`${name}_mask`, uint(0));
  }

  load(index: Expr, out: Emitter): Expr {
    const stored = this.words.load(index, out);
    return out.temporary('bits', select(this.isAt(index), this.merged(stored), stored));
  }

  store(index: Expr, value: Expr, out: Emitter): void {
    out.emit(when(this.isAt(index), this.forget(out), out.span));
    this.words.store(index, value, out);
  }

  storeField(index: Expr, bits: Expr, shift: Expr, bytes: number, out: Emitter): void {
    const { span } = out;
    out.emit(
      when(unary('!', this.isAt(index)), [this.flush(out), ...this.forget(out), assign(this.index, index, span)], span),
      assign(this.bits, insertField(read(this.bits), bits, shift, bytes), span),
      assign(this.mask, binary('|', read(this.mask), shifted(onesOf(bytes), '<<', shift)), span),
    );
  }

  /** Stores what is held. A full word is the invocation's own, whoever else stores to the buffer. */
  flush({ span }: Emitter): Statement {
    const [index, mask] = [read(this.index), read(this.mask)];
    const [whole, part] = [new Emitter(span), new Emitter(span)];
    this.words.store(index, read(this.bits), whole);
    this.words.update(index, (word) => this.merged(word), part);
    const partly = when(binary('!=', mask, uint(0)), part.statements, span);
    return when(binary('==', mask, onesOf(4)), whole.statements, span, [partly]);
  }

  forget({ span }: Emitter): Statement[] {
    return [this.bits, this.mask].map((variable) => assign(variable, uint(0), span));
  }

  isFilledBy(statement: Statement): boolean {
    return assignedIn([statement]).has(this.mask);
  }

  private isAt(index: Expr): Expr {
    return binary('==', index, read(this.index));
  }

  private merged(word: Expr): Expr {
    return binary('|', binary('&', word, unary('~', read(this.mask))), read(this.bits));
  }
}

/** Stores what is held wherever another thread, or the host, may come to see it. */
export function withFlushes(body: Block, held: readonly HeldWord[], out: Emitter): Block {
  if (held.length === 0) return body;
  const flushes = (): Block => held.map((each) => each.flush(out));
  const first = Math.max(
    0,
    body.findIndex((statement) => held.some((each) => each.isFilledBy(statement))),
  );
  const inside = rewriteStatements(body.slice(first), (statement) => {
    if (statement.kind === 'return') return [...flushes(), statement];
    if (statement.kind !== 'barrier' || statement.memory !== 'buffer') return statement;
    return [...flushes(), ...held.flatMap((each) => each.forget(out)), statement];
  });
  return [...body.slice(0, first), ...inside, ...(fallsThrough(body) ? flushes() : [])];
}
