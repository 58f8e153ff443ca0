// Runs in Chromium. Each pixel of a row shows the functions at one point.
import {
  FloatType,
  Mesh,
  OrthographicCamera,
  PlaneGeometry,
  RenderTarget,
  ShaderMaterial,
  WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import { screenCoordinate, vec2, vec4, wgslFn } from 'three/tsl';
import { NodeMaterial, WebGPURenderer } from 'three/webgpu';
import { createDevice, f32, vec2f } from 'typekernel';
import { expect, test } from 'vitest';
import { height, heights, march, tint, waves } from './terrain.kernel.js';

const WIDTH = 16;
const points = Array.from({ length: WIDTH }, (_, k) => vec2f((k + 0.5) * 0.625 - 5, (k + 0.5) * 0.375 - 2));
const expected = points.flatMap((p) => {
  const hit = march(p);
  return [height(p, 3), waves(p, 3), hit.found ? hit.travelled : -hit.steps, tint(p.x, p.y > 0).z];
});

function expectClose(got: ArrayLike<number>, wanted: number[]) {
  expect(wanted.filter((value, k) => !(Math.abs(got[k] - value) < 1e-5))).toEqual([]);
}

const camera = new OrthographicCamera(-1, 1, 1, -1, 0, 1);

test('a ShaderMaterial draws what the host computes', () => {
  const material = new ShaderMaterial({
    fragmentShader: `
      ${[height, waves, march, tint].map(({ glsl }) => glsl).join('')}
      void main() {
        vec2 p = gl_FragCoord.x * vec2(0.625, 0.375) - vec2(5, 2);
        march_Hit_ hit = march(p);
        gl_FragColor = vec4(height(p, 3), waves(p, 3.0), hit.found ? hit.travelled : float(-hit.steps), tint(p.x, p.y > 0.0).z);
      }`,
  });
  const [renderer, target] = [new WebGLRenderer(), new WebGLRenderTarget(WIDTH, 1, { type: FloatType })];
  renderer.debug.onShaderError = (gl, _program, _vertex, fragment) => {
    throw new Error(`${gl.getShaderInfoLog(fragment)}`);
  };
  renderer.setRenderTarget(target);
  renderer.render(new Mesh(new PlaneGeometry(2, 2), material), camera);
  const pixels = new Float32Array(4 * WIDTH);
  renderer.readRenderTargetPixels(target, 0, 0, WIDTH, 1, pixels);
  expectClose(pixels, expected);
});

test('wgslFn draws what the host computes', async () => {
  const p = vec2(0.625, 0.375).mul(screenCoordinate.x).sub(vec2(5, 2));
  const depth = wgslFn(
    'fn depth(p: vec2f) -> f32 { let hit = march(p); return select(f32(-hit.steps), hit.travelled, hit.found); }' +
      march.wgsl,
  );
  const material = new NodeMaterial();
  material.fragmentNode = vec4(
    wgslFn(height.wgsl)({ p, octaves: 3 }),
    wgslFn(waves.wgsl)(p, 3),
    depth({ p }),
    wgslFn(tint.wgsl)({ level: p.x, warm: p.y.greaterThan(0) }).z,
  );
  const [renderer, target] = [await new WebGPURenderer().init(), new RenderTarget(WIDTH, 1, { type: FloatType })];
  expect(renderer.backend.isWebGPUBackend).toBe(true);
  renderer.setRenderTarget(target);
  renderer.render(new Mesh(new PlaneGeometry(2, 2), material), camera);
  expectClose(await renderer.readRenderTargetPixelsAsync(target, 0, 0, WIDTH, 1), expected);
});

test('a kernel calls it too', async () => {
  const gpu = await createDevice({ backend: 'webgpu' });
  const out = gpu.buffer(f32, WIDTH);
  gpu.run(heights, { threads: WIDTH }, gpu.buffer(vec2f, points), out);
  expectClose(
    await out.read(),
    points.map((p) => height(p)),
  );
  expect([height.name, waves.name, tint.name]).toEqual(['height', 'waves', 'tint']);
});
