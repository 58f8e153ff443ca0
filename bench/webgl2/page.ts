// The part that runs beside the contexts: in a page, or in Node on the driver's own OpenGL ES.
import { blur } from './blur.js';
import { particles } from './particles.js';
import { stencil } from './stencil.js';
import type { Contender, Start, Work } from './work.js';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- each work has its own kind of array
type Numbers = any;

export const WORKS: Record<string, Work<Numbers>> = { fall: particles('fall'), curl: particles('curl'), stencil, blur };
const CHECKED_STEPS = 3;

async function idle(gl: WebGL2RenderingContext): Promise<void> {
  const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0)!;
  gl.flush();
  // A page's fences change only between tasks.
  while (gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED)
    await new Promise(globalThis.setImmediate ?? setTimeout);
  gl.deleteSync(fence);
}

export function createContest(
  createContext: () => WebGL2RenderingContext,
  peers: Record<string, Record<string, Start<Numbers>>> = {},
) {
  const contenders = new Map<string, Contender<unknown> & { gl: WebGL2RenderingContext }>();
  let frame = CHECKED_STEPS;
  return {
    renderer(): string {
      const gl = createContext();
      return gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
    },
    /** Starts and checks each version of the work, and gives their names. */
    async start(workName: string): Promise<string[]> {
      const work = WORKS[workName];
      const initial = work.initial();
      for (const { gl } of contenders.values()) gl.getExtension('WEBGL_lose_context')!.loseContext();
      contenders.clear();
      for (const [name, begin] of Object.entries({ ...work.versions, ...peers[workName] })) {
        const gl = createContext();
        const contender = await begin(gl, initial);
        for (let step = 0; step < CHECKED_STEPS; step++) contender.step(step);
        const results = await contender.read();
        try {
          work.check(initial, results, CHECKED_STEPS);
        } catch (cause) {
          throw new Error(`${name} is wrong: ${cause}`, { cause });
        }
        contenders.set(name, { ...contender, gl });
      }
      return [...contenders.keys()];
    },
    /** The milliseconds that a step takes, until the GPU has done it and until the call returns. */
    async time(name: string, steps: number): Promise<[whole: number, call: number]> {
      const contender = contenders.get(name)!;
      const finish = contender.finish ?? (() => idle(contender.gl));
      await finish();
      const began = performance.now();
      for (let k = 0; k < steps; k++) {
        contender.step(frame++);
        // As the end of a frame would. The GPU would otherwise idle while the driver gathers commands.
        contender.gl.flush();
      }
      const called = performance.now();
      await finish();
      return [(performance.now() - began) / steps, (called - began) / steps];
    },
  };
}

export type Contest = ReturnType<typeof createContest>;
