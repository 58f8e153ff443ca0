// Keeps large variables, and arrays that a `Const` sizes, from one phase to the next. A draw captures a fixed number of
// words, so the host repeats it for each part. The scratch memory holds the first part of every thread, then the second.
import type { Formula } from '../../../runtime/constants/format.js';
import { MAX_CAPTURED_WORDS } from '../../../runtime/webgl2/program.js';
import { int, plus, times } from '../../ir/arithmetic.js';
import { binary, extend, load, placeOf, read, zero } from '../../ir/build.js';
import { Emitter } from '../../ir/emitter.js';
import { hasConstLength, lengthFormula, operation, roundedUpQuotient } from '../../ir/formulas.js';
import type { Block, Expr, Variable } from '../../ir/nodes.js';
import { scalarCount } from '../../ir/scalars-of.js';
import type { Span } from '../../ir/span.js';
import { declare, elementAt, storeTo } from '../../ir/statements.js';
import { arrayType, memberType, U32 } from '../../ir/types.js';
import { readDense, writeDense } from '../../memory/dense.js';
import type { Extended } from './arguments.js';

const PART = arrayType(U32, MAX_CAPTURED_WORDS);

export class SavedInParts {
  /** These two name one scratch memory: as one part for each thread, and as words. */
  readonly captured: Variable;
  readonly fetched: Variable;
  readonly parts: Formula;
  /** The number of each variable's first word. */
  private readonly starts = new Map<Variable, Expr>();

  /** They are saved and restored together. One that a `Const` sizes is alone. */
  constructor(
    variables: readonly Variable[],
    private readonly marker: Variable,
    private readonly extended: Extended,
  ) {
    const [{ name, type, span }] = variables;
    let words = 0;
    for (const variable of variables) {
      this.starts.set(variable, int(words));
      words += scalarCount(variable.type);
    }
    const total = hasConstLength(type) ? operation('*', lengthFormula(type), scalarCount(memberType(type))) : words;
    this.parts = roundedUpQuotient(total, MAX_CAPTURED_WORDS);
    this.captured = { name: `saved_${name}`, type: arrayType(PART), space: 'buffer', span };
    this.fetched = { ...this.captured, type: arrayType(U32) };
  }

  /** `restores` are the variables whose last value the phase needs. */
  declare(restores: readonly Variable[]): Block {
    const { extended, starts } = this;
    const thread = binary('-', read(this.marker), read(extended.firstThread));
    const fetch = (number: Expr): Expr => {
      const [part, within] = (['/', '%'] as const).map((operator) => binary(operator, number, int(MAX_CAPTURED_WORDS)));
      const element = plus(times(part, read(extended.parts!.threads)), thread);
      return load(elementAt(this.fetched, plus(times(element, MAX_CAPTURED_WORDS), within)));
    };
    return [...starts].flatMap(([variable, start]) => [
      declare(variable, zero(variable.type)),
      ...(starts.size > 1 || restores.includes(variable) ? readDense(placeOf(variable), start, fetch) : []),
    ]);
  }

  save(span: Span): Block {
    const out = new Emitter(span);
    const part = out.local('part', zero(PART));
    const skipped = out.temporary('skipped', times(read(this.extended.parts!.current), -MAX_CAPTURED_WORDS));
    // The words of other parts are out of range, and so are dropped.
    const put = (index: Expr, word: Expr): Block => [
      storeTo(extend(placeOf(part), { kind: 'index', index, inRange: false }), word, span),
    ];
    return [
      ...out.statements,
      ...[...this.starts].flatMap(([variable, start]) => writeDense(placeOf(variable), plus(skipped, start), put)),
      storeTo(elementAt(this.captured, read(this.marker)), read(part), span),
    ];
  }
}
