import { fromMap, GenMapping, maybeAddSegment, setSourceContent, toEncodedMap } from '@jridgewell/gen-mapping';
import { locate, type SourceText } from '../ir/span.js';

/** A source map of version 3. */
export interface SourceMap {
  version: number;
  names: string[];
  sources: string[];
  sourcesContent: string[];
  mappings: string;
}

export interface MappedCode {
  readonly code: string;
  readonly map: SourceMap;
}

const LINE_BREAK = /\r\n|[\n\r\u2028\u2029]/;

/** Generated text that remembers where each piece came from. */
export class MappedText {
  private text: string;
  private line: number;
  private column: number;
  private readonly mapping: GenMapping;

  constructor(
    private readonly nameOf: (source: SourceText) => string,
    start?: MappedCode,
  ) {
    this.text = start?.code ?? '';
    const lines = this.text.split(LINE_BREAK);
    this.line = lines.length - 1;
    this.column = lines[this.line].length;
    this.mapping = start ? fromMap(JSON.stringify(start.map)) : new GenMapping();
  }

  /** Appends generated text. Each of its lines stands for that offset of the source. */
  write(text: string, source: SourceText, offset: number): void {
    const { line, column } = locate({ source, start: offset, end: offset });
    const name = this.nameOf(source);
    setSourceContent(this.mapping, name, source.text);
    text.split(LINE_BREAK).forEach((piece, index) => {
      if (index > 0) [this.line, this.column] = [this.line + 1, 0];
      if (piece) maybeAddSegment(this.mapping, this.line, this.column, name, line - 1, column - 1);
      this.column += piece.length;
    });
    this.text += text;
  }

  /** Appends a stretch of source, mapped word by word. */
  copy(source: SourceText, start: number, end: number): void {
    for (const { 0: word, index } of source.text.slice(start, end).matchAll(/(?:[\w$]+|[^])\s*/g)) {
      this.write(word, source, start + index);
    }
  }

  finish(): MappedCode {
    const { version, names, sources, sourcesContent, mappings } = toEncodedMap(this.mapping);
    return { code: this.text, map: { version, names, sources, sourcesContent, mappings } as SourceMap };
  }
}
