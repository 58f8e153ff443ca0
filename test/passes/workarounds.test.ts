// The shapes of code that each workaround avoids. The conformance suite shows that the results stay right.
import { expect, test } from 'vitest';
import { expandBuiltins } from '../../compiler/passes/lower/expand-builtins.js';
import { flattenJumps } from '../../compiler/passes/lower/jumps.js';
import { selectIntegersByComponent } from '../../compiler/passes/workarounds/boolean-masks.js';
import { clampCounterIndices } from '../../compiler/passes/workarounds/counter-indices.js';
import { awaitZeroedMemory } from '../../compiler/passes/workarounds/first-barrier.js';
import { testHugeLoopsInside } from '../../compiler/passes/workarounds/huge-loops.js';
import { interruptLoopRows } from '../../compiler/passes/workarounds/loop-rows.js';
import { moveLoopStepsInside } from '../../compiler/passes/workarounds/loop-steps.js';
import { separateComparisons } from '../../compiler/passes/workarounds/mixed-comparisons.js';
import { protectNegatedExtremes } from '../../compiler/passes/workarounds/negated-extremes.js';
import { giveLoopsConditions } from '../../compiler/passes/workarounds/only-break.js';
import { negateForMinusOne } from '../../compiler/passes/workarounds/quotient-sign.js';
import { addVectorsByComponent } from '../../compiler/passes/workarounds/built-vectors.js';
import { unfuseRangeTests } from '../../compiler/passes/workarounds/range-tests.js';
import { zeroInLoops } from '../../compiler/passes/workarounds/large-zeros.js';
import { boundTanh } from '../../compiler/passes/workarounds/tanh-overflow.js';
import { returnAfterLoops } from '../../compiler/passes/workarounds/final-return.js';
import { branchAroundIndexedStores } from '../../compiler/passes/workarounds/indexed-stores.js';
import { splitBranches } from '../../compiler/passes/workarounds/branch-sides.js';
import { beforeAndAfter } from './harness.js';

test('separateComparisons builds an unsigned comparison from signed ones, if it has a signed twin', async () => {
  const source = `(out: boolean[], a: i32, b: i32) => { out[0] = a < b; out[1] = a >>> 0 < b >>> 0; }`;
  expect(await beforeAndAfter(separateComparisons, source)).toMatchInlineSnapshot(`
   "
   kernel k(out: boolean[], a: i32, b: i32) {
     out[0i32] = (a < b)
     out[1i32] = (u32(a) < u32(b))
   }
   ⇩
   kernel k(out: boolean[], a: i32, b: i32) {
     out[0i32] = (a < b)
     out[1i32] = ((a < b) != ((a ^ b) < 0i32))
   }
   "
 `);
});

test('protectNegatedExtremes avoids abs, and min and max of what may be negated', async () => {
  const source = `(out: i32[], a: i32, b: i32) => { const negated = -a; out[0] = Math.max(negated, b); out[1] = Math.min(a, b); out[2] = Math.abs(a); }`;
  expect(await beforeAndAfter(protectNegatedExtremes, source)).toMatchInlineSnapshot(`
   "
   kernel k(out: i32[], a: i32, b: i32) {
     let negated: i32 = -a
     out[0i32] = @max(negated, b)
     out[1i32] = @min(a, b)
     out[2i32] = @abs(a)
   }
   ⇩
   function max_i32(a: i32, b: i32) {
     return ((a ^ b) ^ @min(a, b))
   }
   function abs_i32(a#1: i32) {
     return ((a#1 < 0i32) ? -a#1 : a#1)
   }
   kernel k(out: i32[], a#2: i32, b#1: i32) {
     let negated: i32 = -a#2
     out[0i32] = max_i32(negated, b#1)
     out[1i32] = @min(a#2, b#1)
     out[2i32] = abs_i32(a#2)
   }
   "
 `);
});

test('moveLoopStepsInside leaves one step in a head at most', async () => {
  const source = `(out: i32[], n: i32) => { for (let i = 0, j = n; i < j; i++, j--) out[i] = j; }`;
  expect(await beforeAndAfter(moveLoopStepsInside, source)).toMatchInlineSnapshot(`
   "
   kernel k(out: i32[], n: i32) {
     var i: i32 = 0i32
     var j: i32 = n
     loop loop while (i < j) {
       out[i] = j
     } continuing {
       i = (i + 1i32)
       j = (j - 1i32)
     }
   }
   ⇩
   kernel k(out: i32[], n: i32) {
     var i: i32 = 0i32
     var j: i32 = n
     loop loop while (i < j) {
       out[i] = j
       i = (i + 1i32)
       j = (j - 1i32)
     }
   }
   "
 `);
});

test('moveLoopStepsInside runs the steps after a continue too', async () => {
  const source = `(out: i32[], n: i32) => { for (let i = 0, j = n; i < j; i++, j--) { if (i === 2) continue; out[i] = j; } }`;
  expect(await beforeAndAfter(moveLoopStepsInside, source, { after: [flattenJumps] })).toMatchInlineSnapshot(`
   "
   kernel k(out: i32[], n: i32) {
     var i: i32 = 0i32
     var j: i32 = n
     loop loop while (i < j) {
       if (i == 2i32) {
         continue loop
       }
       out[i] = j
     } continuing {
       i = (i + 1i32)
       j = (j - 1i32)
     }
   }
   ⇩
   kernel k(out: i32[], n: i32) {
     var i: i32 = 0i32
     var j: i32 = n
     var again: boolean = false
     loop loop {
       if again {
         i = (i + 1i32)
         j = (j - 1i32)
       }
       if !(i < j) {
         break loop
       }
       if (i == 2i32) {
         continue loop
       }
       out[i] = j
     } continuing {
       again = true
     }
   }
   "
 `);
});

test('selectIntegersByComponent avoids int(b) and a mix of integers', async () => {
  const source = `(out: vec2i[], a: vec2i, b: vec2i) => { out[0] = vec2i(a.lt(b)); }`;
  expect(await beforeAndAfter(selectIntegersByComponent, source)).toMatchInlineSnapshot(`
   "
   kernel k(out: vec2i[], a: vec2i, b: vec2i) {
     out[0i32] = vec2i((a < b))
   }
   ⇩
   function choose_vec2i(a: vec2i, b: vec2i, c: vec2b) {
     return vec2i((c.x ? a.x : b.x), (c.y ? a.y : b.y))
   }
   kernel k(out: vec2i[], a#1: vec2i, b#1: vec2i) {
     out[0i32] = choose_vec2i(vec2i(1i32), vec2i(0i32), (a#1 < b#1))
   }
   "
 `);
});

test('negateForMinusOne adds a case to the polyfill of signed division', async () => {
  const source = `(out: i32[], a: i32, b: i32) => { out[0] = Math.trunc(a / b); }`;
  expect(await beforeAndAfter(negateForMinusOne, source, { after: [expandBuiltins('430')] })).toMatchInlineSnapshot(`
   "
   function intDivide_i32(a: i32, b: i32) {
     let size: u32 = (((a < 0i32) ? (0u32 - u32(a)) : u32(a)) / @max(((b < 0i32) ? (0u32 - u32(b)) : u32(b)), 1u32))
     return ((b == 0i32) ? 0i32 : i32((((a ^ b) < 0i32) ? (0u32 - size) : size)))
   }
   kernel k(out: i32[], a#1: i32, b#1: i32) {
     out[0i32] = intDivide_i32(a#1, b#1)
   }
   ⇩
   function intDivide_i32(a: i32, b: i32) {
     let size: u32 = (((a < 0i32) ? (0u32 - u32(a)) : u32(a)) / @max(((b < 0i32) ? (0u32 - u32(b)) : u32(b)), 1u32))
     return ((b == -1i32) ? -a : ((b == 0i32) ? 0i32 : i32((((a ^ b) < 0i32) ? (0u32 - size) : size))))
   }
   kernel k(out: i32[], a#1: i32, b#1: i32) {
     out[0i32] = intDivide_i32(a#1, b#1)
   }
   "
 `);
});

test('testHugeLoopsInside moves the test that a huge constant reaches', async () => {
  const source = `(out: i32[], n: i32) => { let end = 0x7fffffff; if (n > 0) end = n; for (let k = 0; k < end; k++) out[k] = 1; for (let k = 0; k < n; k++) out[k] = 2; }`;
  expect(await beforeAndAfter(testHugeLoopsInside, source)).toMatchInlineSnapshot(`
   "
   kernel k(out: i32[], n: i32) {
     var end: i32 = 2147483647i32
     if (n > 0i32) {
       end = n
     }
     var k: i32 = 0i32
     loop loop while (k < end) {
       out[k] = 1i32
     } continuing {
       k = (k + 1i32)
     }
     var k#1: i32 = 0i32
     loop loop#1 while (k#1 < n) {
       out[k#1] = 2i32
     } continuing {
       k#1 = (k#1 + 1i32)
     }
   }
   ⇩
   kernel k(out: i32[], n: i32) {
     var end: i32 = 2147483647i32
     if (n > 0i32) {
       end = n
     }
     var k: i32 = 0i32
     loop loop {
       if !(k < end) {
         break loop
       }
       out[k] = 1i32
     } continuing {
       k = (k + 1i32)
     }
     var k#1: i32 = 0i32
     loop loop#1 while (k#1 < n) {
       out[k#1] = 2i32
     } continuing {
       k#1 = (k#1 + 1i32)
     }
   }
   "
 `);
});

test('clampCounterIndices clamps the indices of local arrays in loops', async () => {
  const source = `(out: i32[], n: i32) => { const four = array<i32>(4); for (let k = 0; k < n; k++) if (k < 4) out[k] = four[k]; }`;
  expect(await beforeAndAfter(clampCounterIndices, source)).toMatchInlineSnapshot(`
   "
   kernel k(out: i32[], n: i32) {
     var four: FixedArray<i32, 4> = FixedArray<i32, 4>()
     var k: i32 = 0i32
     loop loop while (k < n) {
       if (k < 4i32) {
         out[k] = four[k]
       }
     } continuing {
       k = (k + 1i32)
     }
   }
   ⇩
   kernel k(out: i32[], n: i32) {
     var four: FixedArray<i32, 4> = FixedArray<i32, 4>()
     var k: i32 = 0i32
     loop loop while (k < n) {
       if (k < 4i32) {
         out[k] = four[@min(k, 3i32)]
       }
     } continuing {
       k = (k + 1i32)
     }
   }
   "
 `);
});

test('awaitZeroedMemory adds a barrier to a kernel with shared memory and none', async () => {
  const source = `{ workgroupSize: 8 }, (out: i32[]) => { const tile = shared<i32>(8); out[0] = tile[0]; }`;
  expect(await beforeAndAfter(awaitZeroedMemory, source)).toMatchInlineSnapshot(`
   "
   shared tile: FixedArray<i32, 8>
   kernel k(out: i32[]) {
     out[0i32] = tile[!0i32]
   }
   ⇩
   shared tile: FixedArray<i32, 8>
   kernel k(out: i32[]) {
     barrier shared
     out[0i32] = tile[!0i32]
   }
   "
 `);
});

test('giveLoopsConditions gives a loop a test that the driver cannot drop', async () => {
  const source = `(out: i32[]) => { for (;;) if (++out[0] > 9) break; }`;
  expect(await beforeAndAfter(giveLoopsConditions, source)).toMatchInlineSnapshot(`
   "
   kernel k(out: i32[]) {
     loop loop {
       let assigned: i32 = (out[0i32] + 1i32)
       out[0i32] = assigned
       if (assigned > 9i32) {
         break loop
       }
     }
   }
   ⇩
   kernel k(out: i32[]) {
     loop loop while @opaqueCondition(true) {
       let assigned: i32 = (out[0i32] + 1i32)
       out[0i32] = assigned
       if (assigned > 9i32) {
         break loop
       }
     }
   }
   "
 `);
});

test('unfuseRangeTests tests both ends by one sign, where the same limit is also tested alone', async () => {
  const source = `(out: i32[], x: i32) => {
    if (x < 4) out[0] = x >= 0 && x < 4 ? 1 : 2;
    if (x < 0 || x > 3) out[1] = 1;
    if (x >= 0 && x < 9) out[2] = 1;
  }`;
  expect(await beforeAndAfter(unfuseRangeTests, source)).toMatchInlineSnapshot(`
    "
    kernel k(out: i32[], x: i32) {
      if (x < 4i32) {
        out[0i32] = (((x >= 0i32) && (x < 4i32)) ? 1i32 : 2i32)
      }
      if ((x < 0i32) || (x > 3i32)) {
        out[1i32] = 1i32
      }
      if ((x >= 0i32) && (x < 9i32)) {
        out[2i32] = 1i32
      }
    }
    ⇩
    kernel k(out: i32[], x: i32) {
      if (x < 4i32) {
        out[0i32] = (((x | (3i32 - x)) >= 0i32) ? 1i32 : 2i32)
      }
      if ((x | (3i32 - x)) < 0i32) {
        out[1i32] = 1i32
      }
      if ((x >= 0i32) && (x < 9i32)) {
        out[2i32] = 1i32
      }
    }
    "
  `);
});

test('addVectorsByComponent takes apart a sum of two vectors that are built from scalars', async () => {
  const source = `(out: vec2f[], given: vec2f, a: f32, b: f32) => {
    out[0] = vec2f(a * 3).sub(b * 5);
    out[1] = given.add(b);
  }`;
  expect(await beforeAndAfter(addVectorsByComponent(['f32']), source)).toMatchInlineSnapshot(`
    "
    kernel k(out: vec2f[], given: vec2f, a: f32, b: f32) {
      out[0i32] = (vec2f((a * 3f32)) - vec2f((b * 5f32)))
      out[1i32] = (given + vec2f(b))
    }
    ⇩
    kernel k(out: vec2f[], given: vec2f, a: f32, b: f32) {
      let term: vec2f = vec2f((a * 3f32))
      let term#1: vec2f = vec2f((b * 5f32))
      out[0i32] = vec2f((term.x - term#1.x), (term.y - term#1.y))
      out[1i32] = (given + vec2f(b))
    }
    "
  `);
});

test('zeroInLoops fills a large zero element by element', async () => {
  const source = '(out: FixedArray<f32, 40>[]) => { const a = array<f32>(40); out[0] = a; out[1] = array<f32>(40); }';
  expect(await beforeAndAfter(zeroInLoops, source)).toMatchInlineSnapshot(`
    "
    kernel k(out: FixedArray<f32, 40>[]) {
      var a: FixedArray<f32, 40> = FixedArray<f32, 40>()
      out[0i32] = a
      out[1i32] = FixedArray<f32, 40>()
    }
    ⇩
    function zeros_FixedArray<f32, 40>() {
      var result: FixedArray<f32, 40> = FixedArray<f32, 40>()
      var k: i32 = 0i32
      loop each while (k < 40i32) {
        result[!k] = 0f32
      } continuing {
        k = (k + 1i32)
      }
      return result
    }
    kernel k(out: FixedArray<f32, 40>[]) {
      var a: FixedArray<f32, 40> = FixedArray<f32, 40>()
      var k#1: i32 = 0i32
      loop each#1 while (k#1 < 40i32) {
        a[!k#1] = 0f32
      } continuing {
        k#1 = (k#1 + 1i32)
      }
      out[0i32] = a
      out[1i32] = zeros_FixedArray<f32, 40>()
    }
    "
  `);
});

test('boundTanh keeps the exponential finite', async () => {
  expect(await beforeAndAfter(boundTanh, '(out: f32[]) => { out[0] = tanh(out[0]); }')).toMatchInlineSnapshot(`
    "
    kernel k(out: f32[]) {
      out[0i32] = @tanh(out[0i32])
    }
    ⇩
    function tanh_f32(a: f32) {
      let power: f32 = @exp((@min(a, 10f32) * 2f32))
      return ((power - 1f32) / (power + 1f32))
    }
    kernel k(out: f32[]) {
      out[0i32] = tanh_f32(out[0i32])
    }
    "
  `);
});

test('returnAfterLoops ends a function in a return', async () => {
  const declarations = 'function odd(n: i32) { while (true) { if (n & 1) return n; n >>= 1; } }';
  const source = '(out: i32[]) => { out[0] = odd(out[0]); }';
  expect(await beforeAndAfter(returnAfterLoops, source, { declarations })).toMatchInlineSnapshot(`
    "
    function odd(n: i32) {
      var n#1: i32 = n
      loop loop {
        if ((n#1 & 1i32) != 0i32) {
          return n#1
        }
        n#1 = (n#1 >> 1u32)
      }
    }
    kernel k(out: i32[]) {
      out[0i32] = odd(out[0i32])
    }
    ⇩
    function odd(n: i32) {
      var n#1: i32 = n
      loop loop while true {
        if ((n#1 & 1i32) != 0i32) {
          return n#1
        }
        n#1 = (n#1 >> 1u32)
      }
      return 0i32
    }
    kernel k(out: i32[]) {
      out[0i32] = odd(out[0i32])
    }
    "
  `);
});

test('splitBranches leaves no branch with two sides where a loop has many', async () => {
  const branches = (count: number) =>
    `(a: i32[], n: i32) => { for (let k = 0; k < n; k++) { ${'if (a[k] > 0) a[0]++; else a[1]--;'.repeat(count)} } }`;
  const after = (await beforeAndAfter(splitBranches, branches(15))).split('⇩')[1];
  expect([after.match(/if holds/g)?.length, after.match(/if !holds/g)?.length, after.includes('else')]).toEqual([
    15,
    15,
    false,
  ]);
  await expect(beforeAndAfter(splitBranches, branches(14))).rejects.toThrow('leaves this kernel as it is');
});

test('interruptLoopRows nests every sixth loop of many, and the first of a function', async () => {
  const nested = async (source: string) =>
    (await beforeAndAfter(interruptLoopRows, source)).match(/var once/g)!.length / 2;
  const loops = (count: number) => `(a: i32[], n: i32) => { ${'for (let k = 0; k < n; k++) a[k]++;'.repeat(count)} }`;
  const halve = 'const halve = (x: i32) => { while (x > 9) x >>= 1; return x; };';
  expect(await nested(loops(12))).toBe(2);
  expect(await nested(`(a: i32[]) => { ${halve} ${'a[0] += halve(a[0]);'.repeat(11)} }`)).toBe(1);
  await expect(nested(loops(10))).rejects.toThrow('leaves this kernel as it is');
});

test('branchAroundIndexedStores puts a store at a varying index behind a branch', async () => {
  const source = `(out: i32[], k: i32) => { const list = [{ a: k }, { a: k }]; list[k & 1] = { a: 7 }; out[0] = list[0].a; }`;
  expect(await beforeAndAfter(branchAroundIndexedStores, source)).toMatchInlineSnapshot(`
    "
    kernel k(out: i32[], k: i32) {
      var list: FixedArray<Fields, 2> = FixedArray<Fields, 2>(Fields(k), Fields(k))
      list[(k & 1i32)] = Fields(7i32)
      out[0i32] = list[!0i32].a
    }
    ⇩
    kernel k(out: i32[], k: i32) {
      var list: FixedArray<Fields, 2> = FixedArray<Fields, 2>(Fields(k), Fields(k))
      if @opaqueCondition(true) {
        list[(k & 1i32)] = Fields(7i32)
      }
      out[0i32] = list[!0i32].a
    }
    "
  `);
});
