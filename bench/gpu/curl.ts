import { vec3f } from 'typekernel';
import { advance, advanced, Particle } from '../../samples/particles/particles.kernel.js';
import type { Bench } from '../harness.js';
import { timeAlike } from './compare.js';
import { expectEach, randomFloats } from './data.js';
import { handWritten, linearLaunch } from './hand-written.js';

const [FRAME, DT] = [7, 1 / 64];
/** Plain JavaScript needs half a minute for all the particles, so it checks one in this many. */
const CHECKED = 31;

const DECLARATIONS = `
  struct Particle { pos: vec3f, vel: vec3f, life: f32 }
  @group(0) @binding(0) var<storage, read_write> particles: array<Particle>;
  @group(0) @binding(1) var<uniform> frame: u32;
  @group(0) @binding(2) var<uniform> dt: f32;

  fn permute(state: u32) -> u32 {
    let word = ((state >> ((state >> 28u) + 4u)) ^ state) * 277803737u;
    return (word >> 22u) ^ word;
  }
  fn hash(x: u32) -> u32 { return permute(x * 747796405u + 0x2c564b05u); }
  fn draw(state: ptr<function, u32>, increment: u32) -> f32 {
    *state = *state * 747796405u + increment;
    return f32(permute(*state) >> 8u) * 0x1p-24;
  }
  fn gradient(bits: u32) -> vec3f { return vec3f((vec3u(bits) >> vec3u(0, 3, 6)) & vec3u(7)) * 0.25 - 0.875; }
  fn curl(point: vec3f) -> vec3f {
    let origin = floor(point);
    let t = point - origin;
    let faded = t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
    let bump = t * (t - 1.0);
    let slope = bump * bump * 30.0;
    var sum = vec3f();
    for (var corner = 0; corner < 8; corner++) {
      let offset = vec3i(corner & 1, (corner >> 1u) & 1, corner >> 2u);
      let side = vec3f(offset) * 2.0 - 1.0;
      let weight = side * (faded - 0.5) + 0.5;
      let bits = hash(u32(dot(vec3i(origin) + offset, vec3i(0x1e3779b1, 0x45d9f3b5, 0x27d4eb2f))));
      let a = gradient(bits);
      let b = gradient(bits >> 9u);
      let c = gradient(bits >> 18u);
      let to = t - vec3f(offset);
      sum += cross(side * slope * weight.yzx * weight.zxy, vec3f(dot(a, to), dot(b, to), dot(c, to)));
      sum += vec3f(c.y - b.z, a.z - c.x, b.x - a.y) * (weight.x * weight.y * weight.z);
    }
    return sum;
  }`;

const BODY = `
    if (i >= arrayLength(&particles)) { return; }
    let p = particles[i];
    if (p.life <= 0.0) {
      let key = hash(i);
      var state = hash(hash(frame) + key * 747796405u);
      let pos = vec3f(draw(&state, key | 1u), draw(&state, key | 1u), draw(&state, key | 1u)) * 8.0 - 4.0;
      particles[i] = Particle(pos, vec3f(), draw(&state, key | 1u));
    } else {
      let vel = mix(p.vel, curl(p.pos), 4.0 * dt);
      particles[i] = Particle(p.pos + vel * dt, vel, p.life - dt);
    }
  }`;

export default async function carryParticles(bench: Bench): Promise<void> {
  const { gpu } = bench;
  const threads = bench.small ? 2_000 : 500_000;
  const before = randomFloats(8 * threads, 5).map((value, at) => (at % 8 === 7 ? value - 0.02 : 8 * value - 4));
  const right = before.slice();
  for (let id = 0; id < threads; id += CHECKED) {
    const [x, y, z, padding, vx, vy, vz, life] = before.subarray(8 * id, 8 * id + 8);
    const next = advanced({ pos: vec3f(x, y, z), vel: vec3f(vx, vy, vz), life }, id, FRAME, DT);
    right.set([next.pos.x, next.pos.y, next.pos.z, padding, next.vel.x, next.vel.y, next.vel.z, next.life], 8 * id);
  }
  const particles = gpu.buffer(Particle, threads);
  const { head, workgroups } = linearLaunch(threads, 256);
  const checked = (floats: Float32Array): Float32Array => floats.filter((_, at) => (at >> 3) % CHECKED === 0);
  const wanted = checked(right);
  const check = async (): Promise<void> =>
    expectEach(checked(new Float32Array(await particles.readBytes())), (at) => wanted[at], 1e-4);
  const times = await timeAlike(
    bench,
    { reset: () => particles.writeBytes(before), check },
    {
      ours: () => gpu.run(advance, { threads }, particles, FRAME, DT),
      wgsl: handWritten(
        gpu,
        DECLARATIONS + head + BODY,
        [particles, Uint32Array.of(FRAME), Float32Array.of(DT)],
        workgroups,
      ),
    },
  );
  particles.dispose();
  bench.report('Curl-noise particles, 500,000', times.ours, 'WGSL, workgroup 256', times.wgsl, 1.05);
}
