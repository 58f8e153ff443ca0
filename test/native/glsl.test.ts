// What is particular to the GLSL targets. What kernels mean is in the conformance suite.
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { compileSource, diagnosticsOf } from '../support/compile.js';
import { lacksOpenGl } from './available.js';
import { glslangErrors } from './glslang.js';
import { APIS, NativeHost } from './host.js';

const IMPORTS = `import { array, countOneBits, firstLeadingBit, globalId, i32, kernel, localIndex, numWorkgroups, shared, storageBarrier, subgroupAdd, workgroupBarrier, workgroupId, type f32, type FixedArray, type Image2D } from 'typekernel';`;

describe('refusals', () => {
  const refusalsOf = async (kernel: string, target: (typeof APIS)[number]) => {
    const reports = await diagnosticsOf(`${IMPORTS}\nexport const k = kernel(${kernel});`, { require: [target] });
    return reports.map(({ code, line }) => ({ code, line }));
  };

  test.each(APIS)('%s has no subgroups', async (api) => {
    const sums = '{ workgroupSize: 8 }, (out: i32[]) => {\n\n out[localIndex] = subgroupAdd(localIndex);\n}';
    expect(await refusalsOf(sums, api)).toEqual([{ code: 'TK3102', line: 4 }]);
  });

  test('ES 3.10 cannot store to one or two narrow channels, and no GLSL to sRGB', async () => {
    const doubling = (format: string) =>
      `(\n image: Image2D<'${format}'>) => {\n image.store(globalId.xy, image.load(globalId.xy).mul(2)); }`;
    expect(await refusalsOf(doubling('rg16float'), 'glsl310es')).toEqual([{ code: 'TK3104', line: 4 }]);
    expect(await refusalsOf(doubling('rgba8unorm'), 'glsl310es')).toEqual([]);
    expect(await refusalsOf(doubling('rg16float'), 'glsl430')).toEqual([]);
    expect(await refusalsOf(doubling('rgba8unorm-srgb'), 'glsl430')).toEqual([{ code: 'TK3104', line: 4 }]);
  });
});

const NAMES = ['input', 'sample', 'gl_Position', 'gl', 'GL_ES', '__LINE__', '_', '$', 'a__b', 'a_b', 'a_b_', 'größe'];
const MORE_NAMES = ['变量', 'main', 'choose', 'float', 'webgl_x', 'findMSB', 'Uniforms', 'k', 'x'.repeat(1100)];
const ALL_NAMES = [...NAMES, ...MORE_NAMES];

const SOURCE = `${IMPORTS}
interface uniform { 'a b*/\\n': i32; length: i32; in_: i32 }
function texture(min: i32): i32 { return Math.min(min, 1000) * min; }
export const names = kernel((buffer: i32[], struct: uniform) => {
  ${ALL_NAMES.map((name, k) => `let ${name} = buffer[0] + ${k};`).join('\n')}
  ${ALL_NAMES.map((name, k) => `buffer[${k + 1}] = texture(${name}) + struct['a b*/\\n'] - struct.length;`).join('\n')}
});

export const ids = kernel({ workgroupSize: [2, 2] }, (out: i32[]) => {
  const width = numWorkgroups.x * 2, height = numWorkgroups.y * 2;
  out[(globalId.z * height + globalId.y) * width + globalId.x] += workgroupId.x + 10 * workgroupId.y + 100 * workgroupId.z;
});

interface Tile { total: i32; rows: FixedArray<FixedArray<i32, 50>, 3> }
export const zeroed = kernel({ workgroupSize: 4 }, (out: i32[]) => {
  const tiles = shared<Tile>(5);
  let sum = 0;
  for (const tile of tiles) for (const row of tile.rows) sum += row[localIndex + 46] + tile.total;
  workgroupBarrier();
  for (const tile of tiles) for (const row of tile.rows) row[localIndex + 46] = tile.total = 7;
  workgroupBarrier();
  const big = array<Tile>(2);
  big[localIndex & 1].rows[2][localIndex] = 1;
  out[globalId.x] = sum + tiles[4].rows[2][49] + big[1].rows[2][3];
});

export const throughBuffer = kernel({ workgroupSize: 4 }, (unused: i32[], source: readonly i32[], scratch: i32[], out: i32[]) => {
  scratch[globalId.x] = source[globalId.x];
  storageBarrier();
  out[globalId.x] = scratch[globalId.x ^ 3];
});

export const wideCounts = kernel((bits: readonly i32[], out: i32[]) => {
  out[0] = countOneBits(bits[0]) * 30000 * countOneBits(bits[1]);
  out[1] = firstLeadingBit(bits[1]) << 20;
});

const LIMITS = [-Infinity, 1e-30, 16777216, Infinity];
export const limits = kernel((out: f32[]) => { out[globalId.x] = LIMITS[globalId.x]; });
`;

describe.skipIf(lacksOpenGl()).each(APIS)('%s', (api) => {
  let files: Record<string, string>;
  let host: NativeHost;
  beforeAll(async () => {
    ({ files } = await compileSource(SOURCE, { targets: [api] }));
    // With so short a side, small launches are folded too.
    host = new NativeHost(api, 4);
  });
  afterAll(() => host.dispose());

  const reflectionOf = (name: string) => JSON.parse(files[`${name}.json`]).targets[api];
  const run = (name: string, launch: any, ...args: any[]) =>
    Object.values(host.run({ json: files[`${name}.json`], files }, { launch, args })).map((each) => Array.from(each));

  test('glslangValidator accepts the shaders, and would reject a wrong one', () => {
    const shaders = Object.entries(files).filter(([name]) => name.endsWith('.comp'));
    const wrong = ['wrong', shaders[0][1].replace('void main() {', 'void main() { int sample;')] as const;
    expect(glslangErrors([wrong, ...shaders])).toEqual([expect.stringMatching(/^wrong\n.*sample|^wrong\n.*SAMPLE/)]);
  });

  test('no name from the source means anything to GLSL', () => {
    const data = [1, ...ALL_NAMES.map(() => 0)];
    const [out] = run('names', { threads: 1 }, { data }, { value: { 'a b*/\n': 9, length: 2, in_: 0 } });
    expect(out).toEqual([1, ...ALL_NAMES.map((_, k) => (k + 1) ** 2 + 7)]);
  });

  test.each([[[7, 1, 1]], [[5, 3, 2]], [[1, 1, 9]], [[4, 4, 4]]])(
    'a launch of %j workgroups runs each once, folded or not',
    ([x, y, z]) => {
      const [out] = run('ids', { workgroups: [x, y, z] }, { length: 4 * x * y * z });
      const idOf = (k: number) =>
        ((k % (2 * x)) >> 1) + 10 * ((Math.floor(k / (2 * x)) % (2 * y)) >> 1) + 100 * Math.floor(k / (4 * x * y));
      expect(out).toEqual(out.map((_, k) => idOf(k)));
    },
  );

  test('shared memory and large local arrays start at zero in every workgroup', () => {
    const [out] = run('zeroed', { workgroups: 40 }, { length: 160 });
    expect(out).toEqual(out.map((_, k) => (k % 4 === 3 ? 8 : 7)));
  });

  test('buffers are declared by what the kernel does with them, and a barrier orders them', () => {
    const {
      files: [file],
      bindings,
    } = reflectionOf('throughBuffer');
    expect(bindings).toEqual([1, 2, 3].map((parameter, binding) => ({ parameter, kind: 'buffer', binding })));
    const qualifiers = [...files[file].matchAll(/std430, binding = \d\) (.*) buffer /g)].map((match) => match[1]);
    expect(qualifiers).toEqual(['restrict readonly', 'coherent restrict', 'coherent restrict writeonly']);
    expect(files[file]).toMatch(/memoryBarrierBuffer\(\);\s+barrier\(\);/);
    const results = run(
      'throughBuffer',
      { threads: 4 },
      { length: 0 },
      { data: [1, 2, 3, 4] },
      { length: 4 },
      { length: 4 },
    );
    expect(results[3]).toEqual([4, 3, 2, 1]);
  });

  test('arithmetic on bit counts has all 32 bits', () => {
    expect(run('wideCounts', { threads: 1 }, { data: [-1, 255] }, { length: 2 })[1]).toEqual([32 * 30000 * 8, 7 << 20]);
  });

  test('a constant table may hold infinities', () => {
    expect(run('limits', { threads: 4 }, { length: 4 })).toEqual([[-Infinity, Math.fround(1e-30), 2 ** 24, Infinity]]);
  });
});
