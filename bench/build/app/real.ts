// The gallery's path tracer, a step of a jelly, and a sort of the jelly's particles by depth.
import { createDevice, f32, i32, mat3x3f, vec3f } from 'typekernel';
import { sort } from 'typekernel/primitives';
import { createTracer, createWorld } from '../../../samples/gallery/tracer/simulation.js';
import { Camera } from '../../../samples/gallery/tracer/tracer.kernel.js';
import { Particle, SIDE, toGrid, toParticles, updateGrid } from './mpm.kernel.js';

const device = await createDevice();

const tracer = createTracer(device, createWorld(), [8, 8]);
tracer.step(new Camera(vec3f(0, 1, 5), 8));
const texels = await tracer.develop().read();

const zero = vec3f(0);
const atRest = { velocity: zero, affine: mat3x3f(zero, zero, zero), stretch: 1 };
const particles = device.buffer(
  Particle,
  [0.75, 0.25, 0.5].map((z) => ({ ...atRest, position: vec3f(0.5, 0.5, z) })),
);
const [sums, velocities] = [device.buffer(i32, 4 * SIDE ** 3), device.buffer(vec3f, SIDE ** 3)];
const [depths, dt] = [device.buffer(f32, particles.length), 0.001];
device.run(toGrid, { threads: particles.length }, particles, sums, dt);
device.run(updateGrid, { threads: [SIDE, SIDE, SIDE] }, sums, velocities, dt);
device.run(toParticles, { threads: particles.length }, particles, velocities, depths, dt);
sort(device, depths);
console.log(device.backend, (await depths.read()).join(), texels[3]);
