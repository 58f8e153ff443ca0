// Uploads a 1080p video frame with `image.write`, and with the API's own call.
import { createDevice, type Device, type Image } from 'typekernel';

const [WIDTH, HEIGHT] = [1920, 1080];

interface Way {
  upload(frame: VideoFrame): void;
  /** Waits for the uploads. */
  finish(): Promise<unknown>;
}

/** Gray, with a luma that tells frames apart. */
function frameOf(luma: number): VideoFrame {
  const planes = new Uint8Array(1.5 * WIDTH * HEIGHT).fill(128).fill(luma, 0, WIDTH * HEIGHT);
  return new VideoFrame(planes, { format: 'I420', codedWidth: WIDTH, codedHeight: HEIGHT, timestamp: 0 });
}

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
export function makeFrames(count: number): void {
  for (const frame of frames) frame.close();
  frames = Array.from({ length: count }, (_, k) => frameOf(k === count - 1 ? 126 : 16 + k));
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
