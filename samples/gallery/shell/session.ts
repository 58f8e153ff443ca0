// One sample on one device.
import { createDevice, type BackendName, type Device } from 'typekernel';
import { element } from './dom.js';
import type { SampleModule, Scene } from './sample.js';
import { SCALES, type Settings } from './settings.js';

const IN_ORDER: BackendName[] = ['webgpu', 'webgl2', 'cpu'];
/** One JavaScript thread does a GPU's work there, so it gets less. */
const CPU_SCALE = 0.1;

export interface Session {
  readonly gpu: Device;
  readonly scene: Scene;
}

/** Starts the sample and gives it to `use`. All is freed once that has finished, or `signal` has cut the start short. */
export async function withSession(
  { kernels, start }: SampleModule,
  settings: Pick<Settings, 'backend' | 'scale'>,
  { signal, restart }: { signal: AbortSignal; restart: () => void },
  use: (session: Session) => Promise<void>,
): Promise<void> {
  const backend = settings.backend === 'auto' ? IN_ORDER : [settings.backend];
  // To draw from a buffer on WebGL2, the device must use the context of the canvas.
  const glCanvas = element('canvas');
  const context =
    (backend.includes('webgl2') && glCanvas.getContext('webgl2', { alpha: false, antialias: false })) || undefined;
  let gpu: Device | undefined;
  let scene: Scene | undefined;
  try {
    gpu = await createDevice({ backend, kernels, context });
    signal.throwIfAborted();
    const scale = settings.scale ?? (gpu.backend === 'cpu' ? CPU_SCALE : 1);
    const canvas = gpu.backend === 'webgl2' ? glCanvas : element('canvas');
    await gpu.prepare(...kernels);
    signal.throwIfAborted();
    scene = await start({ gpu, canvas, scaled: (count) => Math.ceil(count * scale), restart });
    signal.throwIfAborted();
    await use({ gpu, scene });
  } finally {
    scene?.dispose();
    gpu?.dispose();
    // A page may hold only a few contexts.
    context?.getExtension('WEBGL_lose_context')?.loseContext();
  }
}

/** The other backends on which the sample starts. Each is tried, since a scene may need more than its kernels do. */
export async function alternativesTo(
  failed: Settings['backend'],
  module: SampleModule,
  control: Parameters<typeof withSession>[2],
): Promise<BackendName[]> {
  const working: BackendName[] = [];
  for (const backend of IN_ORDER) {
    if (backend === failed || control.signal.aborted) continue;
    await withSession(module, { backend, scale: SCALES.least }, control, async () => {}).then(
      () => working.push(backend),
      () => {},
    );
  }
  return working;
}
