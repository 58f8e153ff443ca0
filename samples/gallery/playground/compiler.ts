// The page's side of the compiler's worker.
import { messageOf } from '../shell/dom.js';
import type { Answer, Compiled, Question, Questions } from './messages.js';

/** Longer sources are refused. A link to one of this length still fits a browser's address bar. */
const LONGEST_SOURCE = 100_000;

export type CompileReply = Compiled | { readonly failure: string };

const worker = new Worker(new URL('./compiler.worker.ts', import.meta.url), { type: 'module' });
const waiting = new Map<number, (answer: Answer) => void>();
let asked = 0;
let breakdown: string | undefined;

worker.onmessage = ({ data }: MessageEvent<Answer>) => waiting.get(data.id)?.(data);
worker.onerror = ({ message }) => {
  breakdown = `The compiler did not load. Reload the page to try again. ${message ?? ''}`;
  for (const [id, answer] of waiting) answer({ id, failure: breakdown });
};

export async function ask<Name extends keyof Questions>(
  name: Name,
  ...args: Parameters<Questions[Name]>
): Promise<Awaited<ReturnType<Questions[Name]>>> {
  const [{ length }] = args;
  if (length > LONGEST_SOURCE)
    throw new RangeError(`The source has ${length} characters, and the playground takes ${LONGEST_SOURCE}.`);
  if (breakdown) throw new Error(breakdown);
  const id = asked++;
  worker.postMessage({ id, name, args } satisfies Question);
  const answer = await new Promise<Answer>((resolve) => waiting.set(id, resolve));
  waiting.delete(id);
  if ('failure' in answer) throw new Error(answer.failure);
  return answer.value as Awaited<ReturnType<Questions[Name]>>;
}

/** Gives a function that takes each new source. Only the latest is compiled, and only its outcome is reported. */
export function compileLatest(report: (reply: CompileReply) => void): (source: string) => Promise<void> {
  let [latest, isUnderway] = ['', false];
  return async (source) => {
    latest = source;
    if (isUnderway) return;
    isUnderway = true;
    let reply: CompileReply;
    do reply = await ask('compile', (source = latest)).catch((error) => ({ failure: messageOf(error) }));
    while (source !== latest);
    isUnderway = false;
    report(reply);
  };
}
