// Compares a GPU's 64-bit operations with JavaScript's, on random and edge operands.
import { parseArgs } from 'node:util';
import { f64, i64, u64, type AnyKernel, type DataType } from 'typekernel';
import { readResults, type Case } from '../conformance/case.js';
import type { Api } from '../native/egl.js';
import { NativeHost, type BuiltKernel } from '../native/host.js';
import { NativeSuite } from '../native/suite.js';
import { findBackend } from '../support/backends.js';
import { FUNCTIONS, power, stepsBetween, ulpsOf } from './accuracy.js';
import { Operands } from './operands.js';
import * as k from './operators.kernel.js';

type Group = [
  kernel: AnyKernel,
  k.Operations<any, any>,
  operands: 'doubles' | 'arguments' | 'integers',
  type?: 'u64' | 'i64',
];

const GROUPS: Record<string, Group> = {
  arithmetic: [k.arithmetic, k.ARITHMETIC, 'doubles'],
  rounding: [k.rounding, k.ROUNDING, 'doubles'],
  powers: [k.powers, { ...k.POWERS, pow: power }, 'arguments'],
  angles: [k.angles, k.ANGLES, 'arguments'],
  hyperbolic: [k.hyperbolic, k.HYPERBOLIC, 'arguments'],
  unsigned: [k.unsigned, k.UNSIGNED, 'integers', 'u64'],
  signed: [k.signed, k.SIGNED, 'integers', 'i64'],
};

const TYPES: Record<string, [DataType<unknown>, any]> = {
  f64: [f64, Float64Array],
  u64: [u64, BigUint64Array],
  i64: [i64, BigInt64Array],
};

type Runner = (item: Case) => Case['expect'] | Promise<Case['expect']>;

async function open(name: string, shaders: () => Promise<BuiltKernel[]>): Promise<[title: string, Runner]> {
  if (name === 'cpu' || name === 'webgpu') {
    const device = await (await findBackend(name))!();
    const title = name === 'cpu' ? 'The CPU' : `WebGPU on ${(device.raw as GPUDevice).adapterInfo.device}`;
    return [title, (item) => readResults(device, item)];
  }
  const [host, suite] = [new NativeHost(name as Api), new NativeSuite(await shaders())];
  return [host.describe(), (item) => host.run(suite.builtFor(item.kernel), item)];
}

/** Prints each operation's first wrong result, and gives the greatest error of each. */
async function check(run: Runner, [kernel, operations, operands, type]: Group, count: number, seed: number) {
  const [buffer, List] = TYPES[type ?? 'f64'];
  const [a, b] = new Operands(seed)[operands](count).map((bits) => new List(bits.buffer));
  const entries = Object.entries(operations);
  const args = [...[a, b].map((data) => ({ buffer, data })), { buffer, length: count * entries.length }];
  const { 2: results } = await run({ kernel, launch: { threads: count }, args, expect: { 2: [] } });

  const stored = new List(1);
  return entries.map(([name, operation], position) => {
    const allowed = (FUNCTIONS as string[]).includes(name) ? ulpsOf(name) : 0;
    let [worst, wrong] = [0, 0];
    for (let i = 0; i < count; i++) {
      stored[0] = operation(a[i], b[i]);
      const [got, right] = [results[i * entries.length + position], stored[0]];
      if (Object.is(got, right)) continue;
      const error = type ? Infinity : stepsBetween(got, right);
      worst = Math.max(worst, error);
      if (error > allowed && wrong++ === 0) console.log(`WRONG: ${name}(${a[i]}, ${b[i]}) is ${got}, not ${right}`);
    }
    if (wrong > 0) process.exitCode = 1;
    return `${name} ${wrong > 0 ? `${wrong} WRONG` : worst === 0 ? 'exact' : `${worst} ULP`}`;
  });
}

export async function sweep(shaders: () => Promise<BuiltKernel[]>): Promise<never> {
  const { values, positionals } = parseArgs({
    options: {
      on: { type: 'string', default: 'webgpu,glsl430,glsl310es' },
      count: { type: 'string', default: '1000000' },
      seed: { type: 'string', default: '1' },
    },
    allowPositionals: true,
  });
  for (const name of values.on.split(',')) {
    const [title, run] = await open(name, shaders);
    for (const group of positionals.length > 0 ? positionals : Object.keys(GROUPS)) {
      const verdicts = await check(run, GROUPS[group], Number(values.count), Number(values.seed));
      console.log(`${title}, ${values.count} pairs, ${group}: ${verdicts.join(', ')}`);
    }
  }
  // Dawn keeps the event loop alive.
  process.exit();
}
