import { createDevice, i32 } from 'typekernel';
import { rotate } from './page.kernel.js';

const device = await createDevice({ backend: ['webgl2', 'cpu'] });
const to = device.buffer(i32, 3);
device.run(rotate, { threads: 3 }, device.buffer(i32, [1, 2, 3]), to);
postMessage({ backend: device.backend, rotated: [...(await to.read())] });
