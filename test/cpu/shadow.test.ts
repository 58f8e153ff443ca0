import fc from 'fast-check';
import { expect, test } from 'vitest';
import { eachOnce, seededWords } from '../../runtime/cpu/check/order.js';
import { ACCESS_KINDS, Shadow } from '../../runtime/cpu/check/shadow.js';

const GROUP = 4;
const event = fc.record({
  kind: fc.constantFrom(0, 0, 0, 1, 2, 3, 3),
  local: fc.nat(GROUP - 1),
  cell: fc.constantFrom(0, 1, 256),
  before: fc.constantFrom('', '', '', '', 'barrier', 'workgroup'),
});

function conflict(a: number, b: number) {
  const kinds = [ACCESS_KINDS[a]!, ACCESS_KINDS[b]!];
  return kinds.some((kind) => kind.endsWith('write')) && !kinds.every((kind) => kind.startsWith('atomic'));
}

test('two witnesses find exactly the races that the whole history shows', () => {
  const property = fc.property(fc.array(event, { maxLength: 30, size: 'max' }), fc.boolean(), (events, isShared) => {
    const shadow = new Shadow(isShared);
    const history: { kind: number; cell: number; thread: number; epoch: number; group: number; site: number }[] = [];
    let [epoch, groups] = [0, 0];
    for (const [site, { kind, local, cell, before }] of events.entries()) {
      if (before === 'barrier') epoch++;
      if (before === 'workgroup') groups++;
      // Workgroups come in any order.
      const group = groups ^ 5;
      const now = { kind, cell, thread: group * GROUP + local, epoch, group, site };
      const rivals = history.filter(
        (old) =>
          old.cell === cell &&
          conflict(old.kind, kind) &&
          (old.group === group ? old.epoch === epoch && old.thread !== now.thread : !isShared),
      );
      const races = shadow.touch(cell, { ...now, groupStart: group * GROUP, groupEnd: (group + 1) * GROUP });
      expect(races).toBe(rivals.length > 0);
      if (races)
        expect(rivals).toContainEqual(expect.objectContaining({ site: shadow.rivalSite, thread: shadow.rivalThread }));
      history.push(now);
    }
  });
  fc.assert(property, { seed: 5, numRuns: 600 });
});

test.each([1, 2, 5, 1024, 1025, 5000])('a shuffled launch runs each of %i workgroups once', (count) => {
  const next = eachOnce(count, seededWords(count));
  const order = Array.from({ length: count }, next);
  expect(order.toSorted((a, b) => a - b)).toEqual([...order.keys()]);
  expect(next()).toBe(-1);
});
