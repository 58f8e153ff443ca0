import { createDevice, f32 } from 'typekernel';
import { diffusedAt } from '../../samples/stencil/main.js';
import { diffuse } from '../../samples/stencil/stencil.kernel.js';
import { inFragments, overGrid, type Texels } from './by-hand.js';
import type { Start, Work } from './work.js';

const [WIDTH, HEIGHT] = [2000, 1000];
const RATE = 0.2;

const shaderOf = (at: string): string => `
  uniform sampler2D heat;
  uniform float rate;
  out float result;
  void main() {
    ivec2 at = ${at};
    result = texelFetch(heat, at, 0).x;
    if (at.x > 0 && at.y > 0 && at.x < ${WIDTH - 1} && at.y < ${HEIGHT - 1})
      result += rate * (
        texelFetchOffset(heat, at, 0, ivec2(-1, 0)).x + texelFetchOffset(heat, at, 0, ivec2(1, 0)).x +
        texelFetchOffset(heat, at, 0, ivec2(0, -1)).x + texelFetchOffset(heat, at, 0, ivec2(0, 1)).x - 4.0 * result);
  }`;

const texelsOf = (gl: WebGL2RenderingContext): Texels => ({
  size: [WIDTH, HEIGHT],
  format: [gl.R32F, gl.RED, gl.FLOAT],
});

/** `drawn` takes the buffers' handles, as a renderer would. */
const ours =
  (drawn: boolean): Start<Float32Array> =>
  async (context, initial) => {
    const device = await createDevice({ context });
    const sides = [device.buffer(f32, initial), device.buffer(f32, initial.length)];
    if (drawn) for (const side of sides) void side.raw;
    return {
      step() {
        device.run(diffuse, { threads: [WIDTH, HEIGHT] }, sides[0], sides[1], WIDTH, HEIGHT, RATE);
        sides.reverse();
      },
      read: () => sides[0].read(),
    };
  };

export const stencil: Work<Float32Array> = {
  initial: () => Float32Array.from({ length: WIDTH * HEIGHT }, (_, i) => Math.sin(i * i)),
  check(before, after, steps) {
    let right = before;
    for (let step = 0; step < steps; step++) right = right.map((_, i, heat) => diffusedAt(heat, i, WIDTH, RATE));
    const wrong = right.findIndex((value, i) => !(Math.abs(value - after[i]) < 1e-5));
    if (wrong >= 0) throw new Error(`Cell ${wrong} is ${after[wrong]}, not ${right[wrong]}`);
  },
  versions: {
    'hand-written feedback'(gl, initial) {
      const shader = shaderOf(`ivec2(gl_VertexID % ${WIDTH}, gl_VertexID / ${WIDTH})`);
      const { uniform, step, read } = overGrid(gl, shader, texelsOf(gl), initial);
      gl.uniform1f(uniform('rate'), RATE);
      return { step, read: () => read(new Float32Array(initial.length)) };
    },
    'hand-written fragments'(gl, initial) {
      const { uniform, step, read } = inFragments(gl, shaderOf('ivec2(gl_FragCoord)'), texelsOf(gl), [initial]);
      gl.uniform1f(uniform('rate'), RATE);
      return {
        step,
        read: () => read(new Float32Array(4 * initial.length)).filter((_, k) => k % 4 === 0),
      };
    },
    typekernel: ours(false),
    'typekernel, drawn from': ours(true),
  },
};
