// JavaScript, since the peers are installed only for the benchmarks and the type check must pass without them.
import { GPU } from 'gpu.js';
import { FloatType, Vector3, WebGLRenderer } from 'three';
import { GPUComputationRenderer } from 'three/addons/misc/GPUComputationRenderer.js';
import { DT, glslOf, GRAVITY, half, HEIGHT, joined, WIDTH } from './particle-steps.js';

/** GPUComputationRenderer has one output a shader, so each half works out the whole step. */
function three(work, initial) {
  const renderer = new WebGLRenderer();
  const computer = new GPUComputationRenderer(WIDTH, HEIGHT, renderer);
  computer.setDataType(FloatType);
  const uniforms = { frame: { value: 0 }, dt: { value: DT }, gravity: { value: new Vector3(0, GRAVITY, 0) } };
  const variables = ['vec4(pos, 0)', 'vec4(vel, life)'].map((result, which) => {
    const texture = computer.createTexture();
    texture.image.data.set(half(initial, which));
    const shader = `${glslOf(work)}
      void main() {
        ivec2 at = ivec2(gl_FragCoord.xy);
        vec4 old = texelFetch(velocities, at, 0);
        vec3 pos = texelFetch(positions, at, 0).xyz, vel = old.xyz;
        float life = old.w;
        advance(at.y * ${WIDTH} + at.x, pos, vel, life);
        gl_FragColor = ${result};
      }`;
    const variable = computer.addVariable(which ? 'velocities' : 'positions', shader, texture);
    Object.assign(variable.material.uniforms, uniforms);
    return variable;
  });
  for (const variable of variables) computer.setVariableDependencies(variable, variables);
  const problem = computer.init();
  if (problem) throw new Error(problem);
  const read = (variable, width, height) => {
    const floats = new Float32Array(4 * width * height);
    renderer.readRenderTargetPixels(computer.getCurrentRenderTarget(variable), 0, 0, width, height, floats);
    return floats;
  };
  return {
    step(frame) {
      uniforms.frame.value = frame;
      computer.compute();
    },
    finish: () => void read(variables[1], 1, 1),
    read: () => joined(variables.map((variable) => read(variable, WIDTH, HEIGHT))),
  };
}

/** It has no 32-bit integers, so it cannot hash the curl noise's lattice. */
function gpuJs(initial) {
  const gpu = new GPU({ mode: 'webgl2' });
  // As text, so that the bundler cannot rename anything in them.
  const kernel = (source) =>
    gpu.createKernel(source, {
      output: [WIDTH, HEIGHT],
      pipeline: true,
      immutable: true,
      precision: 'single',
      tactic: 'precision',
    });
  const upload = `function (floats) {
    const k = 4 * (this.thread.y * ${WIDTH} + this.thread.x);
    return [floats[k], floats[k + 1], floats[k + 2], floats[k + 3]];
  }`;
  const step = (result) => `function (positions, velocities, gravity, dt) {
    const p = positions[this.thread.y][this.thread.x];
    const v = velocities[this.thread.y][this.thread.x];
    let vy = v[1] + gravity * dt;
    const y = p[1] + vy * dt;
    if (y < 0) vy = -vy;
    return ${result};
  }`;
  const steps = ['[p[0] + v[0] * dt, y, p[2] + v[2] * dt, 0]', '[v[0], vy, v[2], v[3] - dt]'].map((result) =>
    kernel(step(result)),
  );
  let halves = [0, 1].map((which) => kernel(upload)(half(initial, which)));
  const firstFloat = gpu.createKernel('function (velocities) { const v = velocities[0][0]; return v[0]; }', {
    output: [1],
  });
  return {
    step() {
      const next = steps.map((run) => run(...halves, GRAVITY, DT));
      for (const texture of halves) texture.delete();
      halves = next;
    },
    finish: () => void firstFloat(halves[1]),
    read: () => joined(halves.map((texture) => texture.toArray().flatMap((row) => row.flatMap((texel) => [...texel])))),
  };
}

export const PEERS = {
  fall: { 'three.js': (_, initial) => three('fall', initial), 'gpu.js': (_, initial) => gpuJs(initial) },
  curl: { 'three.js': (_, initial) => three('curl', initial) },
};
