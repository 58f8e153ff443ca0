import {
  f32,
  globalId,
  kernel,
  threadCount,
  vec2f,
  vec3f,
  vec4f,
  type i32,
  type SampleOptions,
  type Texture2D,
  type Texture3D,
} from 'typekernel';

const centre = (): vec2f => vec2f(globalId.xy).add(0.5).div(vec2f(threadCount.xy));

function kernels(fastMath: boolean) {
  const zoomBlur = (options: SampleOptions) =>
    kernel({ fastMath }, (picture: Texture2D, out: vec4f[], steps: i32) => {
      const uv = centre();
      let sum = vec4f(0);
      for (let k = 0; k < steps; k++) sum = sum.add(picture.sample(uv.mul(1 + k * 0.002), options));
      out[globalId.y * threadCount.x + globalId.x] = sum.div(steps);
    });
  const march = (shown: (texel: vec4f) => vec4f) =>
    kernel({ fastMath }, (volume: Texture3D, out: vec4f[], steps: i32) => {
      const step = vec3f(0.1, 0.05, 1).div(steps);
      let at = vec3f(centre().mul(0.9), 0);
      let sum = vec4f(0);
      for (let k = 0; k < steps; k++) {
        sum = sum.add(shown(volume.sample(at)));
        at = at.add(step);
      }
      out[globalId.y * threadCount.x + globalId.x] = sum.div(steps);
    });
  return {
    waves: kernel({ fastMath }, (out: vec4f[], steps: i32) => {
      const { x, y } = centre();
      let sum = 0;
      for (let k = 0; k < steps; k++) sum += Math.sin(x * f32(k)) * Math.cos(y + f32(k));
      out[globalId.y * threadCount.x + globalId.x] = vec4f(sum / steps);
    }),
    clampedBlur: zoomBlur({}),
    repeatedBlur: zoomBlur({ address: 'repeat' }),
    colours: march((texel) => texel),
    density: march((texel) => vec4f(texel.x)),
  };
}

export const exact = kernels(false);
export const fast = kernels(true);
