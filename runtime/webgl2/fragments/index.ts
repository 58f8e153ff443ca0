// Decides, run by run, whether a kernel's threads are pixels or vertices. Only kernels that can be either bring this code.
import type { Dispatch } from '../../core/backend.js';
import { LAUNCH_OFFSETS, type BufferParameter, type Triple } from '../../core/format.js';
import type { ImageArgument } from '../../images/backend.js';
import type { GlLevel } from '../../images/webgl2/textures.js';
import { added } from '../added.js';
import type { Webgl2Backend } from '../backend.js';
import type { Resource } from '../launch.js';
import type { Memory } from '../memory.js';
import { drawOnImage, drawOnPlanes } from './draw.js';
import { MAX_ROWS, type Fragments } from './format.js';
import { Planes, rowsFor } from './planes.js';

type Run = Dispatch<Memory, Resource>;

/** Fewer would leave much of a row of pixels idle. */
const FEWEST_THREADS = 16_384;
/** Moving a buffer into planes and out again costs more than a run of vertices, so it must look like staying there. */
const RUNS_BEFORE_MOVING = 2;
/** A buffer whose handle is out moves in and out at every run. With more words a thread, that takes longer than vertices do. */
const MOST_EXPOSED_WORDS = 8;

/** For tests: the stage that a backend uses wherever it can. */
export const forcedStages = new WeakMap<object, 'vertex' | 'fragment'>();

/** A buffer argument that the shader uses. */
interface Part {
  readonly parameter: number;
  readonly memory: Memory;
  readonly planes: Planes;
  readonly words: number;
  /** Of the whole memory. */
  readonly elements: number;
}

const levelOf = ({ resources }: Run, parameter: number): GlLevel =>
  (resources[parameter] as unknown as ImageArgument<GlLevel>).level;

/** The buffers, by parameter, unless planes cannot hold one or two arguments share a memory that is written. */
function partsOf({ context }: Webgl2Backend, run: Run, { inputs, targets }: Fragments): Map<number, Part> | undefined {
  const parts = new Map<number, Part>();
  for (const parameter of new Set([...targets, ...inputs.map(([each]) => each)])) {
    const { kind, stride } = run.kernel.parameters[parameter] as BufferParameter;
    if (kind !== 'buffer') continue;
    const { memory, offset } = run.resources[parameter] as Resource;
    // Numbers of 8 and 16 bits are read as whole words.
    const words = stride % 4 ? 1 : stride / 4;
    const elements = Math.floor(memory.size / 4 / words);
    const isWritten = targets.includes(parameter);
    if (isWritten ? offset : stride % 4 === 0 && offset % stride) return undefined;
    if (!elements || rowsFor(elements) > 1 << context.rowShift) return undefined;
    for (const other of parts.values())
      if (other.memory === memory && (other.words !== words || targets.includes(other.parameter))) return undefined;
    parts.set(parameter, {
      parameter,
      memory,
      words,
      elements,
      planes: (memory.planes ??= new Planes(context, memory)),
    });
  }
  return parts;
}

function uniformsOf(run: Run, threads: Triple): Int32Array<ArrayBuffer> {
  const { parameters, programs, uniformSize, workgroupSize = [1, 1, 1] } = run.kernel;
  const { uniformWords, batchWord, imageWords } = programs.webgl2!;
  const uniforms = new Int32Array(uniformWords);
  uniforms.set(run.uniforms.subarray(0, uniformSize / 4));
  threads.forEach((count, axis) => {
    uniforms[LAUNCH_OFFSETS.threads / 4 + axis] = count;
    uniforms[LAUNCH_OFFSETS.workgroups / 4 + axis] = Math.ceil(count / workgroupSize[axis]);
  });
  uniforms[batchWord] = threads[0] * threads[1] * threads[2];
  parameters.forEach((parameter, k) => {
    if (parameter.kind === 'buffer')
      uniforms[parameter.startOffset / 4] = (run.resources[k] as Resource).offset / parameter.stride;
    else if (k in imageWords) uniforms.set(levelOf(run, k).shape.size, imageWords[k]);
  });
  return uniforms;
}

/** Draws to an image's level, or else to the targets' planes. */
function draw(
  backend: Webgl2Backend,
  run: Run,
  shader: Fragments,
  parts: Map<number, Part>,
  threads: Triple,
  uniforms: Int32Array<ArrayBuffer>,
): void {
  const { context } = backend;
  const { gl, state } = context;
  const { inputs, targets, keeps } = shader;
  const outputs = targets.flatMap((parameter) => parts.get(parameter) ?? []);
  const level = outputs.length ? undefined : levelOf(run, targets[0]);
  // A sampler's resource readies and binds its texture.
  const textures = [
    ...inputs.flatMap(([k], unit) => (parts.has(k) ? [] : backend.images().sampling(levelOf(run, k), undefined, unit))),
    ...(run.resources as (Resource & { prepare(): void })[]).filter((resource) => resource?.attach),
  ];
  for (const texture of textures) texture.prepare();
  const work = (): void => {
    if (run.gate?.skips!()) return;
    for (const { memory } of parts.values()) if (memory.exposed) memory.changed('buffer', 0, memory.size);
    const planes = new Map([...parts].map(([k, part]) => [k, part.planes.textures(part.words)]));
    const sets = outputs.map((part) => (keeps ? part.planes.spare() : planes.get(part.parameter)!));
    inputs.forEach(([k, plane], unit) => parts.has(k) && state.bindTexture(unit, planes.get(k)![plane!]));
    for (const texture of textures) texture.attach!();
    state.bindUniforms(context.uniforms);
    gl.bufferData(gl.UNIFORM_BUFFER, uniforms, gl.STREAM_DRAW);
    const program = context.programs.get(shader);
    if (level) {
      const corner = [0, 1].map((axis) => Math.min(level.shape.size[axis], threads[axis]));
      return drawOnImage(context, program, level.image.texture!, corner);
    }
    const drawn = Math.min(outputs[0].elements, keeps ? Infinity : threads[0] * threads[1] * threads[2]);
    drawOnPlanes(context, program, sets.flat(), rowsFor(drawn));
    outputs.forEach((part, k) => part.planes.drawn(sets[k]));
    for (const { memory } of outputs) if (memory.exposed) memory.buffer();
  };
  const isRead = ({ parameter }: Part): boolean =>
    (run.kernel.parameters[parameter] as BufferParameter).access !== 'write';
  const read = [...textures, ...[...parts.values()].filter(isRead)].map(({ memory }) => memory);
  const submit = (): void => backend.change(read, level ? [level.memory] : outputs.map(({ memory }) => memory), work);
  if (level) backend.images().drawOn(level, submit);
  else submit();
  // The caller may change a texture of their own as soon as this returns.
  if (run.resources.some((resource) => (resource as { level?: GlLevel })?.level?.image.exposed)) backend.queue.drain();
}

function fitsImage(backend: Webgl2Backend, run: Run, [target]: readonly number[]): boolean {
  const levels = run.resources.flatMap(
    (resource, k) => (k !== target && (resource as { level?: GlLevel })?.level) || [],
  );
  const level = levelOf(run, target);
  return backend.images().canDrawOn(level) && levels.every(({ image, index }) => index === 0 && image !== level.image);
}

export function dispatchAsFragments(run: Run, backend: Webgl2Backend, asVertices: (run: Run) => void): void {
  const { kernel, grid } = run;
  const shader = kernel.programs.webgl2!.fragments;
  if (!shader || grid.kind !== 'threads' || forcedStages.get(backend) === 'vertex') return asVertices(run);
  const threads = [...grid.threads] as const;
  const total = threads[0] * threads[1] * threads[2];
  const isForced = forcedStages.has(backend);
  const isToImage = kernel.parameters[shader.targets[0]].kind === 'image';
  const fits = isToImage
    ? threads[2] === 1 && fitsImage(backend, run, shader.targets)
    : (isForced || total >= FEWEST_THREADS) && total < 2 ** 31 && threads[1] <= MAX_ROWS;
  const parts = fits && partsOf(backend, run, shader);
  if (!parts) return asVertices(run);

  const uniforms = uniformsOf(run, threads);
  const outputs = shader.targets.flatMap((parameter) => parts.get(parameter) ?? []);
  const isDrawable = ({ elements }: Part): boolean =>
    rowsFor(elements) === rowsFor(outputs[0].elements) && (isForced || !shader.keeps || 2 * total >= elements);
  if (shader.applies?.(uniforms) === false || !outputs.every(isDrawable)) return asVertices(run);
  const exposedWords = outputs.reduce((sum, part) => sum + (part.memory.exposed ? part.words * part.elements : 0), 0);
  if (!isForced && exposedWords > MOST_EXPOSED_WORDS * total) return asVertices(run);

  const all = [...parts.values()];
  // A small input is moved for next to nothing.
  const isSettled = (part: Part): boolean =>
    Math.max(part.planes.runs, part.planes.earlierRuns) >= RUNS_BEFORE_MOVING ||
    (8 * part.elements < total && !outputs.includes(part));
  const draws = isToImage || isForced || all.every(isSettled);
  // A run's own use of a memory is no interruption, unless it takes the memory out of its planes.
  const counts = all.map(({ planes: { newer, runs, earlierRuns } }) =>
    !draws && newer === 'planes' ? {} : { runs: runs + 1, earlierRuns },
  );
  if (draws) draw(backend, run, shader, parts, threads, uniforms);
  else asVertices(run);
  all.forEach(({ planes }, k) => Object.assign(planes, counts[k]));
}

/** Prepares a WebGL2 program that has a fragment shader. For generated code only. */
export function withWebgl2Fragments<T>(program: T): T {
  added.dispatchAsFragments = dispatchAsFragments;
  return program;
}
