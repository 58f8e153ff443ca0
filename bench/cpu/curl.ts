// The particle sample, whose noise needs 32-bit integer hashes.
import { advance, Particle } from '../../samples/particles/particles.kernel.js';
import { particlesOf } from './bounce.js';
import { device, floatsOf } from './peers.js';
import type { Work } from './work.js';

const [FRAME, DT] = [7, 1 / 64];
const MULTIPLIER = 747796405;

function permute(state: number): number {
  const word = Math.imul((state >>> ((state >>> 28) + 4)) ^ state, 277803737);
  return (word >>> 22) ^ word;
}

const hash = (x: number): number => permute((Math.imul(x, MULTIPLIER) + 0x2c564b05) | 0);
const gradient = (bits: number, shift: number): number => ((bits >>> shift) & 7) * 0.25 - 0.875;
const fade = (t: number): number => t * t * t * (t * (t * 6 - 15) + 10);
const fadeSlope = (t: number): number => t * (t - 1) * (t * (t - 1)) * 30;

function spawn(particles: Float32Array, id: number, frame: number): void {
  const key = hash(id);
  let state = hash((hash(frame) + Math.imul(key, MULTIPLIER)) | 0);
  for (let k = 0; k < 4; k++) {
    state = (Math.imul(state, MULTIPLIER) + (key | 1)) | 0;
    const drawn = (permute(state) >>> 8) * 2 ** -24;
    if (k === 3) particles[8 * id + 7] = drawn;
    else {
      particles[8 * id + k] = drawn * 8 - 4;
      particles[8 * id + 4 + k] = 0;
    }
  }
}

// prettier-ignore
function advanceByHand(particles: Float32Array, frame: number, dt: number): void {
  for (let at = 0; at < particles.length; at += 8) {
    if (particles[at + 7] <= 0) {
      spawn(particles, at >> 3, frame);
      continue;
    }
    const x = particles[at], y = particles[at + 1], z = particles[at + 2];
    const cellX = Math.floor(x) | 0, cellY = Math.floor(y) | 0, cellZ = Math.floor(z) | 0;
    const inX = x - cellX, inY = y - cellY, inZ = z - cellZ;
    const fadeX = fade(inX) - 0.5, fadeY = fade(inY) - 0.5, fadeZ = fade(inZ) - 0.5;
    const slopeX = fadeSlope(inX), slopeY = fadeSlope(inY), slopeZ = fadeSlope(inZ);
    let curlX = 0, curlY = 0, curlZ = 0;
    for (let corner = 0; corner < 8; corner++) {
      const i = corner & 1, j = (corner >> 1) & 1, k = corner >> 2;
      const sideX = 2 * i - 1, sideY = 2 * j - 1, sideZ = 2 * k - 1;
      const wX = sideX * fadeX + 0.5, wY = sideY * fadeY + 0.5, wZ = sideZ * fadeZ + 0.5;
      const gX = sideX * slopeX * wY * wZ, gY = sideY * slopeY * wZ * wX, gZ = sideZ * slopeZ * wX * wY;
      const bits = hash((Math.imul(cellX + i, 0x1e3779b1) + Math.imul(cellY + j, 0x45d9f3b5) + Math.imul(cellZ + k, 0x27d4eb2f)) | 0);
      const aX = gradient(bits, 0), aY = gradient(bits, 3), aZ = gradient(bits, 6);
      const bX = gradient(bits, 9), bY = gradient(bits, 12), bZ = gradient(bits, 15);
      const cX = gradient(bits, 18), cY = gradient(bits, 21), cZ = gradient(bits, 24);
      const toX = inX - i, toY = inY - j, toZ = inZ - k;
      const a = aX * toX + aY * toY + aZ * toZ, b = bX * toX + bY * toY + bZ * toZ, c = cX * toX + cY * toY + cZ * toZ;
      const weight = wX * wY * wZ;
      curlX += gY * c - gZ * b + (cY - bZ) * weight;
      curlY += gZ * a - gX * c + (aZ - cX) * weight;
      curlZ += gX * b - gY * a + (bX - aY) * weight;
    }
    const pull = 4 * dt;
    const velX = particles[at + 4] * (1 - pull) + curlX * pull;
    const velY = particles[at + 5] * (1 - pull) + curlY * pull;
    const velZ = particles[at + 6] * (1 - pull) + curlZ * pull;
    particles[at] = x + velX * dt;
    particles[at + 1] = y + velY * dt;
    particles[at + 2] = z + velZ * dt;
    particles[at + 4] = velX;
    particles[at + 5] = velY;
    particles[at + 6] = velZ;
    particles[at + 7] -= dt;
  }
}

/** A few start dead, so that the checked run spawns some. */
const startOf = (count: number): Float32Array => particlesOf(count).map((value, at) => (at % 512 === 7 ? 0 : value));

export const curlParticles: Work = {
  name: 'Particle step in curl noise, a particle',
  count: 2 ** 11,
  smallCount: 0,
  tolerance: 1e-5,
  handWritten(count) {
    const particles = startOf(count);
    return { run: () => advanceByHand(particles, FRAME, DT), output: () => particles };
  },
  ours(count) {
    const particles = device.buffer(Particle, count);
    particles.writeBytes(startOf(count));
    return {
      run: () => device.run(advance, { threads: count }, particles, FRAME, DT),
      output: () => floatsOf(particles),
    };
  },
};
