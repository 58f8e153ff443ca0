import { createDevice } from 'typekernel';
import { blur as blurKernel, WEIGHTS } from '../../samples/images/images.kernel.js';
import { inFragments, overGrid, type Texels } from './by-hand.js';
import type { Work } from './work.js';

const SIZE = [1920, 1080] as const;
const [WIDTH, HEIGHT] = SIZE;

const BLURRED = `
  uniform sampler2D picture;
  const float weights[5] = float[](${WEIGHTS});
  vec4 blurred(ivec2 at) {
    vec4 sum = vec4(0);
    for (int y = 0; y < 5; y++)
      for (int x = 0; x < 5; x++)
        sum += weights[x] * weights[y] *
          texelFetch(picture, clamp(at + ivec2(x - 2, y - 2), ivec2(0), ivec2(${WIDTH - 1}, ${HEIGHT - 1})), 0);
    return sum;
  }`;

const texelsOf = (gl: WebGL2RenderingContext): Texels => ({
  size: SIZE,
  format: [gl.RGBA8, gl.RGBA, gl.UNSIGNED_BYTE],
});
const within = (at: number, side: number): number => Math.max(0, Math.min(at, side - 1));

function blurredAt(bytes: Uint8Array, x: number, y: number, channel: number, steps: number): number {
  if (steps === 0) return bytes[4 * (y * WIDTH + x) + channel];
  let sum = 0;
  for (const [j, down] of WEIGHTS.entries())
    for (const [i, across] of WEIGHTS.entries())
      sum += down * across * blurredAt(bytes, within(x + i - 2, WIDTH), within(y + j - 2, HEIGHT), channel, steps - 1);
  return Math.round(sum);
}

/** Each step blurs the last one's picture. */
export const blur: Work<Uint8Array> = {
  initial: () => Uint8Array.from({ length: 4 * WIDTH * HEIGHT }, (_, k) => Math.imul(k, k * 0x9e37) >>> 24),
  check(before, after, steps) {
    for (let k = before.length - 1; k >= 0; k -= 40_009) {
      const right = blurredAt(before, (k >> 2) % WIDTH, Math.floor(k / 4 / WIDTH), k & 3, steps);
      if (!(Math.abs(after[k] - right) <= 1)) throw new Error(`Byte ${k} is ${after[k]}, not ${right}`);
    }
  },
  versions: {
    'hand-written feedback'(gl, initial) {
      const shader = `${BLURRED}
        flat out uint result;
        void main() {
          uvec4 bytes = uvec4(blurred(ivec2(gl_VertexID % ${WIDTH}, gl_VertexID / ${WIDTH})) * 255.0 + 0.5);
          result = bytes.r | bytes.g << 8 | bytes.b << 16 | bytes.a << 24;
        }`;
      const { step, read } = overGrid(gl, shader, texelsOf(gl), initial);
      return { step, read: () => read(new Uint8Array(initial.length)) };
    },
    'hand-written fragments'(gl, initial) {
      const shader = `${BLURRED}\nout vec4 color;\nvoid main() { color = blurred(ivec2(gl_FragCoord)); }`;
      const { step, read } = inFragments(gl, shader, texelsOf(gl), [initial]);
      return { step, read: () => read(new Uint8Array(initial.length)) };
    },
    async typekernel(context, initial) {
      const device = await createDevice({ context });
      const sides = [0, 1].map(() => device.image('rgba8unorm', [...SIZE]));
      sides[0].write(initial);
      return {
        step() {
          device.run(blurKernel, { threads: [...SIZE] }, sides[0], sides[1]);
          sides.reverse();
        },
        read: () => sides[0].read(),
      };
    },
  },
};
