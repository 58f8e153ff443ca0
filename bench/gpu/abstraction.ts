import { Quaternion, Ray, Sphere, Vector3 } from 'three';
import { f32, vec3f, vec4f, type AnyBuffer } from 'typekernel';
import type { Bench } from '../harness.js';
import * as k from './abstraction.kernel.js';
import { randomFloats } from './data.js';

const BALLS = 256;
const SAMPLES = 200;

export default async function objectsAgainstVectors(bench: Bench): Promise<void> {
  const { gpu } = bench;
  const [many, few] = [bench.elements / 4, bench.elements / 32];
  const pointData = randomFloats(4 * many, 7);
  const ballData = randomFloats(4 * BALLS, 8).map((each, index) => (index % 4 === 3 ? each / 16 : each));
  const [points, balls, out] = [many, BALLS, many].map((length) => gpu.buffer(vec4f, length));
  const distances = gpu.buffer(f32, few);
  points.writeBytes(pointData);
  balls.writeBytes(ballData);
  const spheres = Array.from(
    { length: BALLS },
    (_, index) => new Sphere(new Vector3().fromArray(ballData, 4 * index), ballData[4 * index + 3]),
  );

  /** `right` gives a point's results, by three.js on the host. */
  async function compare(
    name: string,
    results: AnyBuffer,
    threads: number,
    right: (point: Vector3) => number[],
    runs: readonly [objects: () => void, vectors: () => void],
  ): Promise<void> {
    const words = results.type.stride / 4;
    const reset = (): void => results.writeBytes(new Float32Array(words * threads));
    const check = async (): Promise<void> => {
      const got = new Float32Array(await results.readBytes());
      const wrong = Array.from({ length: SAMPLES }, (_, sample) => Math.floor((sample * threads) / SAMPLES)).filter(
        (index) =>
          right(new Vector3().fromArray(pointData, 4 * index)).some(
            (value, word) => !(Math.abs(got[words * index + word] - value) < 2e-3 * Math.max(1, Math.abs(value))),
          ),
      );
      if (wrong.length > 0) throw new Error(`element ${wrong[0]} is wrong`);
    };
    const times = await bench.time({
      objects: { run: runs[0], reset, check },
      vectors: { run: runs[1], reset, check },
    });
    bench.report(name, times.objects, 'The same with vec3f', times.vectors, 1.05);
  }

  const turn = new Quaternion(1, 2, 3, 4).normalize();
  const turning = (kernel: typeof k.turnWithVec3f) => () =>
    gpu.run(kernel, { threads: many }, points, vec4f(turn.x, turn.y, turn.z, turn.w), out);
  await compare(
    'Turn 2²³ points, with Vector3',
    out,
    many,
    (point) =>
      point
        .applyQuaternion(turn)
        .reflect(new Vector3(0, 1, 0))
        .normalize()
        .toArray(),
    [turning(k.turnWithVector3), turning(k.turnWithVec3f)],
  );

  const attracting = (kernel: typeof k.attractWithVec3f) => () => gpu.run(kernel, { threads: few }, points, balls, out);
  const pullOn = (point: Vector3): Vector3 =>
    spheres.reduce((pull, { center, radius }) => {
      const offset = center.clone().sub(point);
      return pull.addScaledVector(offset, radius / (offset.lengthSq() + 0.01) ** 1.5);
    }, new Vector3());
  await compare('Attract 2²⁰ points to 256 masses, with Vector3', out, few, (point) => pullOn(point).toArray(), [
    attracting(k.attractWithVector3),
    attracting(k.attractWithVec3f),
  ]);

  const eye = new Vector3(0.5, 0.5, -0.5);
  const casting = (kernel: typeof k.castWithVec3f) => () =>
    gpu.run(kernel, { threads: few }, points, balls, vec3f(eye.x, eye.y, eye.z), distances);
  const nearestTowards = (point: Vector3): number => {
    const ray = new Ray(eye, point.sub(eye).normalize());
    return Math.min(...spheres.map((sphere) => ray.intersectSphere(sphere, new Vector3())?.distanceTo(eye) ?? 10));
  };
  await compare('Cast 2²⁰ rays at 256 balls, with classes', distances, few, (point) => [nearestTowards(point)], [
    casting(k.castWithClasses),
    casting(k.castWithVec3f),
  ]);
  const shadeTowards = (point: Vector3): number[] => {
    const ray = new Ray(eye, point.sub(eye).normalize());
    const hits = spheres.flatMap((sphere) => {
      const at = ray.intersectSphere(sphere, new Vector3());
      return at ? [[at.distanceTo(eye), -at.sub(sphere.center).normalize().dot(ray.direction)]] : [];
    });
    const [t, facing] = hits.reduce((best, hit) => (hit[0] < best[0] ? hit : best), [10, 0]);
    return [t + facing / 64];
  };
  for (const [name, kernel] of Object.entries({ function: k.hitWithHelper, method: k.hitWithMethod })) {
    await compare(`The same, with a ${name} of three returns, two of them null`, distances, few, shadeTowards, [
      casting(kernel),
      casting(k.hitWithVec3f),
    ]);
  }
  for (const buffer of [points, balls, out, distances]) buffer.dispose();
}
