import { expect, test, vi } from 'vitest';
import { Build } from '../../compiler/build.js';
import { pipelineOptions } from '../../compiler/compiler.js';
import { memoryFileSystem } from '../../compiler/front/workspace/file-system.js';
import { wgsl } from '../../compiler/targets/wgsl/index.js';
import { disk, packageDirectory } from '../../compiler/tools/disk.js';

const MAIN = '/project/main.kernel.ts';
const HELPER = '/project/helper.ts';

const files = new Map([
  [HELPER, 'export const bias = (x: number): number => x + 0.25;\n'],
  [
    MAIN,
    `import { globalId, kernel, type Atomic, type f32, type i32, type u32 } from 'typekernel';
import { bias } from './helper.js';
interface Pair { first: f32; second: f32 }
const LIMIT = 0.5;
export const shift = kernel((out: f32[]) => { out[globalId.x] = bias(out[globalId.x]); });
export const fill = kernel((out: Pair[]) => { out[globalId.x].first = LIMIT; });
export const count = kernel((bins: Atomic<u32>[], from: i32) => {
  console.log('from', from);
  bins[globalId.x & 3].add(1);
});
export const take = kernel((next: Atomic<u32>[], out: u32[]) => { out[globalId.x] = next[0].add(1); });
`,
  ],
]);

/** Each edit follows the one before. It gives the kernels whose WGSL must be made again. */
const EDITS: [path: string, from: string, to: string, remade: string[]][] = [
  [HELPER, '0.25', '0.75', ['shift']],
  [MAIN, 'const LIMIT', '// A comment.\n\nconst LIMIT', []],
  [MAIN, '  bins[', '\n      bins[', []],
  [MAIN, 'LIMIT = 0.5', 'LIMIT = 0', ['fill']],
  [MAIN, 'LIMIT = 0', 'LIMIT = -0', ['fill']],
  [MAIN, 'LIMIT = -0', 'LIMIT = Infinity', ['fill']],
  [MAIN, 'LIMIT = Infinity', 'LIMIT = NaN', ['fill']],
  [MAIN, 'second: f32', 'second: i32', ['fill']],
  [MAIN, `'from'`, `'since'`, ['count']],
  [MAIN, 'kernel((next', 'kernel({ workgroupSize: 32 }, (next', ['take']],
  [MAIN, 'const take', 'const claim', ['claim']],
];

test('a rebuild gives what a cold build gives, and makes only the shaders of the kernels that changed', async () => {
  const fileSystem = memoryFileSystem(files, disk);
  const options = { rootDirectory: '/project', baseDirectory: '/project', packageDirectory, fileSystem };
  const pipeline = await pipelineOptions({});
  const emit = vi.spyOn(wgsl, 'emit');
  const warm = new Build(options, pipeline);
  let before = warm.run([MAIN]).files;
  for (const [path, from, to, remade] of EDITS) {
    files.set(path, files.get(path)!.replace(from, to));
    warm.invalidate(path);
    emit.mockClear();
    const rebuilt = warm.run([MAIN]);
    expect(
      emit.mock.calls.map(([kernel]) => kernel.name),
      to,
    ).toEqual(remade);
    expect(rebuilt.errors).toEqual([]);
    expect(rebuilt.files).not.toEqual(before);
    expect(rebuilt).toEqual(new Build(options, pipeline).run([MAIN]));
    before = rebuilt.files;
  }
});
