// A software GPU runs only a kernel's plainest variant, so these tests choose the others themselves.
import { afterAll, describe, expect, test, vi } from 'vitest';
import type { CompiledKernel, ShaderVariant, WgslProgram } from '../../runtime/core/format.js';
import { specialise, i32, u32, u8 } from '../../runtime/index.js';
import { loadCases } from '../conformance/all-cases.js';
import { runCase } from '../conformance/case.js';
import { addsUnequalLengths, leavesEarly, Mote } from '../conformance/elements.kernel.js';
import { mapBytes } from '../conformance/narrow.kernel.js';
import { halvesTexels, strides } from '../conformance/usual-runs.kernel.js';
import { mixesRows, sortsWindow, treeSum } from '../conformance/specialised.kernel.js';
import { findBackend } from '../support/backends.js';
import { compileSource, loadKernels } from '../support/compile.js';

const gpu = (await (await findBackend('webgpu'))?.())!;
afterAll(() => gpu?.dispose());

/** Those that every device can run. */
const variantsOf = (kernel: unknown) =>
  (kernel as CompiledKernel).programs.wgsl?.variants.filter(({ features }) => !features) ?? [];
const only = <K>(kernel: K, variant: ShaderVariant): K => ({
  ...kernel,
  programs: { wgsl: { variants: [{ ...variant, minThreads: 0, hardwareOnly: false }] } },
});

const cases = await loadCases();
/** The conformance suite runs their first variants too, but by the specialised shader if there is one. */
const shared = cases.filter(({ kernel }) => {
  const [first] = variantsOf(kernel);
  const isFirstOfAll = first === (kernel as unknown as CompiledKernel).programs.wgsl?.variants[0];
  return first?.hardwareOnly && (first.specialised || !isFirstOfAll) && gpu?.supports(kernel);
});

describe.skipIf(!gpu)('variants', () => {
  test.each(shared.map((item) => [item.id, item] as const))('%s, with several threads an invocation', (_, item) =>
    runCase(gpu, { ...item, kernel: only(item.kernel, variantsOf(item.kernel)[0]) }),
  );

  test('kernels with constants, with several threads an invocation where their values allow it', async () => {
    using own = (await (await findBackend('webgpu'))?.())!;
    const coarsened = new Set<string>();
    (own as any).heap.backend.dispatcher.choose = (kernel: CompiledKernel) => {
      if (variantsOf(kernel)[0].minThreads) coarsened.add(kernel.name);
      return 0;
    };
    for (const item of cases) if ('constants' in item.kernel) await runCase(own, item);
    if (cases.some(({ id }) => id.startsWith('specialised/'))) expect(coarsened).toContain('treeSum(size = 128)');
    // It would leave too few invocations.
    expect(coarsened).not.toContain('treeSum(size = 8)');
  });

  test('the loops that index a local array, or fetch its words, are written out for the values', () => {
    const codeOf = (kernel: unknown) => variantsOf(kernel).at(-1)!.code;
    expect(codeOf(specialise(mixesRows, { size: 35 }))).not.toContain('// repeat');
    expect(codeOf(specialise(sortsWindow, { radius: 5, reversed: true }))).not.toContain('for (');
  });

  test("a tree sum over a Const's worth of shared memory gets the shader without checks", async () => {
    const { wgsl } = (specialise(treeSum, { size: 16 }) as unknown as CompiledKernel).programs;
    const isUsual = vi.spyOn(wgsl as Required<WgslProgram>, 'isUsual');
    const sums = gpu.buffer(i32, 2);
    gpu.run(treeSum, { workgroups: 2 }, 16, gpu.buffer(i32, new Int32Array(32).fill(3)), sums);
    expect([...(await sums.read())]).toEqual([48, 48]);
    expect(isUsual).toHaveLastReturnedWith(true);
  });

  test('large launches of bytes start anywhere in a word', async () => {
    const kernel = only(mapBytes, variantsOf(mapBytes)[0]);
    const bytes = Uint8Array.from({ length: 8200 }, (_, i) => i * 37 + (i >> 8));
    for (const [from, to] of [
      [0, 3],
      [1, 0],
      [3, 2],
      [2, 1],
    ]) {
      const out = gpu.buffer(u8, bytes);
      gpu.run(kernel, { threads: 8192 }, gpu.buffer(u8, bytes).subarray(from), out.subarray(to));
      expect(await out.read()).toEqual(
        bytes.map((x, i) => (i < to || i >= to + 8192 ? x : bytes[i - to + from] * 3 + 1)),
      );
    }
  });

  test.each([0, 1, 2])('variant %i minds where subarrays start and end', async (index) => {
    const kernel = only(addsUnequalLengths, variantsOf(addsUnequalLengths)[index]);
    const [input, out] = [
      gpu.buffer(
        i32,
        Int32Array.from({ length: 4000 }, (_, i) => i),
      ),
      gpu.buffer(i32, 4000),
    ];
    gpu.run(kernel, { threads: 4000 }, input.subarray(3, 1503), input.subarray(70), out.subarray(5, 2105));
    const right = (i: number) => (i < 0 || i >= 2100 ? 0 : (i < 1500 ? i + 3 : 0) + i + 71);
    expect(await out.read()).toEqual(Int32Array.from({ length: 4000 }, (_, at) => right(at - 5)));
  });

  const usualRuns = cases.filter(({ id }) => id.startsWith('usual-runs/'));

  test('the host sends just the runs that stay in range to the shader without checks', async () => {
    const refused: string[] = [];
    for (const item of usualRuns) {
      const { variants, isUsual } = (item.kernel as unknown as CompiledKernel).programs.wgsl!;
      const noting = (...run: Parameters<Required<WgslProgram>['isUsual']>) =>
        isUsual?.(...run) !== false || !refused.push(item.name ?? item.id);
      await runCase(gpu, {
        ...item,
        kernel: { ...item.kernel, programs: { wgsl: { variants, isUsual: noting } } } as any,
      });
    }
    expect(refused).toMatchInlineSnapshot(`
      [
        "descends, a tree one short",
        "halvesTexels, a source one column short",
        "halvesTexels, a source one row short",
        "halvesTexels, a small destination",
        "convertsClamped, to 8589934592",
        "convertsCoordinates, negative ones",
        "convertsCoordinates, huge ones",
        "convertsCoordinates, ones that grow huge",
        "convertsCoordinates, huge quotients",
        "blursClamped, an input one short",
        "blursClamped, an output one short",
        "blursInside, no margin",
        "blursInside, a negative margin",
        "wrapsAround, to a negative remainder",
        "multiplies, a matrix one short",
        "strides, one past the end",
        "strides, one before the start",
        "strides, backwards",
        "strides, with an index that wraps into range",
        "strides, from an empty buffer",
        "sumsStretches, by ones",
        "sumsStretches, over more than half of all i32",
        "sumsByWorkgroup, a last row cut short",
        "scalesToFloat, by 1073741825",
        "usual-runs/addsTexels",
        "usual-runs/addsTexels#2",
      ]
    `);
  });

  test('the host tests the size of the mip level that a run is given', async () => {
    const src = gpu.image('r32sint', [8, 8], { levels: 2 });
    const dst = gpu.image('r32sint', [4, 4]);
    src.level(1).write(Array.from({ length: 16 }, (_, k) => k + 1));
    gpu.run(halvesTexels, { threads: [4, 4] }, src.level(1), dst);
    expect([...(await dst.read())]).toEqual([6001, 8003, 0, 0, 14009, 16011, 0, 0, ...Array(8).fill(0)]);
  });

  test.each([0, 1])('variant %i minds the ends of subarrays, and a count that only the GPU knows', async (index) => {
    const { variants, isUsual } = (strides as unknown as CompiledKernel).programs.wgsl!;
    const kernel = { ...strides, programs: { wgsl: { isUsual, variants: [variants[index]] } } };
    const source = gpu.buffer(i32, [10, 20, 30, 40, 50, 60]);
    const outs = [0, 1, 2, 3].map(() => gpu.buffer(i32, 4));
    gpu.run(kernel, { threads: 3 }, source, outs[0], 2, 0);
    gpu.run(kernel, { threads: gpu.buffer(u32, [9]) }, source, outs[1], 2, 0);
    gpu.run(kernel, { threads: 3 }, source.subarray(1), outs[2].subarray(1), 2, 0);
    gpu.run(kernel, { threads: 4 }, source.subarray(0, 4), outs[3].subarray(0, 3), 2, 0);
    const results = await Promise.all(outs.map(async (out) => [...(await out.read())]));
    expect(results).toEqual([
      [11, 31, 51, 0],
      [11, 31, 51, 1],
      [0, 21, 41, 61],
      [11, 31, 1, 0],
    ]);
  });

  test('a run after an indirect one has a launch of its own', async () => {
    const [source, out, count] = [gpu.buffer(i32, [10, 20, 30, 40]), gpu.buffer(i32, 4), gpu.buffer(u32, [1])];
    gpu.run(strides, { threads: 4 }, source, out, 1, 0);
    gpu.run(strides, { threads: count }, source, out, 1, 0);
    gpu.run(strides, { threads: 4 }, gpu.buffer(i32, [1, 2, 3, 4]), out, 1, 0);
    expect([...(await out.read())]).toEqual([2, 3, 4, 5]);
  });

  test('a software GPU compiles forty checks in a loop, and in a tile', async () => {
    const steps = Array.from({ length: 40 }, (_, k) => k);
    const { inLoop, inTile } = await loadKernels(
      `import { globalId, kernel, type i32 } from 'typekernel';
      export const inLoop = kernel((a: readonly i32[], out: i32[]) => {
        for (let k = 0; k < a[0]; k++) { const at = a[k]; out[0] += ${steps.map((k) => `a[at - ${k}]`).join(' + ')}; }
      });
      export const inTile = kernel((a: readonly i32[], out: i32[]) => {
        const i = globalId.x;
        ${steps
          .slice(20)
          .map((k) => `out[i * 20 + ${k - 20}] = a[i + ${k - 20}];`)
          .join(' ')}
      });`,
      { targets: ['wgsl'] },
    );
    const [a, sum, rows] = [gpu.buffer(i32, [2, 3, 5, 7]), gpu.buffer(i32, 1), gpu.buffer(i32, 40)];
    gpu.run(inLoop, { threads: 1 }, a, sum);
    expect(variantsOf(inTile)[0].hardwareOnly).toBe(true);
    gpu.run(only(inTile, variantsOf(inTile)[0]), { threads: 2 }, a, rows);
    expect([...(await sum.read())]).toEqual([10 + 17]);
    expect([...(await rows.read())]).toEqual(steps.map((k) => [2, 3, 5, 7][(k % 20) + Math.floor(k / 20)] ?? 0));
  });

  test('whole rows keep the bytes of padding', async () => {
    const words = new Uint32Array(Mote.stride / 2);
    const padding = [3, 11, 15, 23];
    for (const at of padding) words[at] = 0x7fa00000 + at;
    const motes = gpu.buffer(Mote, 2);
    motes.writeBytes(words);
    gpu.run(leavesEarly, { threads: 2 }, motes);
    const after = new Uint32Array(await motes.readBytes());
    expect(padding.map((at) => after[at])).toEqual(padding.map((at) => words[at]));
    expect((await motes.read())[1].mass).toBe(1);
  });

  test('each exported shader runs from its reflection alone, with an automatic layout and a folded launch', async () => {
    const { files, reflection } = await compileSource(
      `import { globalId, kernel, type i32 } from 'typekernel';
      export const mark = kernel((unread: readonly i32[], width: i32, out: i32[]) => {
        const dead = unread[0];
        out[globalId.y * width + globalId.x] += 1;
      });`,
      { targets: ['wgsl'] },
    );
    const { parameters, uniformSize, targets } = JSON.parse(JSON.stringify(reflection.mark));
    const device = gpu.raw as GPUDevice;
    const [width, height] = [40, 70];
    expect(targets.wgsl.variants).toHaveLength(3);
    for (const { file, threadsPerWorkgroup } of targets.wgsl.variants) {
      const buffers = { unread: gpu.buffer(i32, 1), out: gpu.buffer(i32, 3000) };
      const workgroups = [width, height, 1].map((threads, axis) => Math.ceil(threads / threadsPerWorkgroup[axis]));
      const block = new Int32Array(uniformSize / 4);
      block.set([width, height, 1, 1, ...workgroups]);
      block[parameters[1].offset / 4] = width;
      block[parameters[2].lengthOffset / 4] = 3000;
      const uniforms = device.createBuffer({ size: uniformSize, usage: 0x40 | 0x08 });
      device.queue.writeBuffer(uniforms, 0, block);

      const module = device.createShaderModule({ code: files[file] });
      const pipeline = device.createComputePipeline({
        layout: 'auto',
        compute: { module, entryPoint: targets.wgsl.entryPoint },
      });
      const entries = targets.wgsl.bindings.map(({ binding, name, kind }: any) => ({
        binding,
        resource: { buffer: kind === 'uniform' ? uniforms : buffers[name as 'out'].raw },
      }));
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(
        targets.wgsl.group,
        device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }),
      );
      pass.dispatchWorkgroups(4, 3, 3);
      pass.end();
      device.queue.submit([encoder.finish()]);
      expect(await buffers.out.read()).toEqual(
        Int32Array.from({ length: 3000 }, (_, at) => Number(at < width * height)),
      );
    }
  });
});
