// The pane that runs a kernel. Nothing runs but through its button.
import { byId, element, labelled } from '../shell/dom.js';
import type { KernelFiles } from '../shell/variants.js';
import { describeDefault } from './arguments.js';
import { typeOf } from './layouts.js';
import type { Result, RunReply, RunRequest } from './messages.js';

const [runButton, stopButton] = [byId<HTMLButtonElement>('run'), byId<HTMLButtonElement>('stop')];
/** By name and type, so that what was typed outlasts an edit of the kernel. */
const fields = new Map<string, HTMLInputElement>();
let ready: Pick<RunRequest, 'script' | 'kernel'> | undefined;
let worker: Worker | undefined;

function showButtons(): void {
  runButton.disabled = !ready || worker !== undefined;
  stopButton.disabled = !worker;
}

function finish(...outcome: HTMLElement[]): void {
  worker?.terminate();
  worker = undefined;
  byId('results').replaceChildren(...outcome);
  showButtons();
}

function resultView({ name, text, picture }: Result): HTMLElement {
  const view = element('div', {}, element('h2', {}, name));
  if (picture) {
    const canvas = view.appendChild(element('canvas', { width: picture.width, height: picture.height }));
    canvas.getContext('2d')?.putImageData(picture, 0, 0);
  }
  view.append(element('pre', {}, text));
  return view;
}

function showReply({ results, logs, failure }: RunReply, backend: string): void {
  const verdict =
    failure === undefined
      ? element('p', { className: 'fine' }, `Ran on ${backend}.`)
      : element('pre', { className: 'problem' }, failure);
  const logged = logs.length > 0 ? [{ name: 'console', text: logs.join('\n') }] : [];
  finish(verdict, ...[...results, ...logged].map(resultView));
}

byId('runner').onsubmit = (event) => {
  event.preventDefault();
  if (!ready || worker) return;
  const [{ value: backend, text: label }] = byId<HTMLSelectElement>('backend').selectedOptions;
  const request: RunRequest = {
    ...ready,
    backend: backend as RunRequest['backend'],
    threads: byId<HTMLInputElement>('threads').value,
    arguments: Array.from(byId('arguments').querySelectorAll('input'), ({ value }) => value),
  };
  worker = new Worker(new URL('./runner.worker.ts', import.meta.url), { type: 'module' });
  worker.onmessage = ({ data }: MessageEvent<RunReply>) => showReply(data, label);
  worker.onerror = ({ message }) =>
    showReply({ results: [], logs: [], failure: message ?? 'The runner did not load.' }, label);
  worker.postMessage(request);
  byId('results').replaceChildren('Running…');
  showButtons();
};

stopButton.onclick = () => finish(element('p', {}, 'Stopped.'));

/** Says what the button would run; or, with no arguments, that there is nothing. */
export function offerKernel(kernel?: KernelFiles, script = ''): void {
  ready = kernel && { script, kernel: kernel.name };
  showButtons();
  if (!kernel) return;
  const rows = kernel.reflection.parameters.map((parameter) => {
    const label = `${parameter.name}: ${typeOf(parameter)}`;
    const field = fields.get(label) ?? element('input', { type: 'text', spellcheck: false });
    fields.set(label, field);
    field.placeholder = describeDefault(parameter);
    return labelled(label, field);
  });
  byId('arguments').replaceChildren(...rows);
}

export function resetRunner(threads: string): void {
  byId<HTMLInputElement>('threads').value = threads;
  fields.clear();
  finish();
}
