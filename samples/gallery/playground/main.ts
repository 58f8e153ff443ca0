import { byId, element, setOptions, Tabs } from '../shell/dom.js';
import { ShaderView } from '../shell/shader-view.js';
import { SHADER_TARGETS, variantsOf } from '../shell/variants.js';
import { startCompiler } from './compiler.js';
import { Editor } from './editor.js';
import { EXAMPLES } from './examples.js';
import { layoutViews } from './layouts.js';
import type { Compiled, CompileReply } from './messages.js';
import { offerKernel, resetRunner } from './runner.js';

const VIEWS = { ...SHADER_TARGETS, cpu: 'CPU', layouts: 'Layouts' };

const [kernelMenu, exampleMenu] = [byId<HTMLSelectElement>('kernel'), byId<HTMLSelectElement>('examples')];
const shader = new ShaderView();
const { code } = shader;
let view: keyof typeof VIEWS = 'wgsl';
/** The last source that compiled. It stays in sight, dimmed, while the current one has errors. */
let built: Compiled | undefined;
let isCurrent = false;

function showKernel(): void {
  const kernel = built?.kernels[kernelMenu.selectedIndex];
  offerKernel(isCurrent ? kernel : undefined, built?.script);
  byId('layouts').hidden = view !== 'layouts';
  code.element.hidden = view === 'layouts';
  byId('layouts').replaceChildren(...(kernel ? layoutViews(kernel) : []));
  if (!kernel) shader.show([]);
  else if (view === 'cpu') shader.show([{ name: kernel.name, text: kernel.cpu, language: 'typescript', suits: true }]);
  else if (view !== 'layouts') shader.show(variantsOf(kernel, view, { threads: 1 }));
}

function showCompiled(reply: CompileReply): void {
  if ('failure' in reply) editor.showReports([], element('p', { className: 'problem' }, reply.failure));
  else {
    const verdict = reply.kernels.length > 0 ? 'No errors.' : 'No errors, and no kernel yet.';
    editor.showReports([...reply.errors, ...reply.warnings], element('p', { className: 'fine' }, verdict));
    isCurrent = reply.errors.length === 0;
    if (isCurrent) built = reply;
  }
  byId('diagnostics').ariaBusy = 'false';
  byId('output').classList.toggle('stale', !isCurrent);
  if (!isCurrent) return;
  setOptions(kernelMenu, built?.kernels.map(({ name }) => name) ?? []);
  showKernel();
}

const compile = startCompiler(showCompiled);
const editor = new Editor(() => {
  isCurrent = false;
  offerKernel();
  byId('diagnostics').ariaBusy = 'true';
  byId('share').textContent = 'Share';
  sessionStorage.setItem('draft', JSON.stringify({ hash: location.hash, source: editor.text }));
  compile(editor.text);
});

function load({ source, threads }: (typeof EXAMPLES)[string]): void {
  resetRunner(threads);
  editor.text = source;
}

/** What was being typed here before a reload, or else what the link holds, or else the first example. */
function loadAddress(): void {
  const link = new URLSearchParams(location.hash.slice(1));
  const draft = JSON.parse(sessionStorage.getItem('draft') ?? '{}') as { hash?: string; source?: string };
  const source = (draft.hash === location.hash ? draft.source : link.get('source')) ?? EXAMPLES.Particles.source;
  load({ source, threads: link.get('threads') ?? EXAMPLES.Particles.threads });
}

byId('share').onclick = async () => {
  // After the #, the source is never sent to a server.
  const link = new URLSearchParams({ threads: byId<HTMLInputElement>('threads').value, source: editor.text });
  history.replaceState(null, '', `#${link}`);
  byId('share').textContent = 'The link is in the address bar';
  await navigator.clipboard?.writeText(location.href).then(
    () => (byId('share').textContent = 'Link copied'),
    () => {},
  );
};

exampleMenu.append(...['Examples', ...Object.keys(EXAMPLES)].map((name) => new Option(name)));
exampleMenu.onchange = () => {
  load(EXAMPLES[exampleMenu.value]);
  exampleMenu.selectedIndex = 0;
};
kernelMenu.onchange = showKernel;
new Tabs(byId('views'), VIEWS, (chosen) => {
  view = chosen;
  showKernel();
});
kernelMenu.after(shader.menu);
byId('output').append(code.element);
addEventListener('hashchange', loadAddress);
loadAddress();
