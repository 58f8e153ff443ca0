// The passes that belong to one target.
import { expect, test } from 'vitest';
import { flushLoops } from '../../compiler/targets/feedback/flush-loops.js';
import { findNumbering, markOwnIndices } from '../../compiler/targets/feedback/own-indices.js';
import { avoidConstantErrors } from '../../compiler/targets/wgsl/constant-errors.js';
import { logsAsRecords } from '../../compiler/targets/wgsl/logs.js';
import { splitDeepExpressions } from '../../compiler/targets/wgsl/shallow-expressions.js';
import { retryWeakExchanges } from '../../compiler/targets/wgsl/strong-exchange.js';
import { beforeAndAfter } from './harness.js';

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
