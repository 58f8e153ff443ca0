import { expect, test } from 'vitest';
import { threadJumps } from '../../compiler/passes/optimise/thread-jumps.js';
import { beforeAndAfter } from './harness.js';

test('threadJumps tests an optional value where it is made', async () => {
  const source = `(x: f32[]) => {
    const root = x[0] < 0 ? null : Math.sqrt(x[0]);
    if (root !== null && root < 2) x[1] = root;
    const half = x[2] > 1 ? x[2] / 2 : undefined;
    if (half === undefined || half > 5) return;
    x[3] = half;
  }`;
  expect(await beforeAndAfter(threadJumps, source)).toMatchInlineSnapshot(`
    "
    kernel k(x: f32[]) {
      var chosen: f32 | null = f32 | null()
      if (x[0i32] < 0f32) {
        chosen = f32 | null()
      } else {
        chosen = f32 | null(1u32, @sqrt(x[0i32]))
      }
      let root: f32 | null = chosen
      if (!(root.0 == 0u32) && (root.1 < 2f32)) {
        x[1i32] = root.1
      }
      var chosen#1: f32 | undefined = f32 | undefined()
      if (x[2i32] > 1f32) {
        chosen#1 = f32 | undefined(1u32, (x[2i32] / 2f32))
      } else {
        chosen#1 = f32 | undefined()
      }
      let half: f32 | undefined = chosen#1
      if ((half.0 == 0u32) || (half.1 > 5f32)) {
        return
      }
      x[3i32] = half.1
    }
    ⇩
    kernel k(x: f32[]) {
      var chosen: f32 | null = f32 | null()
      if (x[0i32] < 0f32) {
        chosen = f32 | null()
      } else {
        chosen = f32 | null(1u32, @sqrt(x[0i32]))
        if (chosen.1 < 2f32) {
          x[1i32] = chosen.1
        }
      }
      let root: f32 | null = chosen
      var chosen#1: f32 | undefined = f32 | undefined()
      if (x[2i32] > 1f32) {
        chosen#1 = f32 | undefined(1u32, (x[2i32] / 2f32))
        if (chosen#1.1 > 5f32) {
          return
        }
      } else {
        chosen#1 = f32 | undefined()
        return
      }
      let half: f32 | undefined = chosen#1
      x[3i32] = half.1
    }
    "
  `);
});

test('threadJumps inlines a function of several returns, and tests at each', async () => {
  const declarations = `function root(v: f32): { t: f32 } | null {
    if (v < 0) return null;
    if (v > 9) return v > 99 ? null : { t: v / 3 };
    return { t: Math.sqrt(v) };
  }`;
  const source = `(x: f32[]) => {
    let best = 5;
    const hit = root(x[0]);
    if (hit && hit.t < best) best = hit.t;
    x[1] = best;
  }`;
  expect(await beforeAndAfter(threadJumps, source, { declarations })).toMatchInlineSnapshot(`
    "
    function root(v: f32) {
      if (v < 0f32) {
        return Fields | null()
      }
      if (v > 9f32) {
        var chosen: Fields | null = Fields | null()
        if (v > 99f32) {
          chosen = Fields | null()
        } else {
          chosen = Fields | null(1u32, Fields((v / 3f32)))
        }
        return chosen
      }
      return Fields | null(1u32, Fields(@sqrt(v)))
    }
    kernel k(x: f32[]) {
      var best: f32 = 5f32
      var hit: Fields | null = root(x[0i32])
      if ((hit.tag == 1u32) && (hit.value.t < best)) {
        best = hit.value.t
      }
      x[1i32] = best
    }
    ⇩
    kernel k(x: f32[]) {
      var best: f32 = 5f32
      let v: f32 = x[0i32]
      var root: Fields | null = Fields | null()
      block root#1 {
        if (v < 0f32) {
          root = Fields | null()
          break root#1
        }
        if (v > 9f32) {
          var chosen: Fields | null = Fields | null()
          if (v > 99f32) {
            chosen = Fields | null()
            root = chosen
          } else {
            chosen = Fields | null(1u32, Fields((v / 3f32)))
            root = chosen
            if (root.value.t < best) {
              best = root.value.t
            }
          }
          break root#1
        }
        root = Fields | null(1u32, Fields(@sqrt(v)))
        if (root.value.t < best) {
          best = root.value.t
        }
        break root#1
      }
      var hit: Fields | null = root
      x[1i32] = best
    }
    "
  `);
});
