import { hashU32, type Device, type Kernel, type Image2D } from 'typekernel';
import { blur, grayscale, WEIGHTS } from './images.kernel.js';

const [WIDTH, HEIGHT] = [300, 200];
const photo = Uint8Array.from({ length: WIDTH * HEIGHT * 4 }, (_, i) => hashU32(i));

function channelAt(x: number, y: number, channel: number): number {
  const inside = (at: number, size: number): number => Math.min(Math.max(at, 0), size - 1);
  return photo[(inside(y, HEIGHT) * WIDTH + inside(x, WIDTH)) * 4 + channel];
}

type Filter = Kernel<[input: Image2D<'rgba8unorm'>, output: Image2D<'rgba8unorm'>]>;

async function applyAndCheck(gpu: Device, filter: Filter, rightAt: typeof channelAt): Promise<void> {
  const output = gpu.image('rgba8unorm', [WIDTH, HEIGHT]);
  gpu.run(filter, { threads: [WIDTH, HEIGHT] }, gpu.image('rgba8unorm', [WIDTH, HEIGHT], photo), output);

  (await output.read()).forEach((byte, i) => {
    const right = rightAt((i >> 2) % WIDTH, Math.floor((i >> 2) / WIDTH), i & 3);
    if (Math.abs(byte - right) >= 1) throw new Error(`${filter.name}: byte ${i} is ${byte}, not ${right}`);
  });
}

export async function makeGray(gpu: Device): Promise<string> {
  await applyAndCheck(gpu, grayscale, (x, y, channel) =>
    channel === 3
      ? channelAt(x, y, 3)
      : 0.299 * channelAt(x, y, 0) + 0.587 * channelAt(x, y, 1) + 0.114 * channelAt(x, y, 2),
  );
  return `made a ${WIDTH} × ${HEIGHT} image gray`;
}

export async function blurImage(gpu: Device): Promise<string> {
  const weigh = (valueAt: (offset: number) => number): number =>
    WEIGHTS.reduce((sum, weight, k) => sum + weight * valueAt(k - 2), 0);
  await applyAndCheck(gpu, blur, (x, y, channel) => weigh((dy) => weigh((dx) => channelAt(x + dx, y + dy, channel))));
  return `blurred a ${WIDTH} × ${HEIGHT} image`;
}
