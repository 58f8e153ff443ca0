// Runs one sample on one device, frame after frame, until it is stopped or the device is lost.
import { clamp, createDevice, TypekernelError, type BackendName, type Device } from 'typekernel';
import { SAMPLES } from '../samples.js';
import { LONGEST_STEP } from '../simulation.js';
import { byId, element } from './dom.js';
import { Orbit } from './orbit.js';
import type { Sample, Scene } from './sample.js';
import { BACKENDS, type Settings } from './settings.js';

/** One JavaScript thread does a GPU's work there, so it gets less. */
const CPU_SCALE = 0.1;
const READOUT_MILLISECONDS = 500;

const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame);

async function animate(scene: Scene, { view }: Sample, gpu: Device, stopped: () => boolean): Promise<void> {
  const stage = byId('stage');
  const orbit = new Orbit(view, scene.canvas);
  const density = gpu.backend === 'cpu' ? 1 : Math.min(devicePixelRatio, 2);
  let last = await nextFrame();
  let [since, frames, dt] = [last, 0, LONGEST_STEP / 2];
  while (!stopped()) {
    const [width, height] = [stage.clientWidth, stage.clientHeight].map((side) =>
      Math.max(Math.round(side * density), 1),
    );
    scene.step(dt);
    await scene.draw({ eye: orbit.advance(dt), width, height });
    const now = await nextFrame();
    dt = clamp((now - last) / 1000, 0.001, LONGEST_STEP);
    last = now;
    frames++;
    if (now - since < READOUT_MILLISECONDS || stopped()) continue;
    byId('frame-time').textContent = `${((now - since) / frames).toFixed(1)} ms`;
    [since, frames] = [now, 0];
  }
}

/** Resolves when `signal` has stopped it or, with the reason, when the device is lost. All is freed by then. */
export async function play(settings: Settings, signal: AbortSignal, restart: () => void): Promise<Error | undefined> {
  const sample: Sample = SAMPLES[settings.sample];
  const { kernels, start } = await sample.load();
  const backend: BackendName[] = settings.backend === 'auto' ? ['webgpu', 'webgl2', 'cpu'] : [settings.backend];
  // To draw from a buffer on WebGL2, the device must use the context of the canvas.
  const glCanvas = element('canvas');
  const context =
    (backend.includes('webgl2') && glCanvas.getContext('webgl2', { alpha: false, antialias: false })) || undefined;
  let gpu: Device | undefined;
  let scene: Scene | undefined;
  let loss: Error | undefined;
  try {
    gpu = await createDevice({ backend, kernels, context });
    void gpu.lost.then((reason) => (loss = reason));
    const scale = settings.scale ?? (gpu.backend === 'cpu' ? CPU_SCALE : 1);
    const canvas = gpu.backend === 'webgl2' ? glCanvas : element('canvas');
    await gpu.prepare(...kernels);
    scene = await start({ gpu, canvas, scaled: (count) => Math.ceil(count * scale), restart });
    if (signal.aborted) return undefined;
    for (let time = 0; time < settings.skip; time += LONGEST_STEP) scene.step(LONGEST_STEP);

    Object.assign(scene.canvas, { role: 'img', ariaLabel: sample.title });
    byId('stage').replaceChildren(scene.canvas);
    byId('panel').replaceChildren(scene.panel ?? '');
    byId('backend').textContent = BACKENDS[gpu.backend];
    byId('caption').textContent = scene.caption;
    byId('notice').append(
      ...gpu.passedOver.map(({ backend, reason }) => ` ${BACKENDS[backend]} was passed over: ${reason}.`),
    );
    await animate(scene, sample, gpu, () => signal.aborted || loss !== undefined);
    return loss;
  } catch (error) {
    if (loss || (error instanceof TypekernelError && error.code === 'lost')) return loss ?? (error as Error);
    throw error;
  } finally {
    scene?.dispose();
    gpu?.dispose();
    // A page may hold only a few contexts.
    context?.getExtension('WEBGL_lose_context')?.loseContext();
  }
}
