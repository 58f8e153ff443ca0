// Replaces loads from buffers with fetches from their planes, and stores with changes to the words of the own element.
import { plus } from '../../../ir/arithmetic.js';
import { construct, convert, load, member, read, zero } from '../../../ir/build.js';
import { cached, upTo } from '../../../ir/collections.js';
import { lowerExpressions, type Emitter } from '../../../ir/emitter.js';
import type { Block, Expr, Place, Statement, Variable } from '../../../ir/nodes.js';
import { elementAt, storeTo } from '../../../ir/statements.js';
import { arrayType, memberType, U32 } from '../../../ir/types.js';
import { addressOf, inUnits } from '../../../memory/address.js';
import { fromWords, rowType, toWords, usedWords } from '../../../memory/words.js';
import { planesOf, wordsOf } from './choose.js';

export class PlaneLowering {
  /** The variables that stand for each buffer's planes. Each is an array of rows. */
  readonly planes = new Map<Variable, Variable[]>();
  /** The array that holds the words of each own element. */
  readonly registers = new Map<Variable, Variable>();

  /** `startOf` gives a buffer's first element in its planes. */
  constructor(private readonly startOf: (buffer: Variable) => Expr) {}

  /** Declares the own element's words, as they are at that index or as zeros. */
  hold(buffer: Variable, index: Expr | undefined, out: Emitter): void {
    const words = index ? this.allWords(buffer, index, out) : zero(arrayType(U32, wordsOf(buffer)));
    this.registers.set(buffer, out.local(`${buffer.name}_words`, words));
  }

  /** Every index must be in range. What `after` gives follows each store. */
  lower(body: Block, after: () => Statement[]): Block {
    return lowerExpressions(
      body,
      (expr, out) => (expr.kind === 'load' && expr.place.root.space === 'buffer' ? this.load(expr.place, out) : expr),
      (statement, out) => {
        if (statement.kind !== 'store' || statement.place.root.space !== 'buffer') return statement;
        const { place, value, span } = statement;
        // The words are stored one by one, so they must not read what an earlier one changes.
        const words = toWords(read(out.bind('value', value)));
        const [first, offsets] = [read(out.bind('offset', firstWord(place))), usedWords(place.type)];
        const register = this.registers.get(place.root)!;
        return [
          ...words.map((word, k) => storeTo(elementAt(register, plus(first, offsets[k])), word, span)),
          ...after(),
        ];
      },
    );
  }

  /** Gives the element's words. A plane is fetched from when a word first needs it. */
  private fetcher(buffer: Variable, index: Expr, out: Emitter): (word: number) => Expr {
    const planes = cached(this.planes, buffer, () =>
      upTo(planesOf(buffer)).map((): Variable => ({ ...buffer, type: arrayType(rowType(4)) })),
    );
    const [at, rows] = [out.temporary('at', index), new Map<number, Expr>()];
    const rowOf = (plane: number): Expr => read(out.bind('row', load(elementAt(planes[plane], at))));
    return (word) =>
      member(
        cached(rows, word >> 2, () => rowOf(word >> 2)),
        word & 3,
      );
  }

  private allWords(buffer: Variable, index: Expr, out: Emitter): Expr {
    return construct(arrayType(U32, wordsOf(buffer)), upTo(wordsOf(buffer)).map(this.fetcher(buffer, index, out)));
  }

  private load(place: Place, out: Emitter): Expr {
    const { root, path, type } = place;
    const first = out.temporary('offset', firstWord(place));
    let words = this.registers.get(root);
    if (!words) {
      const index = plus(this.startOf(root), convert((path[0] as { index: Expr }).index, 'i32'));
      if (first.kind === 'literal') {
        const word = this.fetcher(root, index, out);
        return fromWords(type, (k) => word(Number(first.value) + k));
      }
      words = out.local('words', this.allWords(root, index, out));
    }
    return fromWords(type, (k) => load(elementAt(words, plus(first, k))));
  }
}

const firstWord = ({ root, path }: Place): Expr => inUnits(addressOf(memberType(root.type), path.slice(1)), 4);
