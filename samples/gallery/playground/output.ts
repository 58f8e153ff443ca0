// The pane with a kernel's code for each target, and its layouts.
import { byId, Tabs } from '../shell/dom.js';
import { ShaderView } from '../shell/shader-view.js';
import { SHADER_TARGETS, variantsOf } from '../shell/variants.js';
import { layoutViews } from './layouts.js';
import type { Compiled } from './messages.js';

type Kernel = Compiled['kernels'][number];

const shader = new ShaderView();
const views = new Tabs(byId('views'), { ...SHADER_TARGETS, cpu: 'CPU', layouts: 'Layouts' }, () =>
  showOutput(...shown),
);
let shown: Parameters<typeof showOutput> = [undefined, 1];

byId('kernel').after(shader.menu);
byId('output').append(shader.code.element);

/** It starts at the variant that so many threads get. */
export function showOutput(kernel: Kernel | undefined, threads: number): void {
  shown = [kernel, threads];
  const view = views.chosen;
  byId('layouts').hidden = view !== 'layouts';
  shader.code.element.hidden = view === 'layouts';
  byId('layouts').replaceChildren(...(kernel ? layoutViews(kernel) : []));
  if (!kernel || view === 'layouts') shader.show([]);
  else if (view === 'cpu') shader.show([{ name: kernel.name, text: kernel.cpu, language: 'typescript', suits: true }]);
  else shader.show(variantsOf(kernel, view, { threads }));
}
