// A sample's TypeScript, beside the shaders that it compiles to.
import { CodeView } from './code-view.js';
import { byId, element, messageOf, setOptions, Tabs } from './dom.js';
import type { Sample } from './sample.js';
import type { Session } from './session.js';
import { ShaderView } from './shader-view.js';
import { SHADER_TARGETS, variantsOf, type KernelFiles, type ShaderTarget } from './variants.js';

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

const TARGET_OF: Record<string, ShaderTarget | undefined> = { webgpu: 'wgsl', webgl2: 'webgl2' };

const [source, shader] = [new CodeView('TypeScript'), new ShaderView()];
const fileMenu = element('select', { ariaLabel: 'Source file', onchange: () => followFile() });
const kernelMenu = element('select', { ariaLabel: 'Kernel', onchange: () => followKernel() });
const targets = new Tabs(element('div', { className: 'tabs' }), SHADER_TARGETS, () => showShader());
let [texts, kernels] = [[] as string[], [] as KernelFiles[]];
let shown: Sample | undefined;
let running: Session | undefined;
let lastBackend: string | undefined;

byId('source').append(element('div', { className: 'bar' }, element('h2', {}, 'TypeScript'), fileMenu), source.element);
byId('generated').append(
  element('div', { className: 'bar' }, targets.element, kernelMenu, shader.menu),
  shader.code.element,
);

const showFile = (): void => source.show(fileMenu.value, texts[fileMenu.selectedIndex], 'typescript');

function showShader(): void {
  const kernel = kernels.at(kernelMenu.selectedIndex);
  const { gpu, scene } = running ?? {};
  const launch = {
    threads: scene?.otherThreads?.[kernelMenu.value] ?? scene?.threads ?? 1,
    device: gpu?.backend === 'webgpu' ? (gpu.raw as GPUDevice) : undefined,
  };
  const isRunning = gpu && TARGET_OF[gpu.backend] === targets.chosen;
  shader.show(kernel ? variantsOf(kernel, targets.chosen, launch) : [], isRunning);
}

function followKernel(): void {
  const { file, line } = kernels[kernelMenu.selectedIndex].reflection.source;
  fileMenu.value = file;
  showFile();
  source.pointAt(line);
  showShader();
}

function followFile(): void {
  showFile();
  const inFile = kernels.filter(({ reflection }) => reflection.source.file === fileMenu.value).map(({ name }) => name);
  if (inFile.length > 0 && !inFile.includes(kernelMenu.value)) kernelMenu.value = inFile[0];
  showShader();
}

function showNothing(reason: string): void {
  [texts, kernels] = [[], []];
  for (const menu of [fileMenu, kernelMenu]) setOptions(menu, []);
  source.show('', reason, 'text');
  showShader();
}

/** Says what runs now, if anything. A new backend brings its own target to the front. */
export function showRunning(session?: Session): void {
  running = session;
  const backend = session?.gpu.backend ?? lastBackend;
  if (backend && backend !== lastBackend) targets.chosen = TARGET_OF[backend] ?? targets.chosen;
  lastBackend = backend;
  showShader();
}

export async function showSources(sample: Sample): Promise<void> {
  if (sample === shown) return;
  shown = sample;
  showNothing('Loading…');
  const { sources } = sample;
  try {
    const [{ kernels: used }, loadedTexts, built] = await Promise.all([
      sample.load(),
      Promise.all(sources.map((path) => TEXTS[`./${path}`]())),
      Promise.all(sources.map((path) => SHADERS[`./${path}`]?.() ?? [])),
    ]);
    if (sample !== shown) return;
    texts = loadedTexts;
    kernels = built.flat().filter(({ name }) => used.some((kernel) => kernel.name === name));
  } catch (error) {
    if (sample !== shown) return;
    shown = undefined;
    return showNothing(`The code could not be downloaded. Reload the page to try again.\n${messageOf(error)}`);
  }
  setOptions(fileMenu, sources);
  setOptions(
    kernelMenu,
    kernels.map(({ name }) => name),
  );
  followKernel();
}
