// Kernels that mostly take sines and cosines, where ours have an f32's digits and WGSL's own need have only 11 bits.
import { f32, vec2f } from 'typekernel';
import { Agent, exact, fast } from './angles.kernel.js';
import { floats, input, output, uniform, updated, type Cases } from './case.js';

export const angles: Cases = (small) => {
  const [w, h] = small ? [40, 30] : [1920, 1080];
  const count = small ? 1024 : 2 ** 22;
  const size = { w: uniform('i32', w), h: uniform('i32', h) };
  const pixel = 'let x = i32(id.x); let y = i32(id.y); if (x >= p.w || y >= p.h) { return; }';
  const within = (buffer: string): string => `if (i >= arrayLength(&${buffer})) { return; }`;
  const n = small ? 32 : 1024;
  return {
    'Rotary embedding': () => ({
      kernel: exact.rotaryEmbedding,
      withFastMath: fast.rotaryEmbedding,
      threads: [count / 2],
      args: { pairs: input(vec2f, floats(count)), out: output(vec2f, count / 2), half: uniform('u32', 64) },
      tolerance: 1e-3,
      body: `${within('out')}
        let angle = f32(i / p.half % 64) * pow(10000, -f32(i % p.half) / f32(p.half));
        let v = pairs[i];
        out[i] = vec2f(v.x * cos(angle) - v.y * sin(angle), v.x * sin(angle) + v.y * cos(angle));`,
    }),
    'Normal noise, by Box–Muller': () => ({
      kernel: exact.normalNoise,
      withFastMath: fast.normalNoise,
      threads: [count],
      args: { out: output(f32, count), seed: uniform('u32', 7) },
      tolerance: 2e-3,
      declarations: `fn pcg(seed: u32) -> u32 {
        let state = seed * 747796405 + 2891336453;
        let word = ((state >> ((state >> 28) + 4)) ^ state) * 277803737;
        return (word >> 22) ^ word;
      }`,
      body: `${within('out')}
        let first = pcg(i + p.seed);
        let u = f32((first >> 8) + 1) / 16777216; let v = f32(pcg(first) >> 8) / 16777216;
        out[i] = sqrt(-2 * log(u)) * cos(6.2831853 * v);`,
    }),
    Plasma: () => ({
      kernel: exact.plasma,
      withFastMath: fast.plasma,
      threads: [w, h],
      args: { out: output(f32, w * h), ...size, time: uniform('f32', 1.5) },
      tolerance: 1e-3,
      body: `${pixel}
        out[y * p.w + x] = sin(f32(x) * 0.02 + p.time) + sin(f32(y) * 0.03 - p.time) + sin(f32(x + y) * 0.01);`,
    }),
    'Agents that follow a trail': () => ({
      kernel: exact.walkAgents,
      withFastMath: fast.walkAgents,
      threads: [n * n],
      args: {
        agents: updated(Agent, floats(3 * n * n)),
        trail: input(f32, floats(n * n)),
        side: uniform('i32', n),
      },
      outliers: 0.01,
      declarations: `struct Agent { x: f32, y: f32, heading: f32 }
        fn sense(agent: Agent, turn: f32) -> f32 {
          let ahead = vec2f(agent.x, agent.y) + 0.01 * vec2f(cos(agent.heading + turn), sin(agent.heading + turn));
          let at = clamp(vec2i(floor(ahead * f32(p.side))), vec2i(0), vec2i(p.side - 1));
          return trail[at.y * p.side + at.x];
        }`,
      body: `${within('agents')}
        var agent = agents[i];
        agent.heading += select(-0.1, 0.1, sense(agent, 0.4) > sense(agent, -0.4));
        agent.x = clamp(agent.x + 0.001 * cos(agent.heading), 0, 1);
        agent.y = clamp(agent.y + 0.001 * sin(agent.heading), 0, 1);
        agents[i] = agent;`,
    }),
    'Distances on a globe': () => ({
      kernel: exact.haversine,
      withFastMath: fast.haversine,
      threads: [count],
      args: {
        places: input(vec2f, floats(2 * count)),
        out: output(f32, count),
        latitude: uniform('f32', -33.9),
        longitude: uniform('f32', 18.4),
      },
      tolerance: 2e-3,
      body: `${within('out')}
        let place = places[i] * 80;
        let up = sin(radians(place.x - p.latitude) / 2); let along = sin(radians(place.y - p.longitude) / 2);
        let a = up * up + cos(radians(p.latitude)) * cos(radians(place.x)) * along * along;
        out[i] = 2 * 6371 * asin(sqrt(a));`,
    }),
  };
};
