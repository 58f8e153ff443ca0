// Every entry point, with each of its arguments in turn replaced by each wrong kind of value.
import { describe, expect, test } from 'vitest';
import { createDevice, TypekernelError, u32, type Device } from 'typekernel';
import { compact, histogram, reduce, scan, sort } from 'typekernel/primitives';
import { expectRejection, expectThrow, withDevice, type Open } from './helpers.js';
import { countThreads } from './kernels.kernel.js';

const WRONG = [null, 'cpu', -1.5, true, 5n, ['x'], { width: 1, height: 1 }];

type Entry = [name: string, call: (...args: any[]) => unknown, ...right: unknown[]];

/** The calls that took a wrong argument, or threw anything but our own error for it. */
export async function mishandled(entries: Entry[]): Promise<string[]> {
  const found: string[] = [];
  for (const [name, call, ...right] of entries) {
    for (const position of right.keys()) {
      for (const wrong of WRONG) {
        try {
          await call(...right.with(position, wrong));
          // Where an argument is optional, null may stand for none.
          if (wrong !== null) found.push(`${name} took ${wrong} at ${position}`);
        } catch (error) {
          if (!(error instanceof TypekernelError && ['argument', 'launch'].includes(error.code)))
            found.push(`${name} with ${wrong} at ${position}: ${error}`);
        }
      }
    }
  }
  return found;
}

export function wrongArgumentTests(open: Open) {
  describe('a wrong kind of argument', () => {
    let gpu: any;
    withDevice(open, (device: Device) => (gpu = device));
    const words = () => gpu.buffer(u32, 4);
    const one = { threads: 1 };
    const methods = (of: any, calls: Record<string, unknown[]>) =>
      Object.entries(calls).map(([name, args]): Entry => [name, (...given) => of[name](...given), ...args]);

    test('is refused by the device, buffers and images', async () => {
      const device = methods(gpu, {
        buffer: [u32, 1],
        wrap: [u32, words().raw],
        image: ['rgba8unorm', [1, 1], [0, 0, 0, 0]],
        run: [countThreads, one, words()],
        tune: [countThreads, one, words()],
        copy: [words(), words()],
        clear: [words()],
        supports: [countThreads],
        prepare: [countThreads],
        batch: [() => {}],
        graph: [() => {}],
      });
      const buffer = methods(words(), {
        write: [[1], 0],
        writeBytes: [new ArrayBuffer(4), 0],
        read: [0, 1],
        subarray: [0, 1],
      });
      const images = ['rgba8unorm', 'r32float'].flatMap((format) =>
        methods(gpu.image(format, [1, 1]), { write: [[]] }),
      );
      expect(await mishandled([...device, ...buffer, ...images])).toEqual([]);
      expectThrow(() => gpu.batch(), 'argument', /^work must be a function, not undefined/);
      expectThrow(() => words().writeBytes(words()), 'argument', /ArrayBuffer or a view/);
      await expectRejection(gpu.graph(), 'argument', /^build must be a function/);
    });

    test('is refused by graphs', async () => {
      const calls = {
        run: [countThreads, one, words()],
        copy: [words(), words()],
        clear: [words()],
        transient: [u32, 1],
        input: [() => 1],
        pass: [{}, () => {}],
      };
      const building = Object.entries(calls).map(([name, args]): Entry => [
        name,
        (...given) => gpu.graph((on: any) => on[name](...given)),
        ...args,
      ]);
      const passing: Entry = ['pass', (reads) => gpu.graph((on: any) => on.pass({ reads }, () => {})), []];
      expect(await mishandled([...building, passing, ...methods(await gpu.graph(() => {}), { run: [gpu] })])).toEqual(
        [],
      );
    });

    test('is refused by the primitives', async () => {
      const entries: Entry[] = [
        ['reduce', reduce, gpu, words(), words(), {}],
        ['scan', scan, gpu, words(), words(), {}],
        ['sort', sort, gpu, words(), {}],
        ['compact', compact, gpu, words(), words(), words(), words(), {}],
        ['histogram', histogram, gpu, words(), words(), { min: 0, max: 1 }],
        ['options', (op, count) => reduce(gpu, words(), words(), { op, count }), 'add', words()],
      ];
      expect(await mishandled(entries)).toEqual([]);
      expectThrow(() => sort(gpu, words(), null as never), 'argument', /^sort: options must be an object.*not null/);
      expectThrow(() => sort(gpu, words(), { reverse: true } as never), 'argument', /descending.*"reverse"/);
      const misspelt = { values: words(), decending: true };
      expectThrow(() => sort(gpu, words(), misspelt), 'argument', /no option decending.*mean descending/);
    });

    test('is refused by createDevice', async () => {
      const option = (name: string, backend?: string): Entry => [
        name,
        (value) => createDevice({ backend, [name]: value } as never),
        0,
      ];
      const entries = [option('backend'), option('kernels'), option('log'), option('device'), option('context')];
      const others = [option('gpu', 'webgpu'), option('profile', 'webgpu')];
      expect(await mishandled([['createDevice', createDevice, {}], ...entries, ...others])).toEqual([
        'backend took cpu at 0',
      ]);
      await expectRejection(createDevice('cpu' as never), 'argument', /^options must be an object.*backend.*not "cpu"/);
      await expectRejection(createDevice({ backnd: 'cpu' } as never), 'argument', /"backnd"/);
    });
  });
}
