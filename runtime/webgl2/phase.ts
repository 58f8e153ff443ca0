// Runs one phase for one batch of threads.
import type { Attribute, CaptureRange, Context } from './context.js';
import type { Resource } from './launch.js';
import { MAX_CAPTURED_WORDS, type Phase } from './program.js';
import type { Scatterer } from './scatter.js';

export interface Batch {
  readonly first: number;
  readonly threads: number;
  /** By slot. */
  readonly ranges: readonly Resource[];
  /** The first slot of scratch memory. */
  readonly scratchSlot: number;
  readonly uniforms: Int32Array<ArrayBuffer>;
  readonly batchWord: number;
}

export function runPhase(context: Context, scatterer: Scatterer, phase: Phase, batch: Batch): void {
  const { gl, state } = context;
  const { ranges, uniforms } = batch;
  const threads = phase.vertices ?? batch.threads;
  const streams = phase.streams.map(({ slot, words, location, parts }) => {
    const { memory, offset, size } = ranges[slot];
    const stride = 4 * words;
    const skipped = slot < batch.scratchSlot ? batch.first : 0;
    // Threads past the end read zeros, and what they write is left in the twin.
    const covered = Math.max(0, Math.min(threads, Math.floor(size / stride) - skipped));
    const input = location === undefined ? undefined : memory.buffer();
    const direct = !input && !memory.exposed && covered === threads;
    // Bringing an exposed buffer up to date uses its twin, so that must not wait until the twin holds the results.
    if (memory.exposed) memory.buffer();
    if (parts || phase.vertices) uniforms[batch.batchWord + 3] = batch.threads;
    return { memory, words, location, parts, stride, covered, input, direct, start: offset + skipped * stride };
  });

  // Bringing one side of a memory up to date uses texture unit 0, so all of that comes before the binding.
  for (const range of ranges) range?.attach?.();
  const textures = phase.textures.map((slot) => ranges[slot].memory.texture());
  const targets = phase.passes.map(({ outputs }) =>
    outputs.map((index): CaptureRange => {
      const { memory, direct, start, stride, parts = 1 } = streams[index];
      const size = threads * stride;
      return direct ? [memory.overwrite(start, size * parts), start, size] : memory.twinRange(size);
    }),
  );
  textures.forEach((texture, unit) => state.bindTexture(unit, texture));
  state.bindUniforms(context.uniforms);
  gl.bufferData(gl.UNIFORM_BUFFER, uniforms, gl.STREAM_DRAW);

  const inputs = streams.filter(({ input }) => input);
  const attributesFrom = (thread: number): Attribute[] =>
    inputs.flatMap(({ words, location, input, covered, stride, start }) =>
      Array.from({ length: Math.ceil(words / 4) }, (_, row): Attribute => {
        const buffer = thread < covered ? input : undefined;
        return [location! + row, Math.min(4, words - 4 * row), buffer, stride, start + 16 * row];
      }),
    );
  phase.passes.forEach((pass, index) => {
    context.begin(context.programs.get(pass));
    const { parts } = streams[pass.outputs[0]];
    for (let part = 0; part < (parts ?? 1); part++) {
      if (parts) {
        uniforms[batch.batchWord + 2] = part;
        gl.bufferData(gl.UNIFORM_BUFFER, uniforms, gl.STREAM_DRAW);
      }
      const ranges = targets[index].map(([buffer, start, size]): CaptureRange => [buffer, start + part * size, size]);
      context.capture(ranges, () => {
        for (let from = 0; from < threads;) {
          const to = Math.min(threads, ...inputs.map(({ covered }) => (covered > from ? covered : threads)));
          context.draw(from, to - from, attributesFrom(from));
          from = to;
        }
      });
    }
  });
  for (const index of phase.passes.flatMap(({ outputs }) => outputs)) {
    const { memory, direct, start, stride, covered } = streams[index];
    if (!direct && covered > 0) memory.takeFromTwin(start, covered * stride);
  }

  for (const scatter of phase.scatters) {
    scatterer.apply(scatter, ranges, threads, (location, position) => {
      const { memory, stride } = streams[phase.records + Math.floor(position / MAX_CAPTURED_WORDS)];
      return [location, 1, memory.buffer(), stride, 4 * (position % MAX_CAPTURED_WORDS)];
    });
  }
}
