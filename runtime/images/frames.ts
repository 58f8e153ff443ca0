// Chromium's uploads multiply a video frame's colours by their alpha, even if that has been done already, and then divide
// them again. They also take the unused byte of RGBX and BGRX for alpha. So such frames are read from their own memory.
import { swapRedAndBlue } from './channels.js';
import { withFrame } from './pictures.js';
import { straightPixels } from './straight-pixels.js';

function copyOf(frame: VideoFrame, options?: VideoFrameCopyToOptions): Uint8Array {
  const bytes = new Uint8Array(frame.allocationSize(options));
  frame.copyTo(bytes, options).catch(() => {});
  return bytes;
}

/** Whether `copyTo` has done its work when it returns. It need not have, and has not for a frame that a GPU holds. */
function isInMemory(frame: VideoFrame, { x, y, width, height }: DOMRectReadOnly): boolean {
  const marks = Uint8Array.from({ length: 32 }, (_, k) => 37 * k + 101);
  const bytes = marks.slice();
  frame.copyTo(bytes, { rect: { x, y, width: Math.min(width, 2), height: Math.min(height, 2) } }).catch(() => {});
  return bytes.some((byte, k) => byte !== marks[k]);
}

function fromPlanes(frame: VideoFrame, count: number): Uint8Array {
  const pixels = withFrame(frame, (opaque) => copyOf(opaque, { format: 'RGBX' }), { alpha: 'discard' });
  const { buffer } = copyOf(frame);
  // As in I420AP10. Alpha is the last plane.
  const bits = Number(frame.format!.slice(6)) || 8;
  const alphas = (bits > 8 ? new Uint16Array(buffer) : new Uint8Array(buffer)).subarray(-count);
  const scale = 255 / (2 ** bits - 1);
  for (let k = 0; k < count; k++) pixels[4 * k + 3] = alphas[k] * scale + 0.5;
  return pixels;
}

/** Whether some pixel is translucent, and none is brighter than its alpha. */
function mayBePremultiplied(pixels: Uint8Array): boolean {
  const words = new Uint32Array(pixels.buffer);
  let isTranslucent = false;
  for (let k = 0; k < words.length; k++) {
    const alpha = words[k] >>> 24;
    if (alpha === 255) continue;
    if (pixels[4 * k] > alpha || pixels[4 * k + 1] > alpha || pixels[4 * k + 2] > alpha) return false;
    isTranslucent ||= alpha > 0;
  }
  return isTranslucent;
}

function fromPixels(frame: VideoFrame): Uint8Array {
  const stored = frame.format!.startsWith('B') ? swapRedAndBlue(copyOf(frame)) : copyOf(frame);
  if (frame.format!.endsWith('X')) {
    for (let alpha = 3; alpha < stored.length; alpha += 4) stored[alpha] = 255;
    return stored;
  }
  // A frame that was made from an image or a canvas keeps its premultiplied bytes, and only WebGL is told so.
  const straight = mayBePremultiplied(stored) && straightPixels(frame, frame.displayWidth, frame.displayHeight);
  if (!straight) return stored;
  const isPremultiplied = stored.every(
    (byte, k) => k % 4 === 3 || Math.abs((straight[k] * stored[k | 3]) / 255 - byte) < 1,
  );
  return isPremultiplied ? straight : stored;
}

/** The RGBA bytes of a frame with a fourth channel. Gives nothing for one that only the browser's upload can read or transform. */
export function exactPixels(frame: VideoFrame, width: number, height: number): Uint8Array | undefined {
  const { format, visibleRect: rect, colorSpace } = frame;
  if (!format || !/[AX]/.test(format) || !rect) return undefined;
  const { rotation, flip } = frame as { rotation?: number; flip?: boolean };
  if (rotation || flip || rect.width !== width || rect.height !== height) return undefined;
  if (!isInMemory(frame, rect)) return undefined;
  if (format.startsWith('I')) return fromPlanes(frame, width * height);
  const isSrgb =
    (colorSpace.primaries ?? 'bt709') === 'bt709' && (colorSpace.transfer ?? 'iec61966-2-1') === 'iec61966-2-1';
  return isSrgb ? fromPixels(frame) : undefined;
}
