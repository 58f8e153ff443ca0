// The passes that give a kernel the form that shaders need.
import { expect, test } from 'vitest';
import { interfaceOf } from '../../compiler/analysis/interface.js';
import { booleansAsWords } from '../../compiler/passes/lower/booleans.js';
import { guardBounds } from '../../compiler/passes/lower/bounds.js';
import { addBufferStarts } from '../../compiler/passes/lower/buffer-starts.js';
import { withImageUniforms } from '../../compiler/analysis/images.js';
import { loadThroughAliases } from '../../compiler/passes/lower/image-aliases.js';
import { imagesAsBuffers } from '../../compiler/passes/lower/images-as-buffers.js';
import { dropLogs } from '../../compiler/passes/lower/drop-logs.js';
import { expandBuiltins } from '../../compiler/passes/lower/expand-builtins.js';
import { floatAtomicsAsLoops } from '../../compiler/passes/lower/float-atomics.js';
import { flattenJumps } from '../../compiler/passes/lower/jumps.js';
import { addLaunchPrologue } from '../../compiler/passes/lower/launch.js';
import { useUniformBlock } from '../../compiler/passes/lower/uniform-block.js';
import { zeroSharedMemory } from '../../compiler/passes/lower/zeros.js';
import { beforeAndAfter } from './harness.js';

const withBlock =
  (pass: typeof useUniformBlock): ReturnType<typeof pass> =>
  (kernel) =>
    pass(interfaceOf(kernel))(kernel);

test('guardBounds makes a read out of range give zero, and drops such a write', async () => {
  const source = `(out: i32[], input: readonly i32[], n: i32) => { out[n] = input[n + 1]; }`;
  expect(await beforeAndAfter(guardBounds({ lazySelect: true }), source)).toMatchInlineSnapshot(`
   "
   kernel k(out: i32[], input: i32[], n: i32) {
     out[n] = input[(n + 1i32)]
   }
   ⇩
   kernel k(out: i32[], input: i32[], n: i32) {
     if ((n >= 0i32) && (n < out.length)) {
       let index: i32 = (n + 1i32)
       out[!n] = (((index >= 0i32) && (index < input.length)) ? input[!index] : 0i32)
     }
   }
   "
 `);
});

test('booleansAsWords keeps booleans in buffers as 0 or 1', async () => {
  const source = `(flags: boolean[]) => { flags[0] = !flags[1]; }`;
  expect(await beforeAndAfter(booleansAsWords, source)).toMatchInlineSnapshot(`
   "
   kernel k(flags: boolean[]) {
     flags[0i32] = !flags[1i32]
   }
   ⇩
   kernel k(flags: u32[]) {
     flags[0i32] = u32(!(flags[1i32] != 0u32))
   }
   "
 `);
});

test('floatAtomicsAsLoops updates the bits by compare-and-exchange', async () => {
  const source = `(total: Atomic<f32>[], x: f32) => { total[0].add(x); }`;
  expect(await beforeAndAfter(floatAtomicsAsLoops, source)).toMatchInlineSnapshot(`
   "
   kernel k(total: Atomic<f32>[], x: f32) {
     total[0i32].add(x)
   }
   ⇩
   kernel k(total: Atomic<u32>[], x: f32) {
     let bits: u32 = total[0i32].load()
     var expected: u32 = bits
     loop retry {
       let seen: u32 = total[0i32].compareExchange(expected, @bitcastToU32((@bitcastToF32(expected) + x)))
       if (seen == expected) {
         break retry
       }
       expected = seen
     }
   }
   "
 `);
});

test('dropLogs removes logs, and keeps the effects of their arguments', async () => {
  const source = `(out: i32[]) => { console.log(out[0]++); }`;
  expect(await beforeAndAfter(dropLogs, source)).toMatchInlineSnapshot(`
   "
   kernel k(out: i32[]) {
     let before: i32 = out[0i32]
     out[0i32] = (before + 1i32)
     log before
   }
   ⇩
   kernel k(out: i32[]) {
     let before: i32 = out[0i32]
     out[0i32] = (before + 1i32)
   }
   "
 `);
});

test('expandBuiltins makes a function of a polyfill for shaders', async () => {
  const source = `(out: f32[], x: f32) => { out[0] = Math.round(x); }`;
  expect(await beforeAndAfter(expandBuiltins('wgsl'), source)).toMatchInlineSnapshot(`
   "
   kernel k(out: f32[], x: f32) {
     out[0i32] = @Math.round(x)
   }
   ⇩
   function round_f32(a: f32) {
     let below: f32 = @floor(a)
     return (((a - below) >= 0.5f32) ? (below + 1f32) : below)
   }
   kernel k(out: f32[], x: f32) {
     out[0i32] = round_f32(x)
   }
   "
 `);
});

test('expandBuiltins writes it in place for JavaScript', async () => {
  const source = `(out: f32[], v: vec2f) => { out[0] = length(v); }`;
  expect(await beforeAndAfter(expandBuiltins('js'), source)).toMatchInlineSnapshot(`
   "
   kernel k(out: f32[], v: vec2f) {
     out[0i32] = @length(v)
   }
   ⇩
   kernel k(out: f32[], v: vec2f) {
     out[0i32] = @sqrt(((v.x * v.x) + (v.y * v.y)))
   }
   "
 `);
});

test('flattenJumps relays a jump past a loop with a flag', async () => {
  const source = `(out: i32[], n: i32) => { outer: while (out[0] < n) while (out[1] < n) if (out[2]++ > n) break outer; }`;
  expect(await beforeAndAfter(flattenJumps, source)).toMatchInlineSnapshot(`
   "
   kernel k(out: i32[], n: i32) {
     loop outer while (out[0i32] < n) {
       loop loop while (out[1i32] < n) {
         let before: i32 = out[2i32]
         out[2i32] = (before + 1i32)
         if (before > n) {
           break outer
         }
       }
     }
   }
   ⇩
   kernel k(out: i32[], n: i32) {
     loop outer while (out[0i32] < n) {
       var break_outer: boolean = false
       loop loop while (out[1i32] < n) {
         let before: i32 = out[2i32]
         out[2i32] = (before + 1i32)
         if (before > n) {
           break_outer = true
           break loop
         }
       }
       if break_outer {
         break outer
       }
     }
   }
   "
 `);
});

test('useUniformBlock reads arguments and lengths from one block', async () => {
  const source = `(out: i32[], n: i32) => { out[0] = out.length + n; }`;
  expect(await beforeAndAfter(withBlock(useUniformBlock), source)).toMatchInlineSnapshot(`
   "
   kernel k(out: i32[], n: i32) {
     out[0i32] = (out.length + n)
   }
   ⇩
   kernel k(out: i32[], n: i32, params: Params) {
     out[0i32] = (params.out_length + params.n)
   }
   "
 `);
});

test('addBufferStarts adds to each index where a subarray starts', async () => {
  const source = `(out: i32[]) => { out[globalId.x] = 1; }`;
  expect(
    await beforeAndAfter(
      (kernel) => addBufferStarts(interfaceOf({ ...kernel, parameters: kernel.parameters.slice(0, -1) }))(kernel),
      source,
      { after: [withBlock(useUniformBlock)] },
    ),
  ).toMatchInlineSnapshot(`
   "
   kernel k(out: i32[], params: Params) {
     out[@globalId.x] = 1i32
   }
   ⇩
   kernel k(out: i32[], params: Params) {
     out[(params.out_start + @globalId.x)] = 1i32
   }
   "
 `);
});

test('addLaunchPrologue finds the ids, and ends the threads past the launch', async () => {
  const source = `{ workgroupSize: 64 }, (out: i32[]) => { out[globalId.x] = 1; }`;
  expect(await beforeAndAfter(addLaunchPrologue, source, { after: [withBlock(useUniformBlock)] }))
    .toMatchInlineSnapshot(`
   "
   kernel k(out: i32[], params: Params) {
     out[@globalId.x] = 1i32
   }
   ⇩
   kernel k(out: i32[], params: Params) {
     let folded: boolean = (params.folded != 0u32)
     let serial: u32 = (u32(@workgroupId.x) + (u32(@numWorkgroups.x) * (u32(@workgroupId.y) + (u32(@numWorkgroups.y) * u32(@workgroupId.z)))))
     var workgroupId: vec3i = (folded ? vec3i(i32(serial), 0i32, 0i32) : @workgroupId)
     if (folded & (serial >= u32(params.workgroups.x))) {
       workgroupId = vec3i(i32((serial % u32(params.workgroups.x))), i32(((serial / u32(params.workgroups.x)) % u32(params.workgroups.y))), i32(((serial / u32(params.workgroups.x)) / u32(params.workgroups.y))))
       if (u32(workgroupId.z) >= u32(params.workgroups.z)) {
         return
       }
     }
     let globalId: vec3i = ((workgroupId * vec3i(64i32, 1i32, 1i32)) + @localId)
     if (u32(globalId.x) >= u32(params.threads.x)) {
       return
     }
     out[globalId.x] = 1i32
   }
   "
 `);
});

test('zeroSharedMemory spreads each array over the threads', async () => {
  const source = '{ workgroupSize: 4 }, (out: f32[]) => { const tile = shared<f32>(9); out[0] = tile[localIndex]; }';
  expect(await beforeAndAfter(zeroSharedMemory, source)).toMatchInlineSnapshot(`
    "
    shared tile: FixedArray<f32, 9>
    kernel k(out: f32[]) {
      out[0i32] = tile[@localIndex]
    }
    ⇩
    shared tile: FixedArray<f32, 9>
    kernel k(out: f32[]) {
      var k: i32 = @localIndex
      loop each while (k < 9i32) {
        tile[!k] = 0f32
      } continuing {
        k = (k + 4i32)
      }
      barrier shared
      out[0i32] = tile[@localIndex]
    }
    "
  `);
});

const DOUBLING = `(image: Image2D<'rgba8unorm'>) => { image.store(globalId.xy, image.load(globalId.xy).mul(2)); }`;

test('imagesAsBuffers gives an image that is loaded and stored as words, in padded rows', async () => {
  const pass: ReturnType<typeof imagesAsBuffers> = (kernel) => {
    const described = interfaceOf(kernel);
    return imagesAsBuffers(described)(useUniformBlock(described)(kernel));
  };
  expect(await beforeAndAfter(pass, DOUBLING, { after: [withImageUniforms] })).toMatchInlineSnapshot(`
    "
    kernel k(image: Image2D<'rgba8unorm'>) {
      image[@globalId.xy] = (image[@globalId.xy] * vec4f(2f32))
    }
    ⇩
    kernel k(image: u32[], params: Params) {
      let words: u32 = image[!((@globalId.y * ((params.image_size.x + 63i32) & -64i32)) + @globalId.x)]
      let texel: vec4f = (@unpack4x8unorm(words) * vec4f(2f32))
      image[!((@globalId.y * ((params.image_size.x + 63i32) & -64i32)) + @globalId.x)] = @pack4x8unorm(texel)
    }
    "
  `);
});

test('loadThroughAliases gives the loads a binding of their own', async () => {
  expect(await beforeAndAfter(loadThroughAliases, DOUBLING, { after: [withBlock(useUniformBlock)] }))
    .toMatchInlineSnapshot(`
    "
    kernel k(image: Image2D<'rgba8unorm'>, params: Params) {
      image[@globalId.xy] = (image[@globalId.xy] * vec4f(2f32))
    }
    ⇩
    kernel k(image: Image2D<'rgba8unorm'>, image_loads: Image2D<'rgba8unorm'>, params: Params) {
      image[@globalId.xy] = (image_loads[@globalId.xy] * vec4f(2f32))
    }
    "
  `);
});
