// Decodes what a kernel logged. It is loaded when one first does.
import { MAX_LOG_LINES, type CompiledKernel } from '../core/format.js';
import { slotsOf } from '../core/layout.js';
import { droppedLine, printLine, storedLines } from '../core/log.js';
import type { LogLine } from '../core/options.js';

const HEADER_WORDS = 2;

export function deliverLog(
  kernel: CompiledKernel,
  bytes: ArrayBuffer,
  sink: (line: LogLine) => void = printLine,
): void {
  const words = new Uint32Array(bytes);
  const lineAt = storedLines(kernel, bytes);
  const sizes = kernel.logSites.map(
    ({ parts }) => 4 + parts.flatMap((part) => (typeof part === 'string' ? [] : slotsOf(part))).length,
  );
  const end = Math.min(HEADER_WORDS + words[0], words.length);

  let lines = 0;
  // A record that did not fit still has its site's index, and so ends the loop.
  for (let start = HEADER_WORDS; start + sizes[words[start]] <= end; start += sizes[words[start]]) {
    if (++lines <= MAX_LOG_LINES) sink(lineAt(start));
  }
  const dropped = words[1] + Math.max(lines - MAX_LOG_LINES, 0);
  if (dropped) sink(droppedLine(kernel, dropped));
}
