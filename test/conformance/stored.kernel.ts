// Types that shaders cannot keep in memory as they are: booleans anywhere, and composites in uniforms.
import {
  globalId,
  kernel,
  struct,
  type f32,
  type FixedArray,
  type i32,
  type mat2x2f,
  type mat3x3f,
  type u32,
  type vec2f,
  type vec3f,
} from 'typekernel';

export interface Switches {
  isOn: boolean;
  level: i32;
  history: FixedArray<boolean, 18>;
}
export const Switches = struct<Switches>();

export const booleansInBuffers = kernel((from: readonly Switches[], to: Switches[], odd: boolean[]) => {
  const i = globalId.x;
  to[i] = from[i];
  to[i].isOn = !from[i].history[from[i].level];
  odd[i] = from[i].isOn !== to[i].history[1];
});

interface Light {
  direction: vec3f;
  isOn: boolean;
  corners: FixedArray<vec2f, 3>;
}
interface Scene {
  count: u32;
  turn: mat2x2f;
  lights: FixedArray<Light, 2>;
  shift: i32;
}

export const uniformComposites = kernel(
  (
    threads: f32,
    scene: Scene,
    folded: boolean,
    basis: mat3x3f,
    weights: FixedArray<f32, 19>,
    out_length: vec3f,
    out: f32[],
  ) => {
    const i = globalId.x - 1;
    const light = scene.lights[i];
    const at = 8 * globalId.x;
    out[at] = light.direction[i + 1];
    out[at + 1] = light.isOn === folded ? 1 : 0;
    out[at + 2] = light.corners[i + 1].y;
    out[at + 3] = scene.turn[i].y;
    out[at + 4] = basis[i].z;
    out[at + 5] = weights[9 * i];
    out[at + 6] = out_length[i];
    out[at + 7] = threads + scene.count + scene.shift;
  },
);

export const copiesUniformWhole = kernel((switches: Switches, out: Switches[]) => {
  out[globalId.x] = switches;
});
