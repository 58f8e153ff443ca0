import { createDevice } from 'typekernel';
import { advance, Particle } from '../../samples/particles/particles.kernel.js';
import { inFragments, inVertices } from './by-hand.js';
import { fall } from './fall.kernel.js';
import {
  check,
  COUNT,
  DT,
  glslOf,
  GRAVITY,
  half,
  HEIGHT,
  initialParticles,
  joined,
  WIDTH,
  type Step,
} from './particle-steps.js';
import type { Start, Work } from './work.js';

type Version = Start<Float32Array>;

/** Sets the uniforms that stay, and gives the one that changes. */
function setUniforms(gl: WebGL2RenderingContext, uniform: (name: string) => WebGLUniformLocation | null) {
  gl.uniform1f(uniform('dt'), DT);
  gl.uniform3f(uniform('gravity'), 0, GRAVITY, 0);
  return uniform('frame');
}

const mainOf = (id: string, position: string, velocity: string): string => `
  void main() {
    vec4 old = ${velocity};
    vec3 pos = ${position}.xyz, vel = old.xyz;
    float life = old.w;
    advance(${id}, pos, vel, life);
    position = vec4(pos, 0);
    velocity = vec4(vel, life);
  }`;

/** Two interleaved buffers that change places, each with its vertex array. */
const feedback =
  (step: Step): Version =>
  (gl, initial) => {
    const shader = `
    layout(location = 0) in vec4 oldPosition;
    layout(location = 1) in vec4 oldVelocity;
    out vec4 position, velocity;
    ${glslOf(step)}${mainOf('gl_VertexID', 'oldPosition', 'oldVelocity')}`;
    const { uniform, capture, read } = inVertices(gl, shader, ['position', 'velocity']);
    const frameLocation = setUniforms(gl, uniform);
    const sides = [0, 1].map(() => {
      const side = { buffer: gl.createBuffer(), vertexArray: gl.createVertexArray() };
      gl.bindVertexArray(side.vertexArray);
      gl.bindBuffer(gl.ARRAY_BUFFER, side.buffer);
      gl.bufferData(gl.ARRAY_BUFFER, initial, gl.DYNAMIC_COPY);
      for (const location of [0, 1]) {
        gl.vertexAttribPointer(location, 4, gl.FLOAT, false, 32, 16 * location);
        gl.enableVertexAttribArray(location);
      }
      gl.bindBuffer(gl.ARRAY_BUFFER, null);
      return side;
    });
    return {
      step(frame) {
        gl.uniform1i(frameLocation, frame);
        gl.bindVertexArray(sides[0].vertexArray);
        capture(sides[1].buffer, COUNT);
        sides.reverse();
      },
      read: () => read(sides[0].buffer, new Float32Array(8 * COUNT)),
    };
  };

/** One draw writes both halves. */
const fragments =
  (step: Step): Version =>
  (gl, initial) => {
    const fetch = (name: string): string => `texelFetch(${name}, ivec2(gl_FragCoord), 0)`;
    const shader = `
    uniform sampler2D positions, velocities;
    layout(location = 0) out vec4 position;
    layout(location = 1) out vec4 velocity;
    ${glslOf(step)}${mainOf(`int(gl_FragCoord.y) * ${WIDTH} + int(gl_FragCoord.x)`, fetch('positions'), fetch('velocities'))}`;
    const texels = { size: [WIDTH, HEIGHT], format: [gl.RGBA32F, gl.RGBA, gl.FLOAT] } as const;
    const drawn = inFragments(gl, shader, texels, [half(initial, 0), half(initial, 1)]);
    const frameLocation = setUniforms(gl, drawn.uniform);
    gl.uniform1i(drawn.uniform('velocities'), 1);
    return {
      step(frame) {
        gl.uniform1i(frameLocation, frame);
        drawn.step();
      },
      read: () => joined([0, 1].map((which) => drawn.read(new Float32Array(4 * COUNT), which))),
    };
  };

/** `drawn` takes the buffer's handle, as a renderer would. The buffer must then be read and written at every step. */
const ours =
  (step: Step, drawn: boolean): Version =>
  async (context, initial) => {
    const device = await createDevice({ context });
    const particles = device.buffer(Particle, COUNT);
    particles.writeBytes(initial);
    if (drawn) void particles.raw;
    return {
      step(frame) {
        if (step === 'curl') device.run(advance, { threads: COUNT }, particles, frame, DT);
        else device.run(fall, { threads: COUNT }, particles, [0, GRAVITY, 0], DT);
      },
      read: async () => new Float32Array(await particles.readBytes()),
    };
  };

export const particles = (step: Step): Work<Float32Array> => ({
  initial: initialParticles,
  check: (...results) => check(step, ...results),
  versions: {
    'hand-written feedback': feedback(step),
    'hand-written fragments': fragments(step),
    typekernel: ours(step, false),
    'typekernel, drawn from': ours(step, true),
  },
});
