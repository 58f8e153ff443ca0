// The passes that belong to one target.
import { expect, test } from 'vitest';
import { flattenDeepTypes } from '../../compiler/targets/feedback/deep-types.js';
import { flushLongRuns } from '../../compiler/targets/feedback/flush-runs.js';
import { splitLargeAccesses } from '../../compiler/targets/feedback/large-accesses.js';
import { numberLogs } from '../../compiler/targets/feedback/logs.js';
import { cutAtRequests } from '../../compiler/targets/feedback/requests.js';
import { skipQuietIterations } from '../../compiler/targets/feedback/skip-iterations.js';
import { logStatements } from '../../compiler/analysis/interface.js';
import { flushLoops } from '../../compiler/targets/feedback/flush-loops.js';
import { findNumbering, markOwnIndices } from '../../compiler/targets/feedback/own-indices.js';
import { avoidConstantErrors } from '../../compiler/targets/wgsl/constant-errors.js';
import { logsAsRecords } from '../../compiler/targets/wgsl/logs.js';
import { giveFunctionsReturns } from '../../compiler/targets/glsl/returns.js';
import { OPTIMISE } from '../../compiler/passes/optimise/index.js';
import { restoreExits } from '../../compiler/targets/wgsl/loop-exits.js';
import { rewriteLoops } from '../../compiler/ir/rewrite.js';
import { splitDeepExpressions } from '../../compiler/targets/wgsl/shallow-expressions.js';
import { retryWeakExchanges } from '../../compiler/targets/wgsl/strong-exchange.js';
import { beforeAndAfter, irOf } from './harness.js';

test('avoidConstantErrors hides from WGSL what it would reject as a constant', async () => {
  const source = `(out: f32[]) => { out[0] = Infinity; }`;
  expect(await beforeAndAfter(avoidConstantErrors, source)).toMatchInlineSnapshot(`
   "
   kernel k(out: f32[]) {
     out[0i32] = Infinityf32
   }
   ⇩
   function floatFromBits_u32(a: u32) {
     return @bitcastToF32(a)
   }
   kernel k(out: f32[]) {
     out[0i32] = floatFromBits_u32(2139095040u32)
   }
   "
 `);
});

test('logsAsRecords appends each line to a buffer', async () => {
  const source = `(n: i32) => { console.log(n); }`;
  expect(await beforeAndAfter(logsAsRecords, source)).toMatchInlineSnapshot(`
   "
   kernel k(n: i32) {
     log n
   }
   ⇩
   kernel k(n: i32, logRecords: Atomic<u32>[]) {
     let asked: u32 = logRecords[!0u32].load()
     if (asked < (u32(logRecords.length) - 2u32)) {
       let start: u32 = logRecords[!0u32].add(5u32)
       if (start < (u32(logRecords.length) - 2u32)) {
         logRecords[!(start + 2u32)].store(0u32)
       }
       if ((start + 5u32) <= (u32(logRecords.length) - 2u32)) {
         let logged: vec3i = @globalId
         logRecords[!(start + 3u32)].store(u32(logged.x))
         logRecords[!((start + 3u32) + 1u32)].store(u32(logged.y))
         logRecords[!((start + 3u32) + 2u32)].store(u32(logged.z))
         let logged#1: i32 = n
         logRecords[!(start + 6u32)].store(u32(logged#1))
       } else {
         logRecords[!1u32].add(1u32)
       }
     } else {
       logRecords[!1u32].add(1u32)
     }
   }
   "
 `);
});

test('splitDeepExpressions names the inner part of a deep expression', async () => {
  const source = `(out: i32[], n: i32) => { out[0] = n${' + n'.repeat(26)}; }`;
  expect(await beforeAndAfter(splitDeepExpressions, source)).toMatchInlineSnapshot(`
   "
   kernel k(out: i32[], n: i32) {
     let partial: i32 = ((((((((((((((((((((((((n + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n)
     out[0i32] = ((partial + n) + n)
   }
   ⇩
   kernel k(out: i32[], n: i32) {
     let part: i32 = (((((((((((((((((((((((n + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n) + n)
     let partial: i32 = (part + n)
     out[0i32] = ((partial + n) + n)
   }
   "
 `);
});

test('retryWeakExchanges repeats an exchange that failed for no reason', async () => {
  const source = `(lock: Atomic<u32>[]) => { lock[0].compareExchange(0, 1); }`;
  expect(await beforeAndAfter(retryWeakExchanges, source)).toMatchInlineSnapshot(`
   "
   kernel k(lock: Atomic<u32>[]) {
     lock[0i32].compareExchange(0u32, 1u32)
   }
   ⇩
   kernel k(lock: Atomic<u32>[]) {
     var found: u32 = 0u32
     loop retry {
       let attempt: Exchange = lock[0i32].compareExchange(0u32, 1u32)
       found = attempt.0
       if (attempt.1 || (found != 0u32)) {
         break retry
       }
     }
   }
   "
 `);
});

test('flushLoops adds a barrier to a loop that scatters in more than one iteration', async () => {
  const source = `(out: i32[], n: i32, marker: i32) => { for (let k = 0; k < n; k++) out[k] = 1; }`;
  expect(await beforeAndAfter((kernel) => flushLoops(kernel, kernel.parameters.at(-1)!), source))
    .toMatchInlineSnapshot(`
   "
   kernel k(out: i32[], n: i32, marker: i32) {
     var k: i32 = 0i32
     loop loop while (k < n) {
       out[k] = 1i32
     } continuing {
       k = (k + 1i32)
     }
   }
   ⇩
   kernel k(out: i32[], n: i32, marker: i32) {
     var k: i32 = 0i32
     loop loop while (k < n) {
       barrier buffer
       out[k] = 1i32
     } continuing {
       k = (k + 1i32)
     }
   }
   "
 `);
});

test('flushLongRuns adds a barrier before a load that would be compared with many writes', async () => {
  const source = `(out: FixedArray<i32, 200>[], marker: i32) => { out[0][0] = 1; out[1][0] = 2; out[2] = out[3]; }`;
  expect(await beforeAndAfter((kernel) => flushLongRuns(kernel, kernel.parameters.at(-1)!), source))
    .toMatchInlineSnapshot(`
    "
    kernel k(out: FixedArray<i32, 200>[], marker: i32) {
      out[0i32][!0i32] = 1i32
      out[1i32][!0i32] = 2i32
      out[2i32] = out[3i32]
    }
    ⇩
    kernel k(out: FixedArray<i32, 200>[], marker: i32) {
      out[0i32][!0i32] = 1i32
      out[1i32][!0i32] = 2i32
      barrier buffer
      out[2i32] = out[3i32]
    }
    "
  `);
});

test('cutAtRequests adds a barrier behind an atomic update whose result is used', async () => {
  const source = `(answers: u32[], marker: i32, count: Atomic<i32>[], list: i32[]) => { count[1].add(1); list[count[0].add(1)] = 7; }`;
  expect(await beforeAndAfter((kernel) => cutAtRequests(kernel, kernel.parameters[0], kernel.parameters[1]), source))
    .toMatchInlineSnapshot(`
    "
    kernel k(answers: u32[], marker: i32, count: Atomic<i32>[], list: i32[]) {
      count[1i32].add(1i32)
      let before: i32 = count[0i32].add(1i32)
      list[before] = 7i32
    }
    ⇩
    kernel k(answers: u32[], marker: i32, count: Atomic<i32>[], list: i32[]) {
      count[1i32].add(1i32)
      count[0i32].add(1i32)
      barrier buffer
      let before: i32 = i32(answers[!marker])
      list[before] = 7i32
    }
    "
  `);
});

test('skipQuietIterations runs, in a loop of its own, the iterations that make no request', async () => {
  const source = `(count: Atomic<i32>[], list: i32[], n: i32) => { let sum = 0; for (let k = 0; k < n; k++) { sum ^= k; if (sum === 0) list[count[0].add(1)] = k; } }`;
  expect(await beforeAndAfter(skipQuietIterations, source)).toMatchInlineSnapshot(`
    "
    kernel k(count: Atomic<i32>[], list: i32[], n: i32) {
      var sum: i32 = 0i32
      var k: i32 = 0i32
      loop loop while (k < n) {
        sum = (sum ^ k)
        if (sum == 0i32) {
          let before: i32 = count[0i32].add(1i32)
          list[before] = k
        }
      } continuing {
        k = (k + 1i32)
      }
    }
    ⇩
    kernel k(count: Atomic<i32>[], list: i32[], n: i32) {
      var sum: i32 = 0i32
      var k: i32 = 0i32
      loop loop while (k < n) {
        loop search {
          if !(k < n) {
            break loop
          }
          let sum#1: i32 = sum
          sum = (sum ^ k)
          if (sum == 0i32) {
            sum = sum#1
            break search
          }
        } continuing {
          k = (k + 1i32)
        }
        sum = (sum ^ k)
        if (sum == 0i32) {
          let before: i32 = count[0i32].add(1i32)
          list[before] = k
        }
      } continuing {
        k = (k + 1i32)
      }
    }
    "
  `);
});

test('numberLogs gives each log the index of its site', async () => {
  const kernel = numberLogs(await irOf(`(n: i32) => { if (n > 0) console.log(n); console.log('end'); }`));
  expect(logStatements(kernel).map(({ site }) => site)).toEqual([0, 1]);
});

test('splitLargeAccesses loads and stores a large value in loops', async () => {
  const source = `(rows: FixedArray<FixedArray<i32, 30>, 19>[]) => { rows[0] = rows[1]; }`;
  expect(await beforeAndAfter(splitLargeAccesses, source)).toMatchInlineSnapshot(`
    "
    kernel k(rows: FixedArray<FixedArray<i32, 30>, 19>[]) {
      rows[0i32] = rows[1i32]
    }
    ⇩
    kernel k(rows: FixedArray<FixedArray<i32, 30>, 19>[]) {
      var elements: FixedArray<FixedArray<i32, 30>, 19> = FixedArray<FixedArray<i32, 30>, 19>()
      var k: i32 = 0i32
      loop each while (k < 19i32) {
        var elements#1: FixedArray<i32, 30> = FixedArray<i32, 30>()
        var k#1: i32 = 0i32
        loop each#1 while (k#1 < 30i32) {
          elements#1[!k#1] = rows[1i32][!k][!k#1]
        } continuing {
          k#1 = (k#1 + 1i32)
        }
        elements[!k] = elements#1
      } continuing {
        k = (k + 1i32)
      }
      let index: i32 = 0i32
      let stored: FixedArray<FixedArray<i32, 30>, 19> = elements
      var k#2: i32 = 0i32
      loop each#2 while (k#2 < 18i32) {
        rows[index][!k#2] = stored[!k#2]
        rows[index][!(k#2 + 1i32)] = stored[!(k#2 + 1i32)]
      } continuing {
        k#2 = (k#2 + 2i32)
      }
      rows[index][!18i32] = stored[!18i32]
    }
    "
  `);
});

test('flattenDeepTypes keeps a struct of five levels as words', async () => {
  const source = `(out: f32[], x: f32) => { const v = { n: 1, a: { b: { c: { d: { x } } } } }; v.a.b.c.d.x++; out[0] = v.a.b.c.d.x; }`;
  expect(await beforeAndAfter(flattenDeepTypes, source)).toMatchInlineSnapshot(`
    "
    kernel k(out: f32[], x: f32) {
      var v: Fields = Fields(1i32, Fields(Fields(Fields(Fields(x)))))
      v.a.b.c.d.x = (v.a.b.c.d.x + 1f32)
      out[0i32] = v.a.b.c.d.x
    }
    ⇩
    kernel k(out: f32[], x: f32) {
      var v: FixedArray<u32, 2> = FixedArray<u32, 2>(1u32, @bitcastToU32(x))
      let first: i32 = 1i32
      let stored: f32 = (@bitcastToF32(v[!1i32]) + 1f32)
      v[!first] = @bitcastToU32(stored)
      out[0i32] = @bitcastToF32(v[!1i32])
    }
    "
  `);
});

test('markOwnIndices marks the accesses to the thread’s own element', async () => {
  const source = `(out: i32[], marker: i32) => { out[globalId.x] = 1; }`;
  expect(
    await beforeAndAfter((kernel) => markOwnIndices(kernel, kernel.parameters.at(-1)!, findNumbering(kernel)), source),
  ).toMatchInlineSnapshot(`
   "
   kernel k(out: i32[], marker: i32) {
     out[@globalId.x] = 1i32
   }
   ⇩
   kernel k(out: i32[], marker: i32) {
     out[marker] = 1i32
   }
   "
 `);
});

test('giveFunctionsReturns adds a return to a function that has lost its only one', async () => {
  const declarations = 'function spin(n: i32): i32 { while (true) { if ((n & 3) > 5) return n; } }';
  const source = '(out: i32[]) => { if (out[0] > 0) out[0] = spin(out[0]); }';
  expect(await beforeAndAfter(giveFunctionsReturns, source, { declarations, after: [...OPTIMISE] }))
    .toMatchInlineSnapshot(`
    "
    function spin(n: i32) {
      loop loop {
      }
    }
    kernel k(out: i32[]) {
      if (out[0i32] > 0i32) {
        out[0i32] = spin(out[0i32])
      }
    }
    ⇩
    function spin(n: i32) {
      loop loop {
      }
      return 0i32
    }
    kernel k(out: i32[]) {
      if (out[0i32] > 0i32) {
        out[0i32] = spin(out[0i32])
      }
    }
    "
  `);
});

test('restoreExits gives back an exit that the optimiser took', async () => {
  const source = `(out: i32[]) => { while (out[0] <= out[0]) out[1]++; }`;
  const withoutTests = (kernel: any) => rewriteLoops(kernel, (loop) => ({ ...loop, condition: undefined }));
  expect(await beforeAndAfter(restoreExits(await irOf(source)), source, { after: [withoutTests] }))
    .toMatchInlineSnapshot(`
    "
    kernel k(out: i32[]) {
      loop loop {
        out[1i32] = (out[1i32] + 1i32)
      }
    }
    ⇩
    kernel k(out: i32[]) {
      loop loop {
        out[1i32] = (out[1i32] + 1i32)
      } break if false
    }
    "
  `);
});
