import type { Span } from '../../ir/span.js';
import type { Script } from '../target.js';

interface Line {
  readonly text: string;
  readonly depth: number;
  readonly span: Span;
}

/** Lines of JavaScript, each with the source that it stands for. */
export class Code {
  private readonly lines: Line[] = [];
  private depth = 0;

  /** `span` is for the lines that follow. */
  constructor(public span: Span) {}

  get text(): string {
    return this.lines.map(({ text }) => text).join('\n');
  }

  line(text: string): void {
    this.lines.push({ text, depth: this.depth, span: this.span });
  }

  /** `head {`, what `body` writes, and `tail`. */
  block(head: string, body: () => void, tail = '}'): void {
    const { span } = this;
    this.line(head ? `${head} {` : '{');
    this.depth++;
    body();
    this.depth--;
    this.span = span;
    this.line(tail);
  }

  append(other: Code): void {
    for (const line of other.lines) this.lines.push({ ...line, depth: line.depth + this.depth });
  }

  toScript(): Script {
    let code = '';
    const mappings = this.lines.map(({ text, depth, span }, index) => {
      code += `${index > 0 ? '\n' : ''}${'  '.repeat(depth)}`;
      const offset = code.length;
      code += text;
      return { offset, span };
    });
    return { code, mappings };
  }
}
