// A sample's TypeScript, beside the shaders that it compiles to.
import { CodeView } from './code-view.js';
import { byId, element, setOptions, tabs } from './dom.js';
import type { Sample } from './sample.js';
import { SHADER_TARGETS, targetCode, type KernelFiles, type ShaderTarget } from './target-code.js';

const TEXTS = import.meta.glob<string>(
  [
    './gallery/*/{*.kernel,simulation,scene,interop,geometry,materials,torus}.ts',
    './{particles,nbody,images,culling}/*.kernel.ts',
  ],
  { query: '?raw', import: 'default', base: '../..' },
);
const SHADERS = import.meta.glob<KernelFiles[]>(
  ['./gallery/*/*.kernel.ts', './{particles,nbody,images,culling}/*.kernel.ts'],
  { query: '?shaders', import: 'default', base: '../..' },
);

const [source, generated] = [new CodeView(), new CodeView()];
const fileMenu = element('select', { ariaLabel: 'Source file', onchange: () => showFile() });
const kernelMenu = element('select', { ariaLabel: 'Kernel', onchange: () => showKernel() });
let [texts, kernels] = [[] as string[], [] as KernelFiles[]];
let target: ShaderTarget = 'wgsl';
let shown: Sample | undefined;

const showFile = (): void => source.show(texts[fileMenu.selectedIndex], 'typescript');
const showKernel = (): void => generated.show(...targetCode(kernels[kernelMenu.selectedIndex], target));

const targetTabs = tabs(SHADER_TARGETS, target, (chosen) => {
  target = chosen;
  showKernel();
});
byId('source').append(element('div', { className: 'bar' }, element('h2', {}, 'TypeScript'), fileMenu), source.element);
byId('generated').append(
  element('div', { className: 'bar' }, element('div', { className: 'tabs' }, ...targetTabs), kernelMenu),
  generated.element,
);

export async function showSources(sample: Sample): Promise<void> {
  if (sample === shown) return;
  shown = sample;
  const { sources } = sample;
  const [{ kernels: used }, loadedTexts, built] = await Promise.all([
    sample.load(),
    Promise.all(sources.map((path) => TEXTS[`./${path}`]())),
    Promise.all(sources.map((path) => SHADERS[`./${path}`]?.() ?? [])),
  ]);
  if (sample !== shown) return;
  texts = loadedTexts;
  kernels = built.flat().filter(({ name }) => used.some((kernel) => kernel.name === name));
  setOptions(fileMenu, sources);
  setOptions(
    kernelMenu,
    kernels.map(({ name }) => name),
  );
  showFile();
  showKernel();
}
