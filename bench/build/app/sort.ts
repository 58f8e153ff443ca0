import { createDevice, f32 } from 'typekernel';
import { sort } from 'typekernel/primitives';

const device = await createDevice();
const keys = device.buffer(f32, [3, 1, 2]);
sort(device, keys);
console.log(device.backend, (await keys.read()).join());
