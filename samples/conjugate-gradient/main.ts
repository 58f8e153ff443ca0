import { f32, u32, type Device, type Recorder } from 'typekernel';
import { reduce, repeat } from 'typekernel/primitives';
import { check } from '../check.js';
import { advance, dot, judge, laplace, turn } from './solver.kernel.js';

export function createSolver(gpu: Device, width: number, height: number, tolerance: number) {
  const cells = width * height;
  const [sources, solution, residual, direction, applied] = Array.from({ length: 5 }, () => gpu.buffer(f32, cells));
  const [error, next, curvature] = Array.from({ length: 3 }, () => gpu.buffer(f32, 1));
  const [done, checks] = [gpu.buffer(u32, 1), gpu.buffer(u32, 1)];

  function start(on: Recorder): void {
    on.clear(solution);
    on.clear(checks);
    on.copy(sources, residual);
    on.copy(sources, direction);
    reduce(on, { a: residual, b: residual }, next, { op: dot });
    on.run(judge, { threads: 1 }, next, error, done, checks, tolerance);
  }

  function step(on: Recorder): void {
    on.run(laplace, { threads: [width, height] }, direction, applied, width, height);
    reduce(on, { a: direction, b: applied }, curvature, { op: dot });
    on.run(advance, { threads: cells }, solution, residual, direction, applied, error, curvature);
    reduce(on, { a: residual, b: residual }, next, { op: dot });
    on.run(turn, { threads: cells }, direction, residual, error, next);
    on.run(judge, { threads: 1 }, next, error, done, checks, tolerance);
  }

  /** The whole solver as one graph. Only the GPU knows when it has converged. */
  const build = (max: number) =>
    gpu.graph((graph) => {
      start(graph);
      repeat(graph, { until: done, max }, () => step(graph));
    });

  return { sources, solution, done, start, step, build, iterations: async () => (await checks.read())[0] - 1 };
}

/** What the matrix makes of a field, in plain JavaScript. */
export function laplaceOf(field: Float32Array, width: number): Float32Array {
  return field.map((own, i) => {
    const [left, right] = [i % width > 0 ? field[i - 1] : 0, i % width < width - 1 ? field[i + 1] : 0];
    return 4 * own - left - right - (field[i - width] ?? 0) - (field[i + width] ?? 0);
  });
}

export async function solvePoisson(gpu: Device): Promise<string> {
  const [width, height, max] = [9, 7, 32];
  const right = Float32Array.from({ length: width * height }, (_, i) => Math.sin(i * i));
  const { sources, solution, build, iterations } = createSolver(gpu, width, height, 1e-3);
  const graph = await build(max);
  sources.write(laplaceOf(right, width));
  graph.run();

  check('solution', await solution.read(), right, 1e-3);
  const taken = await iterations();
  if (taken === max) throw new Error('the solver did not stop early');
  graph.dispose();
  return `solved for ${width} × ${height} cells in ${taken} of at most ${max} iterations`;
}
