// The worked example of docs/architecture.md.
import { expect, test } from 'vitest';
import { dump } from '../../compiler/ir/dump.js';
import { rewriteStatements } from '../../compiler/ir/rewrite.js';
import { cutAtBarriers } from '../../compiler/passes/lower/cut/index.js';
import { irOf } from './harness.js';

test('cutAtBarriers gives a schedule, with a block for each phase', async () => {
  const kernel = await irOf(`{ workgroupSize: 8 }, (data: f32[]) => {
    const tile = shared<f32>(8);
    const own = data[globalId.x];
    tile[localIndex] = own;
    for (let step = 4; step > 0; step >>= 1) {
      workgroupBarrier();
      if (localIndex < step) tile[localIndex] += tile[localIndex + step];
    }
    workgroupBarrier();
    data[globalId.x] = own / tile[0];
  }`);
  const { schedule, phases, saved } = cutAtBarriers(kernel, () => false);
  const body = rewriteStatements(schedule, (part) =>
    part.kind === 'block' && phases.has(part.label) ? { ...part, body: phases.get(part.label)!.body } : part,
  );
  expect(saved.map(({ name }) => name)).toEqual(['own']);
  expect(`\n${dump(kernel)}\n⇩\n${dump({ ...kernel, body })}\n`).toMatchInlineSnapshot(`
    "
    shared tile: FixedArray<f32, 8>
    kernel k(data: f32[]) {
      let own: f32 = data[@globalId.x]
      tile[@localIndex] = own
      var step: i32 = 4i32
      loop loop while (step > 0i32) {
        barrier shared
        if (@localIndex < step) {
          tile[@localIndex] = (tile[@localIndex] + tile[(@localIndex + step)])
        }
      } continuing {
        step = (step >> 1u32)
      }
      barrier shared
      data[@globalId.x] = (own / tile[!0i32])
    }
    ⇩
    shared tile: FixedArray<f32, 8>
    kernel k(data: f32[]) {
      var step: i32 = 4i32
      block phase {
        own = data[@globalId.x]
        tile[@localIndex] = own
      }
      loop loop while (step > 0i32) {
        barrier shared
        block phase#1 {
          if (@localIndex < step) {
            tile[@localIndex] = (tile[@localIndex] + tile[(@localIndex + step)])
          }
        }
      } continuing {
        step = (step >> 1u32)
      }
      barrier shared
      block phase#2 {
        data[@globalId.x] = (own / tile[!0i32])
      }
    }
    "
  `);
});
