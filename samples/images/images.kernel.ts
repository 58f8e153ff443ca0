import { clamp, dot, globalId, kernel, vec2i, vec3f, vec4f, type Image2D } from 'typekernel';

type Picture = Image2D<'rgba8unorm'>;

export const grayscale = kernel({ workgroupSize: [16, 16] }, (input: Picture, output: Picture) => {
  const color = input.load(globalId.xy);
  const gray = dot(color.rgb, vec3f(0.299, 0.587, 0.114));
  output.store(globalId.xy, vec4f(gray, gray, gray, color.a));
});

export const WEIGHTS = [1 / 16, 4 / 16, 6 / 16, 4 / 16, 1 / 16] as const;

/** A 5 × 5 Gaussian blur, which repeats the texels at the edges. */
export const blur = kernel((input: Picture, output: Picture) => {
  let sum = vec4f(0);
  for (let y = 0; y < WEIGHTS.length; y++) {
    for (let x = 0; x < WEIGHTS.length; x++) {
      const at = clamp(globalId.xy.add(vec2i(x - 2, y - 2)), 0, input.size.sub(1));
      sum = sum.add(input.load(at).mul(WEIGHTS[x] * WEIGHTS[y]));
    }
  }
  output.store(globalId.xy, sum);
});
