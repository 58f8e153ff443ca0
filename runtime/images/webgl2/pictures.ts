import { kindOf, redraw, withFrame } from '../pictures.js';

/** Gives `upload` the picture in a form that WebGL takes at its own size, and with colours not multiplied by alpha. */
export function forWebGl(source: TexImageSource, upload: (picture: TexImageSource) => void): void {
  const kind = kindOf(source);
  // WebGL takes a bitmap as it is, and nothing tells whether that is premultiplied. A frame made from it knows.
  if (kind === 'ImageBitmap' && globalThis.VideoFrame) return withFrame(source as ImageBitmap, upload);
  const { visibleRect, displayWidth, displayHeight } = source as VideoFrame;
  const isStretched = visibleRect && (visibleRect.width !== displayWidth || visibleRect.height !== displayHeight);
  // Chromium copies nothing from an OffscreenCanvas that has no context yet.
  upload(kind === 'ImageBitmap' || kind === 'OffscreenCanvas' || isStretched ? redraw(source).canvas : source);
}
