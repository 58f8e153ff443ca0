import { clamp, globalId, kernel, struct, vec2f, type f32, type i32, type u32 } from 'typekernel';

function pcg(seed: u32): u32 {
  const state = (Math.imul(seed, 747796405) + 2891336453) >>> 0;
  const word = Math.imul((state >>> ((state >>> 28) + 4)) ^ state, 277803737);
  return ((word >>> 22) ^ word) >>> 0;
}

const radians = (degrees: f32): f32 => (degrees * Math.PI) / 180;

export interface Agent {
  x: f32;
  y: f32;
  heading: f32;
}
export const Agent = struct<Agent>();

function kernels(fastMath: boolean) {
  const rotaryEmbedding = kernel({ fastMath }, (pairs: readonly vec2f[], out: vec2f[], half: u32) => {
    const i = globalId.x;
    const position = Math.floor(i / half) % 64;
    const angle = position * Math.pow(10000, -(i % half) / half);
    const { x, y } = pairs[i];
    out[i] = vec2f(x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle));
  });

  const normalNoise = kernel({ fastMath }, (out: f32[], seed: u32) => {
    const first = pcg(globalId.x + seed);
    const u = ((first >>> 8) + 1) / 2 ** 24;
    const v = (pcg(first) >>> 8) / 2 ** 24;
    out[globalId.x] = Math.sqrt(-2 * Math.log(u)) * Math.cos(2 * Math.PI * v);
  });

  const plasma = kernel({ fastMath }, (out: f32[], w: i32, h: i32, time: f32) => {
    const { x, y } = globalId;
    if (x >= w || y >= h) return;
    out[y * w + x] = Math.sin(x * 0.02 + time) + Math.sin(y * 0.03 - time) + Math.sin((x + y) * 0.01);
  });

  const walkAgents = kernel({ fastMath }, (agents: Agent[], trail: readonly f32[], side: i32) => {
    const agent = agents[globalId.x];
    const sense = (turn: f32): f32 => {
      const x = Math.floor((agent.x + 0.01 * Math.cos(agent.heading + turn)) * side);
      const y = Math.floor((agent.y + 0.01 * Math.sin(agent.heading + turn)) * side);
      return trail[clamp(y, 0, side - 1) * side + clamp(x, 0, side - 1)];
    };
    agent.heading += sense(0.4) > sense(-0.4) ? 0.1 : -0.1;
    agent.x = clamp(agent.x + 0.001 * Math.cos(agent.heading), 0, 1);
    agent.y = clamp(agent.y + 0.001 * Math.sin(agent.heading), 0, 1);
  });

  const haversine = kernel({ fastMath }, (places: readonly vec2f[], out: f32[], latitude: f32, longitude: f32) => {
    const place = places[globalId.x].mul(80);
    const a =
      Math.sin(radians(place.x - latitude) / 2) ** 2 +
      Math.cos(radians(latitude)) * Math.cos(radians(place.x)) * Math.sin(radians(place.y - longitude) / 2) ** 2;
    out[globalId.x] = 2 * 6371 * Math.asin(Math.sqrt(a));
  });

  return { rotaryEmbedding, normalNoise, plasma, walkAgents, haversine };
}

export const exact = kernels(false);
export const fast = kernels(true);
