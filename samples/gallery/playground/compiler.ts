import type { CompileReply } from './messages.js';

/** Longer sources are refused. A link to one of this length still fits a browser's address bar. */
const LONGEST_SOURCE = 100_000;

/** Gives a function that takes each new source. Only the latest is compiled, and only its outcome is reported. */
export function startCompiler(report: (reply: CompileReply) => void): (source: string) => void {
  const worker = new Worker(new URL('./compiler.worker.ts', import.meta.url), { type: 'module' });
  let latest = '';
  let underway: string | undefined;

  function begin(): void {
    if (latest.length > LONGEST_SOURCE) {
      report({ failure: `The source has ${latest.length} characters, and the playground takes ${LONGEST_SOURCE}.` });
    } else worker.postMessage((underway = latest));
  }

  worker.onerror = ({ message }) => report({ failure: `The compiler did not load. ${message ?? ''}` });
  worker.onmessage = ({ data }: MessageEvent<CompileReply>) => {
    const isCurrent = underway === latest;
    underway = undefined;
    if (isCurrent) report(data);
    else begin();
  };
  return (source) => {
    latest = source;
    if (underway === undefined) begin();
  };
}
