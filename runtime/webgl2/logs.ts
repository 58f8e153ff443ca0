// Fetches the lines that kernels log. Only a kernel that logs brings this code.
import type { ByteRange } from '../core/backend.js';
import { MAX_LOG_LINES, type CompiledKernel } from '../core/format.js';
import { memoize } from '../core/layout.js';
import { droppedLine, printLine, storedLines } from '../core/log.js';
import { added } from './added.js';
import type { Webgl2Backend } from './backend.js';
import type { Memory } from './memory.js';

/** @internal Takes a batch's log, as `Plan.log` describes it. */
export type LogReader = (log: ByteRange<Memory>, wordsInLine: number, isLastBatch: boolean) => void;

/** @internal Holds back the backend's reads until the lines before them have arrived. Gives what makes the reader of one run. */
export const watchLogs = memoize((backend: Webgl2Backend): ((kernel: CompiledKernel) => LogReader) => {
  const sink = backend.log ?? printLine;
  const read = backend.read.bind(backend);
  let delivered: Promise<void> | undefined;
  backend.read = async (from) => {
    const bytes = await read(from);
    const earlier = delivered;
    // What the sink throws rejects this one read.
    delivered = earlier?.catch(() => {});
    await earlier;
    return bytes;
  };

  return (kernel) => {
    let [printed, dropped] = [0, 0];
    return (log, wordsInLine, isLastBatch) => {
      const reading = new Promise<ArrayBuffer | Error>((resolve) => backend.queue.read(log, resolve));
      const deliver = async (): Promise<void> => {
        const bytes = await reading;
        // A failure is reported by the reads of the kernel's results.
        if (bytes instanceof Error) return;
        const [asked] = new Uint32Array(bytes);
        const kept = Math.min(asked, MAX_LOG_LINES - printed, bytes.byteLength / 4 / wordsInLine - 1);
        const lineAt = storedLines(kernel, bytes);
        [printed, dropped] = [printed + kept, dropped + asked - kept];
        for (let line = 1; line <= kept; line++) sink(lineAt(line * wordsInLine));
        if (isLastBatch && dropped) sink(droppedLine(kernel, dropped));
      };
      delivered = delivered ? delivered.finally(deliver) : deliver();
      // The next read takes the rejection.
      delivered.catch(() => {});
    };
  };
});

/** Prepares a WebGL2 program that logs. For generated code only. */
export function withWebgl2Logs<T>(program: T): T {
  added.watchLogs = watchLogs;
  return program;
}
