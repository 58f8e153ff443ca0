import { byId, element, setOptions } from '../shell/dom.js';
import { compileLatest, type CompileReply } from './compiler.js';
import { Desk } from './desk.js';
import { Editor } from './editor.js';
import { EXAMPLES } from './examples.js';
import { RunForm } from './form.js';
import { offerLibrary } from './library.js';
import type { Compiled } from './messages.js';
import { showOutput } from './output.js';
import { Runner } from './runner.js';
import { countThreads } from './threads.js';
import { workOf, type Work } from './work.js';

const desk = new Desk(workOf(EXAMPLES.Particles));
const firstWork = desk.openAddress();
const kernelMenu = byId<HTMLSelectElement>('kernel');
const compile = compileLatest(showCompiled);
const form = new RunForm(() => {
  keepEdit();
  showCode();
});
const runner = new Runner(currentWork);
const editor = new Editor(firstWork.source, () => {
  keepEdit();
  startCompiling();
});
let chosenKernel = '';
/** The last source that compiled. It stays in sight, dimmed, while the current one has errors. */
let built: Compiled | undefined;
let isCurrent = false;

function currentWork(): Work {
  return { source: editor.text, kernel: chosenKernel, ...form.values };
}

function keepEdit(): void {
  byId('unsaved').hidden = desk.edit(currentWork());
  byId('share').textContent = 'Share';
  runner.noteEdit();
}

function startCompiling(): void {
  isCurrent = false;
  runner.offer('compiling');
  byId('diagnostics').ariaBusy = 'true';
  void compile(editor.text);
}

function showCode(): void {
  showOutput(built?.kernels[kernelMenu.selectedIndex], countThreads(form.values.threads));
}

function showKernel(): void {
  const kernel = built?.kernels[kernelMenu.selectedIndex];
  showCode();
  form.showParameters(kernel);
  if (built && isCurrent) runner.offer(kernel && { script: built.script, kernel: kernel.name });
}

function showCompiled(reply: CompileReply): void {
  if ('failure' in reply) editor.showProblems(undefined, element('p', { className: 'problem' }, reply.failure));
  else {
    const verdict = reply.kernels.length > 0 ? 'No errors.' : 'No errors, and no kernel yet.';
    editor.showProblems(reply, element('p', { className: 'fine' }, verdict));
    isCurrent = reply.errors.length === 0;
    if (isCurrent) built = reply;
  }
  byId('diagnostics').ariaBusy = 'false';
  byId('output').classList.toggle('stale', !isCurrent);
  if (!isCurrent) runner.offer(undefined);
  setOptions(kernelMenu, built?.kernels.map(({ name }) => name) ?? [], chosenKernel);
  showKernel();
}

function show(work: Work): void {
  [form.values, chosenKernel, built] = [work, work.kernel, undefined];
  editor.text = work.source;
  byId('share').textContent = 'Share';
  runner.reset();
  startCompiling();
}

kernelMenu.onchange = () => {
  chosenKernel = kernelMenu.value;
  keepEdit();
  showKernel();
};

byId('share').onclick = async () => {
  const link = desk.share();
  byId('share').textContent = 'The link is in the address bar';
  await navigator.clipboard?.writeText(link).then(
    () => (byId('share').textContent = 'Link copied'),
    () => {},
  );
};

function runOnShortcut(event: KeyboardEvent): void {
  if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
  // The editor would add a line.
  event.preventDefault();
  event.stopPropagation();
  runner.run();
}

addEventListener('keydown', runOnShortcut, { capture: true });
addEventListener('popstate', () => show(desk.openAddress()));
// A page that the browser kept whole may be behind the draft, which a later page has edited.
addEventListener('pageshow', ({ persisted }) => persisted && show(desk.openAddress()));
offerLibrary((draft) => show(desk.open(draft)), currentWork);
show(firstWork);
