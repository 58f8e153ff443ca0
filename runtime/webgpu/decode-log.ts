// Decodes what a kernel logged. It is loaded when one first does.
import { MAX_LOG_LINES, type CompiledKernel, type ScalarKind } from '../core/format.js';
import { slotsOf } from '../core/layout.js';
import { droppedLine, logLine, printLine } from '../core/log.js';
import type { LogLine } from '../core/options.js';

const HEADER_WORDS = 2;

export function deliverLog(
  kernel: CompiledKernel,
  bytes: ArrayBuffer,
  sink: (line: LogLine) => void = printLine,
): void {
  const words = new Uint32Array(bytes);
  const views = { i32: new Int32Array(bytes), f32: new Float32Array(bytes), u32: words, bool: words };
  const sizes = kernel.logSites.map(
    ({ parts }) => 4 + parts.flatMap((part) => (typeof part === 'string' ? [] : slotsOf(part))).length,
  );
  const end = Math.min(HEADER_WORDS + words[0], words.length);

  let lines = 0;
  // A record that did not fit still has its site's index, and so ends the loop.
  for (let start = HEADER_WORDS; start + sizes[words[start]] <= end; start += sizes[words[start]]) {
    if (++lines > MAX_LOG_LINES) continue;
    let at = start + 4;
    const next = (kind: ScalarKind): number => views[kind === 'f16' ? 'f32' : kind][at++];
    sink(logLine(kernel, words[start], [words[start + 1], words[start + 2], words[start + 3]], next));
  }
  const dropped = words[1] + Math.max(lines - MAX_LOG_LINES, 0);
  if (dropped) sink(droppedLine(kernel, dropped));
}
