import { accessesOf } from '../../analysis/access.js';
import { isComparison } from '../../ir/build.js';
import { samePlace } from '../../ir/equal.js';
import type { Block, Statement, StatementOf, Variable } from '../../ir/nodes.js';
import { breakUnless } from '../../ir/statements.js';
import { isInteger, scalarOf } from '../../ir/types.js';
import { braced, ifLines } from '../text.js';
import { operandsAsWritten, type ExpressionPrinter } from './expressions.js';
import { LoopMarks } from './loop-marks.js';

const BARRIERS = { shared: 'workgroupBarrier', buffer: 'storageBarrier', image: 'textureBarrier' } as const;

const fitsForHeader = ({ continuing, breakIf }: StatementOf<'loop'>): boolean =>
  !breakIf && continuing.length === 1 && continuing[0].kind === 'store';

export class StatementPrinter {
  private readonly marks: LoopMarks;

  /** For the function that has this body. */
  constructor(
    private readonly expressions: ExpressionPrinter,
    body: Block,
  ) {
    this.marks = expressions.marks = new LoopMarks(body);
  }

  block(block: Block): string[] {
    const counters = loopCounters(block);
    return block.flatMap((statement, k) => {
      if (counters.has(statement)) return [];
      if ('variable' in statement) this.marks.define(statement);
      if (statement.kind === 'loop') return this.loop(statement, counters.has(block[k - 1]) ? block[k - 1] : undefined);
      return statement.kind === 'if' ? this.branch(statement) : `${this.simple(statement)};`;
    });
  }

  private branch({ condition, then, otherwise }: StatementOf<'if'>): string[] {
    const [test, inside] = [this.expressions.text(condition), this.block(then)];
    const short = `if (${test}) { ${inside[0]} }`;
    if (otherwise.length === 0 && inside.length === 1 && short.length < 103) return [short];
    return ifLines(test, inside, this.block(otherwise), otherwise.length === 1 && otherwise[0].kind === 'if');
  }

  private loop(loop: StatementOf<'loop'>, counter: Statement | undefined): string[] {
    const { condition, body, continuing, breakIf } = loop;
    const { expressions } = this;
    if (fitsForHeader(loop)) {
      const head = [
        counter && this.simple(counter),
        condition && expressions.text(condition),
        this.simple(continuing[0]),
      ];
      const name = counter?.kind === 'var' && expressions.name(counter.variable);
      const mark = name && loop.unrollsLater && this.marks.open(loop, counter, name);
      const lines = braced(`for (${head.join('; ')})`, this.block(body));
      if (!name) return lines;
      this.marks.close(counter.variable);
      expressions.names.release(counter.variable);
      return mark ? [`${lines[0]} // ${mark}`, ...lines.slice(1, -1), `} // end ${name}`] : lines;
    }
    if (continuing.length === 0 && !breakIf)
      return braced(condition ? `while (${expressions.text(condition)})` : 'loop', this.block(body));
    const inside = this.block(condition ? [breakUnless(condition, loop), ...body] : body);
    // Printed one by one, since `breakIf` may read a variable that would otherwise move into a `for`.
    const tail = continuing.flatMap((statement) => this.block([statement]));
    if (breakIf) tail.push(`break if ${expressions.text(breakIf)};`);
    return braced('loop', [...inside, ...braced('continuing', tail)]);
  }

  private simple(statement: Statement): string {
    const { expressions } = this;
    const binding = (result: Variable): string => `let ${expressions.name(result)} = `;
    switch (statement.kind) {
      case 'let':
      case 'var':
        return `${statement.kind} ${expressions.name(statement.variable)} = ${expressions.text(statement.value)}`;
      case 'store':
        return this.store(statement);
      case 'break':
      case 'continue':
        return statement.kind;
      case 'return':
        return statement.value ? `return ${expressions.text(statement.value)}` : 'return';
      case 'barrier':
        return `${BARRIERS[statement.memory]}()`;
      case 'uniformLoad':
        return `${binding(statement.result)}workgroupUniformLoad(&${expressions.place(statement.place)})`;
      case 'atomic': {
        const { operation, place, args, result } = statement;
        const name = `atomic${operation[0].toUpperCase()}${operation.slice(1)}${operation === 'compareExchange' ? 'Weak' : ''}`;
        const operands = [`&${expressions.place(place)}`, ...args.map((arg) => expressions.text(arg))];
        return `${result ? binding(result) : operation === 'load' ? '_ = ' : ''}${name}(${operands.join(', ')})`;
      }
      case 'subgroup':
        return binding(statement.result) + expressions.builtin({ ...statement, type: statement.result.type });
      case 'imageStore':
        return `textureStore(${expressions.texelAt(statement.image, statement.at)}, ${expressions.text(statement.texel)})`;
      default:
        throw new Error(`A ${statement.kind} statement should not have reached the WGSL printer`);
    }
  }

  private store({ place, value }: StatementOf<'store'>): string {
    const target = this.expressions.place(place);
    const isUpdate = value.kind === 'binary' && value.left.kind === 'load' && samePlace(value.left.place, place);
    if (!isUpdate || isComparison(value.operator) || value.operator === '&&' || value.operator === '||') {
      return `${target} = ${this.expressions.text(value)}`;
    }
    const { operator, right } = value;
    const isStep = right.kind === 'literal' && right.value === 1 && isInteger(scalarOf(right.type));
    if (isStep && (operator === '+' || operator === '-')) return target + operator + operator;
    return `${target} ${operator}= ${this.expressions.text(operandsAsWritten(value)[1])}`;
  }
}

/** The declarations that can move into the header of the `for` behind them. */
function loopCounters(block: Block): Set<Statement> {
  const counters = new Set<Statement>();
  if (!block.some(({ kind }) => kind === 'loop')) return counters;
  const usedLater = new Set<Variable>();
  for (let k = block.length - 1; k > 0; k--) {
    const [before, loop] = [block[k - 1], block[k]];
    if (loop.kind === 'loop' && fitsForHeader(loop) && before.kind === 'var' && !usedLater.has(before.variable)) {
      if (accessesOf(loop.continuing).has(before.variable)) counters.add(before);
    }
    for (const variable of accessesOf([loop]).keys()) usedLater.add(variable);
  }
  return counters;
}
