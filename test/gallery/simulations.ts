// What is true of each sample's problem, on any device. It has no Node import, so that it runs in a page too.
import {
  createRandom,
  curlNoise,
  distance,
  dot,
  length,
  normalize,
  vec2i,
  vec3f,
  vec4f,
  type Device,
} from 'typekernel';
import { expect, test } from 'vitest';
import { FASTEST, notice, SIGHT, SLOWEST, steered, type Boid } from '../../samples/gallery/boids/boids.kernel.js';
import { createFlock, RULES } from '../../samples/gallery/boids/simulation.js';
import { createCloth } from '../../samples/gallery/cloth/simulation.js';
import { createCulling, frustumAt } from '../../samples/gallery/culling/simulation.js';
import { paintLandscape } from '../../samples/gallery/filters/landscape.kernel.js';
import { createFilters } from '../../samples/gallery/filters/simulation.js';
import { createFlow } from '../../samples/gallery/flow/simulation.js';
import { createFluid } from '../../samples/gallery/fluid/simulation.js';
import { createGalaxies, SOFTENING } from '../../samples/gallery/galaxies/simulation.js';
import { colourOf, escapeTime } from '../../samples/gallery/mandelbrot/mandelbrot.kernel.js';
import { createDive, DEEPEST, viewAt } from '../../samples/gallery/mandelbrot/simulation.js';
import { LONGEST_STEP, type Simulation } from '../../samples/gallery/simulation.js';
import { Bvh, type Ray } from '../../samples/gallery/tracer/geometry.js';
import { createTracer, createWorld } from '../../samples/gallery/tracer/simulation.js';
import { Camera, radiance } from '../../samples/gallery/tracer/tracer.kernel.js';
import { createPool } from '../../samples/gallery/waves/simulation.js';
import { WIDTH } from '../../samples/gallery/waves/waves.kernel.js';

const sum = (numbers: number[]) => numbers.reduce((total, x) => total + x, 0);
const total = (vectors: vec3f[]) => vectors.reduce((all, v) => all.add(v), vec3f(0));
const median = (numbers: number[]) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

function advance(simulation: Simulation, steps: number) {
  for (let step = 0; step < steps; step++) simulation.step(LONGEST_STEP);
}

export function simulationTests(gpu: Device) {
  test('flow: particles start on the knot, follow the field, and are born again', async () => {
    const flow = createFlow(gpu, 500);
    advance(flow, 1);
    const born = await flow.positions.read();
    for (const { pos } of born) expect(Math.hypot(length(pos.xz) - 1.1, pos.y)).toBeCloseTo(0.35, 3);

    advance(flow, 30);
    const later = await flow.positions.read();
    const agreement = later.map(({ pos, vel }) => dot(normalize(curlNoise(pos)), vel) / (length(vel) || 1));
    expect(median(agreement)).toBeGreaterThan(0.9);
    expect(later.map(({ life }, id) => life > born[id].life - 0.4)).toContain(true);
    expect(Math.min(...later.map(({ life }) => life))).toBeGreaterThan(-LONGEST_STEP);
    flow.dispose();
  });

  test('N-body: momentum, energy and masses are conserved', async () => {
    const galaxies = createGalaxies(gpu, 301);
    const measure = async () => {
      const [bodies, velocities] = await Promise.all([galaxies.positions.read(), galaxies.velocities.read()]);
      const potential = (a: vec4f, b: vec4f) =>
        (a.w * b.w) / Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2 + (a.z - b.z) ** 2 + SOFTENING);
      const energyOf = (a: vec4f, id: number) =>
        (a.w * length(velocities[id]) ** 2) / 2 - sum(bodies.slice(0, id).map((b) => potential(a, b)));
      const momentum = total(bodies.map(({ w }, id) => velocities[id].xyz.mul(w)));
      return { bodies, velocities, momentum, energy: sum(bodies.map(energyOf)) };
    };
    const before = await measure();
    advance(galaxies, 20);
    const after = await measure();
    expect(median(after.velocities.map((v, id) => distance(v, before.velocities[id])))).toBeGreaterThan(0.5);
    expect(distance(after.momentum, before.momentum)).toBeLessThan(1e-6);
    expect(after.energy / before.energy).toBeCloseTo(1, 1.5);
    expect(after.bodies.map(({ w }) => w)).toEqual(before.bodies.map(({ w }) => w));
    galaxies.dispose();
  });

  test('boids: the grid finds the neighbours that a search of all boids finds', async () => {
    const flock = await createFlock(gpu, 400);
    // A crowd about the origin, and one beyond the grid's corner, where the cells are clamped.
    const gather = ({ pos, vel }: Boid, id: number) => ({ pos: pos.mul(0.2).add(id % 2 ? 0 : vec3f(2, -2, 2)), vel });
    flock.positions.write((await flock.positions.read()).map(gather));
    const before = await flock.positions.read();
    advance(flock, 1);
    const after = await flock.positions.read();

    const apart = (a: vec3f, b: vec3f) => Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z);
    let sightings = 0;
    for (const boid of before) {
      const view = { count: 0, offset: vec3f(0), vel: vec3f(0), crowding: vec3f(0) };
      const neighbours = before.filter((other) => apart(other.pos, boid.pos) < SIGHT);
      for (const other of neighbours) notice(view, boid, other);
      sightings += neighbours.length;
      const right = steered(boid, view, RULES, LONGEST_STEP);
      // The step has sorted the boids.
      const found = after.filter(({ pos }) => apart(pos, right.pos) < 1e-5);
      expect(found).toHaveLength(1);
      expect(distance(found[0].vel, right.vel)).toBeLessThan(1e-4);
      expect(Math.abs(length(found[0].vel) - (SLOWEST + FASTEST) / 2)).toBeLessThan((FASTEST - SLOWEST) / 2 + 1e-5);
    }
    expect(sightings / before.length).toBeGreaterThan(10);
    flock.dispose();
  });

  test('cloth: edges keep their length while it flies, and the held knots stay', async () => {
    const [columns, rows] = [12, 8];
    const cloth = await createCloth(gpu, columns, rows);
    const flat = (await cloth.positions.read()).map(({ pos }) => pos);
    advance(cloth, 45);
    const flying = (await cloth.positions.read()).map(({ pos }) => pos);

    const edges = flying.flatMap((pos, id) => [
      ...(id % columns ? [distance(pos, flying[id - 1])] : []),
      ...(id >= columns ? [distance(pos, flying[id - columns])] : []),
    ]);
    expect(Math.max(...edges.map((edge) => Math.abs(edge / cloth.weave.spacing - 1)))).toBeLessThan(0.03);
    const moves = flying.map((pos, id) => distance(pos, flat[id]));
    expect(moves.filter((_, id) => id % columns === 0)).toEqual(new Array(rows).fill(0));
    expect(Math.max(...moves)).toBeGreaterThan(0.2);
    cloth.dispose();
  });

  test('culling: the visible set is the one that a loop over all spheres finds', async () => {
    const culling = await createCulling(gpu, 1500, 36);
    const spheres = await culling.positions.read();
    for (const time of [1, 2, 3]) {
      culling.step(1);
      const planes = frustumAt(time / 2);
      const right = spheres.filter(({ x, y, z, w }) => planes.every((p) => p.x * x + p.y * y + p.z * z + p.w >= -w));
      expect(right.length).toBeGreaterThan(100);
      expect(right.length).toBeLessThan(400);
      expect([...(await culling.drawArguments.read())]).toEqual([36, right.length, 0, 0]);
      expect(await culling.visible.read(0, right.length)).toEqual(right);
    }
    culling.dispose();
  });

  test('waves: the pool keeps its water, the waves spread, and the normals stand on the surface', async () => {
    const side = 48;
    const pool = createPool(gpu, side);
    const disturbed = async () => (await pool.positions.read()).filter(({ y }) => Math.abs(y) > 1e-3).length;
    const volume = async () => sum((await pool.positions.read()).map(({ y }) => y));
    advance(pool, 1);
    const [volumeBefore, disturbedBefore] = [await volume(), await disturbed()];
    advance(pool, 18);
    expect(await volume()).toBeCloseTo(volumeBefore, 4);
    expect(await disturbed()).toBeGreaterThan(2 * disturbedBefore);

    const [points, normals] = [await pool.positions.read(), await pool.normals.read()];
    for (let id = side; id < side * (side - 1); id++) {
      if (Math.abs(points[id].x) > WIDTH / 2 - WIDTH / side) continue;
      for (const step of [1, side]) {
        expect(Math.abs(dot(normals[id].xyz, points[id + step].sub(points[id - step]).xyz))).toBeLessThan(1e-5);
      }
    }
    expect(Math.min(...normals.map(({ y }) => y))).toBeLessThan(0.995);
    pool.dispose();
  });

  const OFF = { exposure: false, grayscale: false, blur: 0 };
  const reds = (texels: Uint8Array) => [...texels].filter((_, index) => index % 4 === 0);

  test.each([
    ['dark', 10],
    ['bright', 175],
  ])('filters: auto-exposure brings the median of a %s picture to middle gray', async (_, least) => {
    const levels = Array.from({ length: 37 * 21 }, (_, index) => least + ((index * 7) % 71));
    const picture = gpu.image(
      'rgba8unorm',
      [37, 21],
      levels.flatMap((level) => [level, level, level, 255]),
    );
    const filters = createFilters(gpu, picture);
    const counts = Array.from({ length: 128 }, (_, bin) => levels.filter((level) => level >> 1 === bin).length);
    expect([...(await filters.bins.read())]).toEqual(counts);

    const errorAfter = async (dt: number) =>
      Math.abs(median(reds(await filters.step(dt, { ...OFF, exposure: true }).read())) - 128);
    expect(await errorAfter(0.1)).toBeGreaterThan(30);
    expect(await errorAfter(10)).toBeLessThan(4);
    filters.dispose();
  });

  test('filters: auto-exposure leaves out transparent pixels', async () => {
    const texels = Array.from({ length: 16 }, (_, index) => (index < 3 ? [127, 127, 127, 255] : [0, 0, 0, 0]));
    const filters = createFilters(gpu, gpu.image('rgba8unorm', [4, 4], texels.flat()));
    expect((await filters.step(10, { ...OFF, exposure: true }).read())[0]).toBeCloseTo(128, -0.5);
    filters.dispose();
  });

  test('fluid: the flow has next to no divergence, and carries dye away from the jets', async () => {
    const side = 32;
    const fluid = createFluid(gpu, side);
    const dyed = async () => (await fluid.picture.read()).filter((byte, k) => k % 4 < 3 && byte > 60).length;
    fluid.step(LONGEST_STEP);
    const atFirst = await dyed();
    for (let step = 0; step < 12; step++) fluid.step(LONGEST_STEP);
    const flow = await fluid.velocity.read();
    const at = (x: number, y: number, axis: number) =>
      flow[4 * (((y + side) % side) * side + ((x + side) % side)) + axis];
    const cells = Array.from({ length: side ** 2 }, (_, cell) => [cell % side, Math.floor(cell / side)]);
    const changes = cells.map(([x, y]) => [at(x, y, 0) - at(x - 1, y, 0), at(x, y, 1) - at(x, y - 1, 1)]);
    const divergence = sum(changes.map(([across, down]) => Math.abs(across + down)));
    expect(divergence / sum(changes.flat().map(Math.abs))).toBeLessThan(0.1);
    expect(await dyed()).toBeGreaterThan(2 * atFirst);
    fluid.dispose();
  });

  test('path tracer: pixels are what plain JavaScript gets from a search of all spheres', async () => {
    class Unsorted extends Bvh {
      override nearestHit(ray: Ray) {
        const hits = this.spheres.map((each, sphere) => ({ sphere, distance: each.intersect(ray) ?? Infinity }));
        const nearest = hits.reduce((best, hit) => (hit.distance < best.distance ? hit : best));
        return nearest.distance < Infinity ? nearest : null;
      }
    }
    const [world, size, camera] = [createWorld(), vec2i(18, 12), new Camera(vec3f(1, 2.5, 4), 22)];
    const pathAt = (frame: number, index: number) => {
      const random = createRandom(frame, index);
      const ray = camera.rayThrough(vec2i(index % size.x, Math.floor(index / size.x)), size, random);
      return radiance(new Unsorted(world.spheres, []), ray, random);
    };
    const tracer = createTracer(gpu, world, [size.x, size.y]);
    // The first view is forgotten.
    for (const each of [new Camera(vec3f(0, 1, 5), 22), camera, camera]) tracer.step(each);
    const light = await tracer.light.read();
    const differing = light.filter(
      (got, index) => !(distance(got, pathAt(1, index).add(pathAt(2, index)).div(2)) < 0.005),
    );
    // Each bounce magnifies a rounding, so a path may graze a sphere in doubles and miss it in floats.
    expect(differing.length).toBeLessThanOrEqual(2);
    expect(new Set(light.map(({ x }) => x.toFixed(2))).size).toBeGreaterThan(20);
    expect((await tracer.develop().read())[1]).toBeCloseTo(255 * Math.sqrt(light[0].y), -0.5);
    tracer.dispose();
  });

  test('mandelbrot: at its deepest, f64 gives the picture of plain JavaScript, and f32 one colour', async () => {
    const [width, height, split] = [24, 12, 4];
    const dive = createDive(gpu, [width, height]);
    dive.step(2 * DEEPEST);
    const { re, im, pitch, limit } = viewAt(dive.render(split), height);
    const texels = await dive.picture.read();
    const [inSingles, inDoubles] = [new Set<number>(), new Set<number>()];
    for (let index = 0; index < width * height; index++) {
      const [x, y, red] = [index % width, Math.floor(index / width), texels[4 * index]];
      const right = colourOf(escapeTime(re + (x - width / 2) * pitch, im - (y - height / 2) * pitch, limit));
      (x < split ? inSingles : inDoubles).add(red);
      if (x >= split) expect(Math.abs(red - 255 * right.x)).toBeLessThan(1);
    }
    expect(inSingles.size).toBe(1);
    expect(inDoubles.size).toBeGreaterThan(50);
    dive.picture.dispose();
  });

  test('filters: they chain, and leave the original as it was', async () => {
    const picture = gpu.image('rgba8unorm', [48, 32]);
    gpu.run(paintLandscape, { threads: [48, 32] }, picture);
    const original = await picture.read();
    const filters = createFilters(gpu, picture);
    const gray = await filters.step(1, { ...OFF, grayscale: true }).read();
    const blurred = await filters.step(1, { ...OFF, grayscale: true, blur: 3 }).read();

    const roughness = (texels: Uint8Array) =>
      sum(reds(texels).map((red, at, all) => (red - (all[at - 48] ?? red)) ** 2));
    expect(blurred.every((byte, index) => byte === (index % 4 === 3 ? 255 : blurred[index & ~3]))).toBe(true);
    expect(roughness(blurred)).toBeLessThan(roughness(gray) / 3);
    expect(sum(reds(blurred)) / sum(reds(gray))).toBeCloseTo(1, 1);
    expect(await filters.step(1, OFF).read()).toEqual(original);
    filters.dispose();
  });
}
