import { kindOf, redraw } from '../pictures.js';

/** Gives `upload` the picture in a form that WebGL takes at its own size, and with colours not multiplied by alpha. */
export function forWebGl(source: TexImageSource, upload: (picture: TexImageSource) => void): void {
  const kind = kindOf(source);
  // WebGL takes a bitmap as it is, and nothing tells whether that is premultiplied. A frame made from it knows.
  if (kind === 'ImageBitmap' && globalThis.VideoFrame) {
    const frame = new VideoFrame(source as ImageBitmap, { timestamp: 0 });
    try {
      return upload(frame);
    } finally {
      frame.close();
    }
  }
  const { visibleRect, displayWidth, displayHeight } = source as VideoFrame;
  const { width, height, naturalWidth, naturalHeight, currentSrc } = source as HTMLImageElement;
  const isStretched = visibleRect && (visibleRect.width !== displayWidth || visibleRect.height !== displayHeight);
  // WebGL draws an SVG at its element's size.
  const mayBeScaled =
    kind === 'HTMLImageElement' &&
    (width !== naturalWidth || height !== naturalHeight) &&
    /svg|^blob:/i.test(currentSrc);
  // Chromium copies nothing from an OffscreenCanvas that has no context yet.
  upload(
    kind === 'ImageBitmap' || kind === 'OffscreenCanvas' || isStretched || mayBeScaled ? redraw(source).canvas : source,
  );
}
