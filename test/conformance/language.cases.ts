import { f32, i32, mat3x3f, u32, vec3f } from 'typekernel';
import type { Case } from './case.js';
import * as kernels from './language.kernel.js';

const { Body } = kernels;

export default [
  {
    kernel: kernels.exactDivision,
    launch: { threads: 2 },
    args: [
      { buffer: u32, data: [4000000001, 16777217] },
      { buffer: u32, data: [3, 1] },
      { buffer: u32, length: 2 },
    ],
    expect: { '2': [1333333333, 16777217] },
  },
  {
    kernel: kernels.signedDivision,
    launch: { threads: 4 },
    args: [
      { buffer: i32, data: [-7, 7, -7, 9] },
      { buffer: i32, data: [5, -5, -5, 0] },
      { buffer: i32, length: 4 },
      { buffer: i32, length: 4 },
      { buffer: i32, length: 4 },
    ],
    expect: { '2': [-1, -1, 1, 0], '3': [-2, -2, 1, 0], '4': [-2, 2, -2, 0] },
  },
  {
    kernel: kernels.realDivision,
    launch: { threads: 4 },
    args: [{ buffer: f32, length: 4 }],
    expect: { '0': [0, 0.25, 0.5, 0.75] },
    tolerance: 1e-6,
  },
  {
    kernel: kernels.floatRemainder,
    launch: { threads: 4 },
    args: [{ buffer: f32, data: [41, 1353, -43.5, 40] }, { value: 41 }, { buffer: f32, length: 4 }],
    expect: { '2': [0, 0, -2.5, 40] },
  },
  {
    kernel: kernels.sumStartsAtZero,
    launch: { threads: 1 },
    args: [{ value: 0.25 }, { buffer: f32, length: 1 }],
    expect: { '1': [1] },
  },
  {
    kernel: kernels.leftNeighbour,
    launch: { threads: 3 },
    args: [
      { buffer: f32, data: [7, 8, 9] },
      { buffer: f32, length: 3 },
    ],
    expect: { '1': [-1, 7, 8] },
  },
  {
    kernel: kernels.hash,
    launch: { threads: 3 },
    args: [
      { buffer: u32, data: [1, 4000000000, 305419896] },
      { buffer: u32, length: 3 },
    ],
    expect: { '1': [3728177589, 1950991103, 3737068685] },
  },
  {
    kernel: kernels.wideLiterals,
    launch: { threads: 2 },
    args: [
      { buffer: f32, data: [-3, 1e35] },
      { buffer: f32, length: 2 },
    ],
    expect: { '1': [-3, 5e24] },
    tolerance: 1e-6,
  },
  {
    kernel: kernels.roundHalves,
    launch: { threads: 4 },
    args: [
      { buffer: f32, data: [0.5, 4.5, -3.5, 8388609] },
      { buffer: f32, length: 4 },
    ],
    expect: { '1': [1, 5, -3, 8388609] },
  },
  {
    kernel: kernels.negativeBase,
    launch: { threads: 3 },
    args: [
      { buffer: f32, data: [-3, -3, 0] },
      { buffer: f32, data: [3, 2, 0] },
      { buffer: f32, length: 3 },
    ],
    expect: { '2': [-27, 9, 1] },
    tolerance: 0.0001,
  },
  {
    kernel: kernels.flooredIndex,
    launch: { threads: 3 },
    args: [
      { buffer: f32, data: [10, 20, 30, 40] },
      { buffer: f32, data: [0, 0.6, 0.9] },
      { buffer: f32, length: 3 },
    ],
    expect: { '2': [10, 30, 40] },
  },
  {
    kernel: kernels.continues,
    launch: { threads: 1 },
    args: [{ value: 8 }, { buffer: i32, length: 1 }],
    expect: { '1': [616] },
  },
  {
    kernel: kernels.longLoop,
    launch: { threads: 1 },
    args: [{ value: 5000 }, { buffer: i32, length: 1 }],
    expect: { '1': [5000] },
  },
  {
    kernel: kernels.shortCircuit,
    launch: { threads: 2 },
    args: [
      { buffer: i32, data: [1, 0] },
      { buffer: i32, length: 2 },
    ],
    expect: { '1': [1, 10] },
  },
  {
    kernel: kernels.leftThenRight,
    launch: { threads: 2 },
    args: [{ buffer: i32, length: 2 }],
    expect: { '0': [11, 2] },
  },
  { kernel: kernels.freshEachTurn, launch: { threads: 1 }, args: [{ buffer: i32, length: 1 }], expect: { '0': [15] } },
  {
    kernel: kernels.ownArgument,
    launch: { threads: 3 },
    args: [{ value: 3 }, { buffer: f32, length: 3 }],
    expect: { '1': [6, 6, 6] },
  },
  {
    kernel: kernels.earlyReturnKeeps,
    launch: { threads: 3 },
    args: [{ buffer: i32, data: [5, 6, 7, 8, 9] }],
    expect: { '0': [5, -1, 7, 8, 9] },
  },
  {
    kernel: kernels.names,
    launch: { threads: 1 },
    args: [{ value: 1 }, { buffer: i32, length: 1 }],
    expect: { '1': [3618] },
  },
  {
    kernel: kernels.writesThrough,
    launch: { threads: 2 },
    args: [
      {
        buffer: Body,
        data: [
          { pos: [1, 2, 3], mass: 4 },
          { pos: [5, 6, 7], mass: 8 },
        ],
      },
      { buffer: f32, length: 2 },
    ],
    expect: {
      '0': [
        { pos: [3, 2, 1], mass: 14 },
        { pos: [7, 6, 5], mass: 18 },
      ],
      '1': [4, 8],
    },
  },
  {
    kernel: kernels.swaps,
    launch: { threads: 1 },
    args: [
      {
        buffer: Body,
        data: [
          { pos: [1, 2, 3], mass: 4 },
          { pos: [5, 6, 7], mass: 8 },
        ],
      },
    ],
    expect: {
      '0': [
        { pos: [5, 6, 7], mass: 8 },
        { pos: [1, 2, 3], mass: 4 },
      ],
    },
  },
  {
    kernel: kernels.awkwardUniform,
    launch: { threads: 3 },
    args: [
      { value: { turn: [1, 2, 3, 4], weights: [10, 20, 30], inner: { bias: 100 }, enabled: true, last: 1000 } },
      { buffer: f32, length: 3 },
    ],
    expect: { '1': [1113, 1123, 1133] },
  },
  {
    kernel: kernels.paddedElements,
    launch: { threads: 2 },
    args: [
      {
        buffer: vec3f,
        data: [
          [2, 4, 6],
          [8, 10, 12],
        ],
      },
      {
        buffer: mat3x3f,
        data: [
          [1, 2, 3, 4, 5, 6, 7, 8, 9],
          [10, 11, 12, 13, 14, 15, 16, 17, 18],
        ],
      },
      { buffer: f32, length: 2 },
    ],
    expect: { '2': [607, 1216] },
  },
  {
    kernel: kernels.ownIndex,
    launch: { threads: 3 },
    args: [{ buffer: u32, data: [9, 9, 9, 9, 9] }],
    expect: { '0': [0, 2, 4, 9, 9] },
  },
  { kernel: kernels.ownIndex, launch: { threads: 5 }, args: [{ buffer: u32, length: 2 }], expect: { '0': [0, 2] } },
  { kernel: kernels.ownIndex, launch: { threads: 0 }, args: [{ buffer: u32, length: 0 }], expect: { '0': [] } },
  {
    kernel: kernels.grid,
    launch: { threads: [3, 2] },
    args: [{ value: 3 }, { buffer: f32, length: 6 }],
    expect: { '1': [0, 1, 2, 10, 11, 12] },
  },
  {
    kernel: kernels.scatter,
    launch: { threads: 3 },
    args: [{ buffer: i32, length: 3 }],
    expect: { '0': [12, 10, 11] },
  },
] satisfies Case[];
