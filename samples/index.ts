import { createDevice } from 'typekernel';
import { SAMPLES } from './all.js';

const gpu = await createDevice();
console.log(`Running the samples on the ${gpu.backend} backend.`);
for (const [name, run] of Object.entries(SAMPLES)) console.log(`  ok  ${name}: ${await run(gpu)}`);
gpu.dispose();
