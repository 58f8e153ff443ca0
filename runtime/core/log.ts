import type { KernelInterface, Layout, ScalarKind, Triple } from './format.js';
import type { LogLine } from './options.js';
import { formatLocation } from './programs.js';

/** Gives the next scalar of a log record. A boolean is 0 or 1. */
type NextScalar = (kind: ScalarKind) => number;

/** The shortest decimal that names this f32. */
function formatFloat(value: number): string {
  for (let digits = 1; digits < 10; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return String(value);
}

function formatValue(layout: Layout, next: NextScalar): string {
  const list = (length: number, item: () => string): string => `[${Array.from({ length }, item).join(', ')}]`;
  const scalar = (kind: ScalarKind): string => {
    const value = next(kind);
    return kind === 'bool'
      ? String(value !== 0)
      : kind === 'f32' || kind === 'f16'
        ? formatFloat(value)
        : String(value);
  };
  switch (layout.kind) {
    case 'scalar':
      return scalar(layout.scalar as ScalarKind);
    case 'vector':
      return list(layout.length, () => scalar(layout.scalar));
    case 'matrix':
      return list(layout.columns, () => list(layout.rows, () => scalar(layout.scalar)));
    case 'array':
      return list(layout.length, () => formatValue(layout.element, next));
    case 'struct':
      return (
        layout.print?.(next) ??
        `{ ${layout.fields.map((field) => `${field.name}: ${formatValue(field.layout, next)}`).join(', ')} }`
      );
  }
}

/** One thread's line from one log site. The site's parts are joined with nothing between them. */
export function logLine(kernel: KernelInterface, siteIndex: number, thread: Triple, next: NextScalar): LogLine {
  const { level, parts, ...source } = kernel.logSites[siteIndex];
  const text = parts.map((part) => (typeof part === 'string' ? part : formatValue(part, next))).join('');
  return { level, kernel: kernel.name, source, thread, text };
}

/** Gives the line that starts at a word: a site's index, the thread's three ids and a word for every scalar. */
export function storedLines(kernel: KernelInterface, bytes: ArrayBuffer): (start: number) => LogLine {
  const words = new Uint32Array(bytes);
  const views = { i32: new Int32Array(bytes), f32: new Float32Array(bytes), u32: words, bool: words };
  return (start) => {
    let at = start + 4;
    const next = (kind: ScalarKind): number => views[kind === 'f16' ? 'f32' : kind][at++];
    return logLine(kernel, words[start], [words[start + 1], words[start + 2], words[start + 3]], next);
  };
}

export function droppedLine({ name, source }: KernelInterface, count: number): LogLine {
  return { level: 'dropped', kernel: name, source, text: `${count} more lines were dropped` };
}

/** The default sink. */
export function printLine({ level, kernel, source, thread, text }: LogLine): void {
  const origin = `${formatLocation(source)} ${kernel}${thread ? `[${thread.join(', ')}]` : ''}`;
  if (level === 'assert') console.error('%s: Assertion failed: %s', origin, text);
  else console[level === 'log' ? 'log' : 'warn']('%s: %s', origin, text);
}
