import { bool, f32 } from 'typekernel';
import type { Case } from './case.js';
import * as kernels from './stored.kernel.js';

const SWITCHES = [0, 1, 17, 18].map((level, i) => ({
  isOn: i < 2,
  level,
  history: Array.from({ length: 18 }, (_, k) => (k + i) % 3 !== 0),
}));

// prettier-ignore
const SCENE = {
  count: 30,
  turn: [1, 2, 3, 4],
  lights: [
    { direction: [5, 6, 7], isOn: true, corners: [[8, 9], [10, 11], [12, 13]] },
    { direction: [14, 15, 16], isOn: false, corners: [[17, 18], [19, 20], [21, 22]] },
  ],
  shift: -4,
};

export default [
  {
    kernel: kernels.booleansInBuffers,
    launch: { threads: 4 },
    args: [
      { buffer: kernels.Switches, data: SWITCHES },
      { buffer: kernels.Switches, length: 4 },
      { buffer: bool, length: 4 },
    ],
    expect: {
      1: SWITCHES.map((each) => ({ ...each, isOn: !each.history[each.level] })),
      2: SWITCHES.map(({ isOn, history }) => isOn !== history[1]),
    },
  },
  {
    kernel: kernels.uniformComposites,
    launch: { threads: 5 },
    args: [
      ...[
        0.5,
        SCENE,
        true,
        [31, 32, 33, 34, 35, 36, 37, 38, 39],
        Array.from({ length: 19 }, (_, k) => 40 + k),
        [61, 62, 63],
      ].map((value) => ({ value })),
      { buffer: f32, length: 40 },
    ],
    // prettier-ignore
    expect: { 6: [
      0, 0, 0, 0, 0, 0, 0, 26.5,
      6, 1, 11, 2, 33, 40, 61, 26.5,
      16, 0, 22, 4, 36, 49, 62, 26.5,
      0, 0, 0, 0, 39, 58, 63, 26.5,
      0, 0, 0, 0, 0, 0, 0, 26.5,
    ] },
  },
  {
    kernel: kernels.copiesUniformWhole,
    launch: { threads: 2 },
    args: [{ value: SWITCHES[2] }, { buffer: kernels.Switches, length: 2 }],
    expect: { 1: [SWITCHES[2], SWITCHES[2]] },
  },
] satisfies Case[];
