import { createDevice } from 'typekernel';
import { advance, Particle } from '../../samples/particles/particles.kernel.js';
import { fall } from './fall.kernel.js';
import { COUNT, DT, GRAVITY, type Start } from './work.js';

/** `drawn` takes the buffer's handle, as a renderer would. The handle must then stay the same, which costs a copy. */
export const ours =
  (drawn: boolean): Start =>
  async (work, initial) => {
    const device = await createDevice({ backend: 'webgl2' });
    const particles = device.buffer(Particle, COUNT);
    particles.writeBytes(initial);
    if (drawn) void particles.raw;
    return {
      step(frame) {
        if (work === 'curl') device.run(advance, { threads: COUNT }, particles, frame, DT);
        else device.run(fall, { threads: COUNT }, particles, [0, GRAVITY, 0], DT);
      },
      finish: () => particles.read(0, 1),
      read: async () => new Float32Array(await particles.readBytes()),
    };
  };
