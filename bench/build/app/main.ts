import { createDevice, f32 } from 'typekernel';
import { add } from './add.kernel.js';

const device = await createDevice();
const sum = device.buffer(f32, 3);
device.run(add, { threads: 3 }, device.buffer(f32, [1, 2, 3]), device.buffer(f32, [4, 5, 6]), sum);
console.log(device.backend, (await sum.read()).join());
