import type { Sample } from './shell/sample.js';

const filesOf = (folder: string, kernels = folder): string[] =>
  [`${kernels}.kernel.ts`, 'simulation.ts', 'scene.ts'].map((name) => `gallery/${folder}/${name}`);

export const SAMPLES = {
  flow: {
    title: 'Flow field',
    summary:
      'Curl noise carries particles away from a turning knot. They are drawn straight from the buffer that the kernel writes, with no readback.',
    sources: [...filesOf('flow'), 'particles/particles.kernel.ts'],
    view: { distance: 6.4, pitch: 0.5, spin: 0.08 },
    load: () => import('./flow/scene.js'),
  },
  galaxies: {
    title: 'N-body',
    summary:
      'Two galaxies meet, and every star pulls on every other. Each workgroup takes the bodies through shared memory, a tile at a time.',
    sources: ['nbody/nbody.kernel.ts', ...filesOf('galaxies')],
    view: { distance: 5, pitch: 0.75, spin: 0.03 },
    load: () => import('./galaxies/scene.js'),
  },
  boids: {
    title: 'Boids',
    summary:
      'A flock, coloured by heading. In each frame one command graph sorts the boids by grid cell, scans the counts of the cells, and steers each boid by its neighbours.',
    sources: filesOf('boids'),
    view: { distance: 5.6, pitch: 0.35, spin: 0.06 },
    load: () => import('./boids/scene.js'),
  },
  cloth: {
    title: 'Cloth',
    summary: 'A flag in a gusty wind, by position-based dynamics. Its many small steps replay as one command graph.',
    sources: filesOf('cloth'),
    view: { distance: 5, pitch: 0.1, spin: 0 },
    load: () => import('./cloth/scene.js'),
  },
  fluid: {
    title: 'Fluid',
    summary:
      'Stable fluids in images, with the pressure solved by multigrid on mip levels. The dye goes to the screen with no readback, or to three.js as a material’s map.',
    sources: [...filesOf('fluid'), 'gallery/fluid/torus.ts', 'gallery/waves/interop.ts'],
    view: { distance: 5.6, pitch: 0.4, spin: 0.1 },
    load: () => import('./fluid/scene.js'),
  },
  filters: {
    title: 'Image filters',
    summary:
      'A histogram sets the exposure, then grayscale and blur follow. The original is on the left. A picture that you open stays on your machine.',
    sources: [...filesOf('filters', 'exposure'), 'images/images.kernel.ts', 'gallery/filters/landscape.kernel.ts'],
    view: { distance: 1, pitch: 0, spin: 0 },
    load: () => import('./filters/scene.js'),
  },
  culling: {
    title: 'Culling',
    summary:
      'A camera turns in the middle of the hills. A graph packs the instances in its frustum and writes the arguments of an indirect draw, so the page never learns how many they are.',
    sources: ['gallery/culling/simulation.ts', 'culling/culling.kernel.ts', 'gallery/culling/scene.ts'],
    view: { distance: 5.6, pitch: 0.7, spin: 0 },
    load: () => import('./culling/scene.js'),
  },
  tracer: {
    title: 'Path tracer',
    summary:
      'Ordinary TypeScript: classes, a union of materials, and a stack that walks a bounding volume hierarchy. The host builds the scene from the same classes. The picture clears while the camera rests.',
    sources: [...filesOf('tracer'), 'gallery/tracer/geometry.ts', 'gallery/tracer/materials.ts'],
    view: { distance: 5, pitch: 0.3, spin: 0 },
    load: () => import('./tracer/scene.js'),
  },
  mandelbrot: {
    title: 'Mandelbrot',
    summary:
      'A zoom by ten million million, in f64 that gives JavaScript’s own bits on any GPU. The left third runs the same function in f32, which falls apart before half way.',
    sources: filesOf('mandelbrot'),
    view: { distance: 1, pitch: 0, spin: 0 },
    load: () => import('./mandelbrot/scene.js'),
  },
  waves: {
    title: 'three.js',
    summary:
      'Kernels solve the wave equation, and three.js lights the result. Both use one device, and the mesh reads its positions and normals from the kernels’ buffers.',
    sources: [...filesOf('waves'), 'gallery/waves/interop.ts'],
    view: { distance: 4.8, pitch: 0.65, spin: 0.04 },
    load: () => import('./waves/scene.js'),
  },
} satisfies Record<string, Sample>;
