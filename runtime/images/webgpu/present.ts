import { memoize } from '../../core/layout.js';
import type { WebGpuBackend } from '../../webgpu/backend.js';
import { track } from '../../webgpu/tracked.js';
import { contextOf, copyCanvas, fitCanvas, flatContext, type AnyCanvas } from '../canvases.js';
import { blit } from './blit.js';
import { levelsOver, USAGES, type GpuLevel } from './textures.js';

/** Stands between the device and canvases that already have a 2D context. */
const spareCanvasOf = memoize((_: WebGpuBackend) => new OffscreenCanvas(1, 1));

export function present(backend: WebGpuBackend, level: GpuLevel, canvas: AnyCanvas): void {
  const { raw: device, stream } = backend;
  const { shape } = level;
  const context = contextOf<GPUCanvasContext>(canvas, 'webgpu');
  if (!context) {
    const [flat, spare] = [flatContext(canvas, shape), spareCanvasOf(backend)];
    present(backend, level, spare);
    return copyCanvas(spare, flat);
  }
  fitCanvas(canvas, shape);
  const known = context.getConfiguration?.();
  if (known?.device !== device || !(known.usage! & USAGES.RENDER_ATTACHMENT))
    context.configure({ device, format: navigator.gpu.getPreferredCanvasFormat(), alphaMode: 'premultiplied' });
  const screen = track(device, () => ({ handle: context.getCurrentTexture(), borrowed: true, users: 0 }));
  blit(backend, level, levelsOver(screen, { ...shape, levels: 1 }), 'present');
  stream.flush();
}
