// Keeps an array that a `Const` sizes from one phase to the next. A draw captures a fixed number of words, so the host
// repeats it for each part of the array. The scratch memory holds the first part of every thread, then the second.
import type { Formula } from '../../../runtime/constants/format.js';
import { MAX_CAPTURED_WORDS } from '../../../runtime/webgl2/program.js';
import { diagnostic, DiagnosticError } from '../../diagnostics/diagnostic.js';
import { int, plus, times } from '../../ir/arithmetic.js';
import { binary, extend, limitOf, load, placeOf, read, zero } from '../../ir/build.js';
import { upTo } from '../../ir/collections.js';
import { Emitter } from '../../ir/emitter.js';
import { lengthFormula, roundedUpQuotient } from '../../ir/formulas.js';
import type { Block, Variable } from '../../ir/nodes.js';
import type { Span } from '../../ir/span.js';
import { countedLoop, declare, elementAt, safeIndex, storeTo } from '../../ir/statements.js';
import { arrayType, memberType, U32 } from '../../ir/types.js';
import { fromWords, toWords, usedWords } from '../../memory/words.js';
import type { Extended } from './arguments.js';
import { PROBLEMS } from './problems.js';

export class SavedArray {
  /** These two name one scratch memory: as one part for each thread, and as words. */
  readonly captured: Variable;
  readonly fetched: Variable;
  readonly wordsInPart: number;
  readonly parts: Formula;
  private readonly words: readonly number[];
  private readonly elementsInPart: number;

  constructor(
    private readonly array: Variable,
    private readonly marker: Variable,
    private readonly extended: Extended,
  ) {
    const { name, type, span } = array;
    this.words = usedWords(memberType(type));
    this.elementsInPart = Math.floor(MAX_CAPTURED_WORDS / this.words.length);
    if (this.elementsInPart === 0) {
      const message = `An element of '${name}' takes over ${4 * MAX_CAPTURED_WORDS} bytes, which is the most that WebGL2 can keep across a barrier or scattering loop where a Const gives the length.`;
      throw new DiagnosticError(diagnostic(PROBLEMS.tooLarge, span, message));
    }
    this.wordsInPart = this.elementsInPart * this.words.length;
    this.parts = roundedUpQuotient(lengthFormula(type), this.elementsInPart);
    this.captured = { name: `saved_${name}`, type: arrayType(arrayType(U32, this.wordsInPart)), space: 'buffer', span };
    this.fetched = { ...this.captured, type: arrayType(U32) };
  }

  declare(isRestored: boolean): Block {
    const { array, words, extended } = this;
    const { type, span } = array;
    if (!isRestored) return [declare(array, zero(type))];
    const thread = binary('-', read(this.marker), read(extended.firstThread));
    const restore = countedLoop(limitOf(array, type), span, (k, out) => {
      const [part, within] = (['/', '%'] as const).map((operator) => binary(operator, k, int(this.elementsInPart)));
      const start = times(plus(times(part, read(extended.parts!.threads)), thread), this.wordsInPart);
      const at = out.temporary('at', plus(start, times(within, words.length)));
      const value = fromWords(memberType(type), (word) => load(elementAt(this.fetched, plus(at, words.indexOf(word)))));
      return [storeTo(elementAt(array, k), value, span)];
    });
    return [declare(array, zero(type)), ...restore];
  }

  save(span: Span): Block {
    const out = new Emitter(span);
    const first = out.temporary('first', times(read(this.extended.parts!.current), this.elementsInPart));
    const own = elementAt(this.captured, read(this.marker));
    for (const k of upTo(this.elementsInPart)) {
      const place = extend(placeOf(this.array), {
        kind: 'index',
        index: plus(first, k),
        inRange: false,
        natural: true,
      });
      toWords(read(out.bind('element', load(place)))).forEach((word, n) =>
        out.emit(storeTo(extend(own, safeIndex(k * this.words.length + n)), word, span)),
      );
    }
    return out.statements;
  }
}
