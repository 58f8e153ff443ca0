import { expect, test } from 'vitest';
import { lowerThrows } from '../../compiler/passes/lower/throws/index.js';
import { beforeAndAfter } from './harness.js';

test('lowerThrows ends the thread, and stores the number of its throw', async () => {
  const source = "(x: f32[]) => { if (x[0] < 0) throw new Error('negative'); x[1] = 1; }";
  expect(await beforeAndAfter(lowerThrows, source)).toMatchInlineSnapshot(`
    "
    kernel k(x: f32[]) {
      if (x[0i32] < 0f32) {
        throw "Error: negative"
      }
      x[1i32] = 1f32
    }
    ⇩
    kernel k(x: f32[], throw flag: Atomic<u32>[]) {
      var thrown: u32 = 0u32
      block thread {
        if (x[0i32] < 0f32) {
          thrown = 1u32
          break thread
        }
        x[1i32] = 1f32
      }
      if (thrown != 0u32) {
        throw flag[!0i32].store(thrown)
      }
    }
    "
  `);
});

test('pastBarriers takes a thread that has thrown on to the barriers', async () => {
  const source = `{ workgroupSize: 4 }, (x: f32[], n: i32) => {
    if (x[globalId.x] < 0) throw new Error('negative');
    for (let k = 0; k < n; k++) { workgroupBarrier(); x[globalId.x] += k; }
  }`;
  expect(await beforeAndAfter(lowerThrows, source)).toMatchInlineSnapshot(`
    "
    kernel k(x: f32[], n: i32) {
      if (x[@globalId.x] < 0f32) {
        throw "Error: negative"
      }
      var k: i32 = 0i32
      loop loop while (k < n) {
        barrier shared
        x[@globalId.x] = (x[@globalId.x] + f32(k))
      } continuing {
        k = (k + 1i32)
      }
    }
    ⇩
    kernel k(x: f32[], n: i32, throw flag: Atomic<u32>[]) {
      var thrown: u32 = 0u32
      block thread {
        if !(thrown != 0u32) {
          block alive {
            if (x[@globalId.x] < 0f32) {
              thrown = 1u32
              break alive
            }
          }
        }
        var k: i32 = 0i32
        loop loop while (k < n) {
          barrier shared
          if !(thrown != 0u32) {
            block alive#1 {
              x[@globalId.x] = (x[@globalId.x] + f32(k))
            }
          }
        } continuing {
          k = (k + 1i32)
        }
      }
      if (thrown != 0u32) {
        throw flag[!0i32].store(thrown)
      }
    }
    "
  `);
});
