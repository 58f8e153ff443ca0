import { createDevice, f32 } from 'typekernel';
import { reduce } from 'typekernel/primitives';

const device = await createDevice();
const total = device.buffer(f32, 1);
reduce(device, device.buffer(f32, [3, 1, 2]), total);
console.log(device.backend, (await total.read()).join());
