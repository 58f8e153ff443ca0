export const EXAMPLES: Record<string, { readonly threads: string; readonly source: string }> = {
  Particles: {
    threads: '16',
    source: `import { globalId, kernel, vec3f, type f32 } from 'typekernel';

interface Particle {
  pos: vec3f;
  vel: vec3f;
  life: f32;
}

const GRAVITY = vec3f(0, -10, 0);

export const fall = kernel((particles: Particle[], dt: f32) => {
  const p = particles[globalId.x];
  p.vel = p.vel.add(GRAVITY.mul(dt));
  p.pos = p.pos.add(p.vel.mul(dt));
  p.life -= dt;
});
`,
  },
  'A race': {
    threads: '16',
    source: `import { globalId, kernel, localIndex, shared, workgroupBarrier, type f32 } from 'typekernel';

// Run this on the checked CPU. Then put the barrier back.
export const reverse = kernel({ workgroupSize: 16 }, (values: f32[]) => {
  const tile = shared<f32>(16);
  tile[localIndex] = values[globalId.x];
  // workgroupBarrier();
  values[globalId.x] = tile[15 - localIndex];
});
`,
  },
  Mandelbrot: {
    threads: '256, 256',
    source: `import { dot, globalId, kernel, vec2f, vec4f, type Image2D } from 'typekernel';

export const mandelbrot = kernel((picture: Image2D<'rgba8unorm'>) => {
  const c = vec2f(globalId.xy).div(vec2f(picture.size)).mul(2.6).sub(vec2f(2, 1.3));
  let z = c;
  let steps = 0;
  while (steps < 48 && dot(z, z) < 4) {
    z = vec2f(z.x * z.x - z.y * z.y, 2 * z.x * z.y).add(c);
    steps++;
  }
  const heat = (steps % 48) / 24;
  picture.store(globalId.xy, vec4f(heat * heat, heat, Math.sqrt(heat), 1));
});
`,
  },
  Logging: {
    threads: '8',
    source: `import { globalId, kernel, type i32 } from 'typekernel';

export const collatz = kernel((steps: i32[]) => {
  let count = 0;
  for (let n = globalId.x + 1; n !== 1; count++) n = n % 2 === 0 ? n >> 1 : 3 * n + 1;
  if (count > 7) console.log('starting from', globalId.x + 1, 'takes', count);
  steps[globalId.x] = count;
});
`,
  },
};
