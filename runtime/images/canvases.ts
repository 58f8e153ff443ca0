import { fail } from '../core/errors.js';
import type { ImageShape } from './backend.js';

export type AnyCanvas = HTMLCanvasElement | OffscreenCanvas;

/** Setting a side clears the canvas, even to the length that it has. */
export function fitCanvas(canvas: AnyCanvas, { size: [width, height] }: ImageShape): void {
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;
}

/** Nothing if the canvas has a context of another kind. */
export function contextOf<Context>(canvas: AnyCanvas, kind: '2d' | 'webgpu'): Context | null {
  try {
    return (canvas as HTMLCanvasElement).getContext(kind) as Context | null;
  } catch (error) {
    return fail('argument', `present: canvas cannot be drawn on: ${(error as Error).message}`);
  }
}

/** The canvas's 2D context, at the image's size. */
export function flatContext(canvas: AnyCanvas, shape: ImageShape): CanvasRenderingContext2D {
  const context = contextOf<CanvasRenderingContext2D>(canvas, '2d');
  if (!context) fail('argument', "present: canvas has another renderer's context. Give that renderer image.raw");
  fitCanvas(canvas, shape);
  return context;
}

/** Puts one canvas's pixels on another, whatever state its owner has left there. */
export function copyCanvas(from: AnyCanvas, to: CanvasRenderingContext2D): void {
  to.save();
  to.resetTransform();
  Object.assign(to, { globalAlpha: 1, globalCompositeOperation: 'copy', filter: 'none', shadowColor: 'transparent' });
  to.drawImage(from, 0, 0);
  to.restore();
}
