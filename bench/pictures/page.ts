// Uploads a 1080p video frame with `image.write`, and with the API's own call.
import { createDevice, type Device, type Image } from 'typekernel';

const [WIDTH, HEIGHT] = [1920, 1080];

interface Way {
  upload(frame: VideoFrame): void;
  /** Waits for the uploads. */
  finish(): Promise<unknown>;
}

const PIXELS = WIDTH * HEIGHT;

const fromBytes = (format: VideoPixelFormat, bytes: Uint8Array): VideoFrame =>
  new VideoFrame(bytes, { format, codedWidth: WIDTH, codedHeight: HEIGHT, timestamp: 0 });

const planes = (count: number, gray: number): Uint8Array =>
  new Uint8Array(count * PIXELS)
    .fill(16 + (gray * 219) / 255 + 0.5, 0, PIXELS)
    .fill(128, PIXELS, 1.5 * PIXELS)
    .fill(255, 1.5 * PIXELS);

/** Opaque frames of one gray. */
const FRAMES = {
  I420: (gray: number) => fromBytes('I420', planes(1.5, gray)),
  I420A: (gray: number) => fromBytes('I420A', planes(2.5, gray)),
  RGBA: (gray: number) =>
    fromBytes('RGBA', new Uint8Array(new Uint32Array(PIXELS).fill(0xff000000 + 0x10101 * gray).buffer)),
  RGBX: (gray: number) => fromBytes('RGBX', new Uint8Array(4 * PIXELS).fill(gray)),
  canvas(gray: number) {
    const context = new OffscreenCanvas(WIDTH, HEIGHT).getContext('2d')!;
    context.fillStyle = `rgb(${gray} ${gray} ${gray})`;
    context.fillRect(0, 0, WIDTH, HEIGHT);
    return new VideoFrame(context.canvas, { timestamp: 0 });
  },
};

export const kinds = (): string[] => Object.keys(FRAMES);

function rawWay(gpu: Device): Way {
  if (gpu.backend === 'webgpu') {
    const device = gpu.raw as GPUDevice;
    const usage = GPUTextureUsage.COPY_DST | GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.RENDER_ATTACHMENT;
    const texture = device.createTexture({ format: 'rgba8unorm', size: [WIDTH, HEIGHT], usage });
    return {
      upload: (source) => device.queue.copyExternalImageToTexture({ source }, { texture }, [WIDTH, HEIGHT]),
      finish: () => device.queue.onSubmittedWorkDone(),
    };
  }
  const gl = gpu.raw as WebGL2RenderingContext;
  gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, WIDTH, HEIGHT);
  return {
    upload: (source) => gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, gl.RGBA, gl.UNSIGNED_BYTE, source),
    async finish() {
      const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)!;
      gl.flush();
      while (gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED) await new Promise((done) => setTimeout(done));
    },
  };
}

let image: Image<'rgba8unorm'>;
let ways: Record<'raw' | 'ours', Way>;
let frames: VideoFrame[] = [];

export async function start(backend: 'webgpu' | 'webgl2'): Promise<void> {
  const gpu = await createDevice({ backend });
  const raw = rawWay(gpu);
  image = gpu.image('rgba8unorm', [WIDTH, HEIGHT]);
  ways = { raw, ours: { ...raw, upload: (frame) => image.write(frame) } };
}

/** New ones each time, since a browser keeps the last that it converted. The last is middle gray. */
export function makeFrames(kind: keyof typeof FRAMES, count: number): void {
  for (const frame of frames) frame.close();
  frames = Array.from({ length: count }, (_, k) => FRAMES[kind](k === count - 1 ? 128 : k));
}

export async function time(name: keyof typeof ways): Promise<number> {
  const before = performance.now();
  for (const frame of frames) ways[name].upload(frame);
  await ways[name].finish();
  return performance.now() - before;
}

export async function check(): Promise<void> {
  const texels = await image.read();
  if (texels.some((byte, k) => Math.abs(byte - (k % 4 === 3 ? 255 : 128)) > 1)) throw new Error('The texels are wrong');
}
