import { build, type BuildOptions } from 'esbuild';
import { describe, expect, test } from 'vitest';
import typekernel from '../../compiler/tools/bundlers/esbuild.js';
import { PARTS, type Part } from '../../compiler/tools/bundlers/parts.js';
import { findBackend } from '../support/backends.js';
import { CLI, Project } from '../support/project.js';

const ALL = Object.keys(PARTS) as Part[];
const backends = (await findBackend('webgpu')) ? ['cpu', 'webgpu'] : ['cpu'];

const KERNELS = {
  'fill.kernel.ts': `import { globalId, kernel, type u32 } from 'typekernel';
export const fill = kernel((out: u32[], step: u32) => { out[globalId.x] = globalId.x * step; });`,
  'logs.kernel.ts': `import { kernel, type u32 } from 'typekernel';
export const say = kernel((out: u32[]) => { out[0] = 4; console.log('got', out[0]); });`,
  'images.kernel.ts': `import { kernel, vec2i, type Image2D, type u32 } from 'typekernel';
export const peek = kernel((image: Image2D<'r32uint'>, out: u32[]) => { out[0] = image.load(vec2i(1, 0)).x; });`,
  'composites.kernel.ts': `import { kernel, type vec2u } from 'typekernel';
export const flip = kernel((out: vec2u[], pair: vec2u) => { out[0] = pair.yx; });`,
  'f16.kernel.ts': `import { kernel, type f16 } from 'typekernel';
export const twice = kernel((out: f16[]) => { out[0] *= 2; });`,
};

/** A use of each part that needs no other, and what it gives. `out` is three zeros. */
const USES: Record<Part, [code: string, result: string]> = {
  graphs: [`(await device.graph((on) => on.run(fill, { threads: 3 }, out, 2))).run(); return out.read();`, '0,2,4'],
  tuning: [`return (await device.tune(fill, { threads: 3 }, out, 2)).format;`, '1'],
  images: [`return device.image('rgba16float', [1, 1], [1, 0.5, 2, 3]).read();`, '1,0.5,2,3'],
  indirect: [`device.run(fill, { threads: device.buffer(u32, [2]) }, out, 5); return out.read();`, '0,5,0'],
  interop: [
    `const wrapped = device.wrap(u32, out.raw);
    const encoder = device.raw?.createCommandEncoder();
    (encoder ? device.record(encoder) : device).run(fill, { threads: 3 }, wrapped, 7);
    device.raw?.queue.submit([encoder.finish()]);
    return out.read();`,
    '0,7,14',
  ],
  logs: [`device.run(say, { threads: 1 }, out); await out.read(); return lines;`, 'got 4'],
  f16: [`const halves = device.buffer(f16, [1, 2, 3]); halves.write([0.5], 1); return halves.read();`, '1,0.5,3'],
  arenas: [`out.write([6]); device.copy(out.subarray(0, 1), out.subarray(2)); return out.read();`, '6,0,6'],
  composites: [`return [...(await device.buffer(vec2u, [[8, 9]]).read())[0]];`, '8,9'],
};

/** The kernel that logs is built ahead, as a library's would be, so the plugin does not see it. */
const MAIN = `import { createDevice, f16, u32, vec2u } from 'typekernel';
import { fill } from './fill.kernel.js';
import { say } from './built/logs.kernel.js';
const results = {};
for (const backend of ${JSON.stringify(backends)}) {
  const lines = [];
  const device = await createDevice({ backend, log: ({ text }) => lines.push(text) });
  const uses = {
    ${ALL.map((part) => `async ${part}(out) { ${USES[part][0]} },`).join('\n')}
    async plain(out) { device.run(fill, { threads: 3 }, out, 3); return out.read(); },
  };
  results[backend] = {};
  for (const [name, use] of Object.entries(uses)) {
    results[backend][name] = await use(device.buffer(u32, 3)).then(String, (error) => error.code + ': ' + error.message);
  }
  device.dispose();
}
console.log(JSON.stringify(results));`;

const project = new Project({ ...KERNELS, 'main.js': MAIN }, ['typekernel', 'webgpu']);
await project.node(CLI, 'build', 'logs.kernel.ts', '--out', 'built');

const bundle = (entry: string, omit: Part[], settings: BuildOptions = {}) =>
  build({
    absWorkingDir: project.root,
    entryPoints: [entry],
    outfile: 'out/main.js',
    bundle: true,
    minify: true,
    format: 'esm',
    logLevel: 'silent',
    plugins: [typekernel({ omit })],
    ...settings,
  });

test.each(ALL)('%s works with every other part omitted, and each of those says how to get it back', async (kept) => {
  await bundle(
    'main.js',
    ALL.filter((part) => part !== kept),
  );
  const outcomeOf = (part: Part) =>
    part === kept ? USES[part][1] : `unsupported: It is not in this bundle: remove '${part}' from the plugin's omit`;
  const right = { ...Object.fromEntries(ALL.map((part) => [part, outcomeOf(part)])), plain: '0,3,6' };
  expect(JSON.parse(await project.node('out/main.js'))).toEqual(
    Object.fromEntries(backends.map((backend) => [backend, right])),
  );
});

describe('a kernel that needs an omitted part', () => {
  test.each(['logs', 'images', 'composites', 'f16'] as const)('fails the build with TK4004, for %s', async (part) => {
    const entry = `${part}.kernel.ts`;
    await expect(bundle(entry, [part])).rejects.toThrow(new RegExp(`${entry}:2:.*TK4004.*needs '${part}'`));
    const others = ALL.filter((other) => other !== part);
    await expect(bundle(entry, others)).resolves.toMatchObject({ errors: [] });
  });
});

test('a profile is refused without tuning, and no other backend is tried', async () => {
  project.write({
    'profile.js': `import { createDevice } from 'typekernel';
      const profile = { format: 1, adapter: '', choices: [] };
      console.log(await createDevice({ profile }).catch((error) => error.code + ': ' + error.message));`,
  });
  await bundle('profile.js', ['tuning']);
  expect(await project.node('out/main.js')).toMatch(/^unsupported: .*'tuning'/);
});

test('the primitives need composites and no other part, and change nothing when they refuse', async () => {
  project.write({
    'bins.js': `import { createDevice, u32 } from 'typekernel';
      import { histogram } from 'typekernel/primitives';
      const device = await createDevice({ backend: 'cpu' });
      const bins = device.buffer(u32, [7, 7]);
      try {
        histogram(device, device.buffer(u32, [0, 1, 1]), bins, { min: 0, max: 2 });
      } catch (error) {
        console.log(error.message);
      }
      console.log((await bins.read()).join());`,
  });
  await bundle(
    'bins.js',
    ALL.filter((part) => part !== 'composites'),
  );
  expect(await project.node('out/main.js')).toBe('1,2');
  await bundle('bins.js', ['composites']);
  expect(await project.node('out/main.js')).toMatch(/'composites'.*\n7,7$/);
});

test('parts are omitted where the bundler does not follow the link to the package', async () => {
  project.write({ 'device.js': `export { createDevice } from 'typekernel';` });
  await bundle('device.js', ['graphs'], { preserveSymlinks: true });
  expect(project.read('out/main.js')).not.toContain('toMermaid');
});

test("without the target 'wgsl', graphs and their loops bring no code for WebGPU", async () => {
  project.write({
    'loop.js': `import { createDevice, u32 } from 'typekernel';
import { repeat } from 'typekernel/primitives';
import { fill } from './fill.kernel.js';
const device = await createDevice();
const out = device.buffer(u32, 3);
const graph = await device.graph((on) => repeat(on, { until: out, max: 2 }, () => on.run(fill, { threads: 3 }, out, 4)));
console.log((await graph.time()).clock, (await out.read()).join());`,
  });
  await bundle('loop.js', [], { plugins: [typekernel({ targets: ['cpu'] })] });
  expect(await project.node('out/main.js')).toBe('wall 0,4,8');
  expect(project.read('out/main.js').match(/@compute|createQuerySet|createBindGroup/g)).toBeNull();
});

test('an unknown part is refused at once', () => {
  expect(() => typekernel({ omit: ['textures' as any] })).toThrow('There is no part "textures"');
});
