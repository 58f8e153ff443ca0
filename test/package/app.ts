// A small app whose kernel gets its arithmetic from a helper two imports away.

export const factor = (value: string) => `export function factor(x: number): number {\n  return ${value};\n}\n`;

/** Not allowed in a kernel. The mistake is on line 2. */
export const BROKEN_FACTOR = factor('x + Date.now()');

export const KERNELS = `import { globalId, kernel, type f32 } from 'typekernel';
import { scaled } from './helper.js';

export const scale = kernel((values: f32[]) => {
  values[globalId.x] = scaled(values[globalId.x]);
});

export const neverUsed = kernel((values: f32[]) => {
  values[globalId.x] = 987654;
});

export const onTheHost = (x: number): number => scaled(x);
`;

export const MAIN = `import { createDevice, f32 } from 'typekernel';
import { onTheHost, scale } from './scale.kernel.js';

const device = await createDevice({ backend: 'cpu' });
const values = device.buffer(f32, [1, 2, 3]);
device.run(scale, { threads: 3 }, values);
console.log(scale.name, (await values.read()).join(), onTheHost(5));
`;

export const APP = {
  'src/factor.ts': factor('x * 2'),
  'src/helper.ts': `import { factor } from './factor.js';\nexport const scaled = (x: number): number => factor(x) + 1;\n`,
  'src/scale.kernel.ts': KERNELS,
  'src/main.ts': MAIN,
};

export const PRINTS = 'scale 3,5,7 11';
/** After `factor('x * 10')`. */
export const PRINTS_AFTER_EDIT = 'scale 11,21,31 51';

/** Two kernel files that get the same warning, TK3003, from line 3 of one helper. */
const blurring = `import { kernel, type Image2D } from 'typekernel';
import { smear } from './smear.js';
export const blur = kernel((image: Image2D<'rgba8unorm'>) => smear(image));
`;
export const WARNED = {
  'src/smear.ts': `import { globalId, vec2u, type Image2D } from 'typekernel';
export function smear(image: Image2D<'rgba8unorm'>): void {
  for (;;) image.store(globalId.xy, image.load(vec2u(0, 0)));
}
`,
  'src/a.kernel.ts': blurring,
  'src/b.kernel.ts': blurring,
  'src/main.ts': `import { blur as a } from './a.kernel.js';
import { blur as b } from './b.kernel.js';
console.log(a.name, b.name);
`,
};
