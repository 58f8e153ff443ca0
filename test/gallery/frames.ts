// Steps a gallery page frame by frame, so that every backend draws the same moment, and looks at the screen.
import type { Page } from 'playwright-core';

/** For `visit`. It holds back the player's frames, whose callback is a promise's own `resolve`, and counts readbacks. */
export function holdFrames() {
  const page = window as any;
  const request = requestAnimationFrame;
  let [held, time] = [undefined as FrameRequestCallback | undefined, 0];
  page.requestAnimationFrame = (callback: FrameRequestCallback) => {
    if (!String(callback).includes('[native code]')) return request(callback);
    held = callback;
    return -1;
  };
  const cancel = cancelAnimationFrame;
  page.cancelAnimationFrame = (id: number) => (id < 0 ? (held = undefined) : cancel(id));
  page.isHeld = () => held !== undefined;
  page.release = () => {
    const callback = held;
    held = undefined;
    if (callback) request(() => callback((time += 250)));
  };

  page.readbacks = 0;
  const watch = (prototype: any, name: string, before: (self: unknown) => void) => {
    const original = prototype[name];
    prototype[name] = function (...args: unknown[]) {
      before(this);
      return original.apply(this, args);
    };
  };
  watch(GPUBuffer.prototype, 'mapAsync', () => page.readbacks++);
  watch(WebGL2RenderingContext.prototype, 'getBufferSubData', () => page.readbacks++);
  watch(WebGL2RenderingContext.prototype, 'readPixels', () => page.readbacks++);
}

const release = (page: Page) => page.evaluate('release()');

/** Fails with the stage's message if the sample has not started. */
async function held(page: Page) {
  // In one look, since a lost device takes its held frame back.
  const question = 'isHeld() || document.querySelector("#failure")?.textContent';
  const state = await (await page.waitForFunction(question, null, { polling: 20 })).jsonValue();
  if (state !== true) throw new Error(`The page says: ${state}`);
}

export async function drawFrames(page: Page, count: number) {
  for (let frame = 0; frame < count; frame++) {
    await held(page);
    await release(page);
  }
  await held(page);
}

/** The stage as it is on the screen: the mean red, green and blue of each square of 6 × 6 pixels. */
export async function look(page: Page): Promise<number[]> {
  const box = (await page.locator('#stage').boundingBox())!;
  // Inside the round corners.
  const clip = { x: box.x + 8, y: box.y + 8, width: box.width - 16, height: box.height - 16 };
  const png = await page.screenshot({ clip });
  return page.evaluate(async (bytes) => {
    const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(bytes), (byte) => byte.charCodeAt(0))]));
    const [columns, rows] = [Math.floor(picture.width / 6), Math.floor(picture.height / 6)];
    const context = new OffscreenCanvas(6 * columns, 6 * rows).getContext('2d', { willReadFrequently: true })!;
    context.drawImage(picture, 0, 0);
    const means = new Array<number>(3 * columns * rows).fill(0);
    context.getImageData(0, 0, 6 * columns, 6 * rows).data.forEach((byte, index) => {
      const square = Math.floor(index / (144 * columns)) * columns + (Math.floor(index / 24) % columns);
      if (index % 4 < 3) means[3 * square + (index % 4)] += byte / 36;
    });
    return means;
  }, png.toString('base64'));
}

const sumOf = (numbers: number[]) => numbers.reduce((sum, x) => sum + x, 0);
const aboveBackground = (picture: number[]) => picture.map((level, index) => Math.abs(level - picture[index % 3]));

/** The part of a picture that differs from its first square. */
export const coverage = (picture: number[]) =>
  aboveBackground(picture).filter((level) => level > 3).length / picture.length;

/** How much two pictures differ, as a part of all that the first shows. */
export const difference = (a: number[], b: number[]) =>
  sumOf(a.map((level, index) => Math.abs(level - b[index]))) / sumOf(aboveBackground(a));
