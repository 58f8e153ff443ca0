import {
  distance,
  globalId,
  kernel,
  mix,
  perlinNoise2D,
  smoothstep,
  vec2f,
  vec3f,
  vec4f,
  type f32,
  type Image2D,
} from 'typekernel';

function roughness(point: vec2f): f32 {
  let sum = 0;
  for (let scale = 1; scale <= 32; scale *= 2) sum += perlinNoise2D(point.mul(scale)) / scale;
  return sum;
}

/** Mountains at dusk, badly underexposed: something to work on until the user opens a picture. */
export const paintLandscape = kernel((picture: Image2D<'rgba8unorm'>) => {
  const at = vec2f(globalId.xy).div(picture.size.y);
  const fromSun = distance(at, vec2f(0.95, 0.36));
  let color = mix(vec3f(0.2, 0.35, 0.7), vec3f(1, 0.6, 0.35), smoothstep(-0.05, 0.55, at.y));
  color = color.add(vec3f(1, 0.6, 0.5).mul(0.5 * smoothstep(0, 0.8, roughness(at.mul(vec2f(2, 9))))));
  color = color.add(vec3f(1, 0.8, 0.5).mul(0.04 / (fromSun + 0.03) + 3 * smoothstep(0.045, 0.04, fromSun)));
  for (let ridge = 0; ridge < 5; ridge++) {
    const below = at.y - (0.46 + 0.1 * ridge + 0.17 * roughness(vec2f(2 * at.x + 3.3 * ridge, ridge + 0.4)));
    const rock = mix(vec3f(0.6, 0.42, 0.55), vec3f(0.04, 0.1, 0.16), ridge / 4);
    color = mix(color, rock.add(vec3f(0.9, 0.7, 0.7).mul(below)), smoothstep(0, 0.003, below));
  }
  picture.store(globalId.xy, vec4f(color.mul(0.25), 1));
});
