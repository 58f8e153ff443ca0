// Compiles one phase to its vertex shaders.
import {
  MAX_CAPTURED_WORDS,
  type Phase as CompiledPhase,
  type Slot,
  type Stream,
} from '../../../runtime/webgl2/program.js';
import { interfaceOf } from '../../analysis/interface.js';
import { int, times } from '../../ir/arithmetic.js';
import { load, limitOf } from '../../ir/build.js';
import { upTo } from '../../ir/collections.js';
import type { Expr, Variable } from '../../ir/nodes.js';
import { rewriteExpressions } from '../../ir/rewrite.js';
import { elementAt, untilReturn } from '../../ir/statements.js';
import { memberType, scalarOf } from '../../ir/types.js';
import { strideInWords } from '../../memory/words.js';
import { guardBounds } from '../../passes/lower/bounds.js';
import { Emitter } from '../../ir/emitter.js';
import { runPasses } from '../../passes/run.js';
import { blockField, uniformBlockOf, useUniformBlock } from '../../passes/lower/uniform-block.js';
import type { Extended } from './arguments.js';
import { scheduleValues, type SavedVariables } from './carried.js';
import { declareInputs, VERTEX, type Order } from './inputs.js';
import type { RehearsedPhase } from './logs.js';
import { MemoryLowering, type Location } from './memory.js';
import { compilePasses, type Output } from './passes.js';
import { ownElements, waiveOwnChecks } from './streams.js';
import { asStored } from '../../ir/formulas.js';

/** What all the phases of a plan have in common. */
export interface PlanContext {
  readonly extended: Extended;
  readonly marker: Variable;
  readonly order: Order;
  readonly saved: SavedVariables;
  /** Buffers that only the plan has. Each has an element for every thread of the batch, or just one. */
  readonly scratch: readonly Variable[];
  slotOf(memory: Variable): Slot;
  /** The scratch memory for that part of the records, with room for so many words: of each thread, or of that many vertices. */
  recordSlot(part: number, words: number, vertices?: number): Slot;
}

export function compilePhase(
  phase: RehearsedPhase,
  context: PlanContext,
): CompiledPhase & { readonly uniformSize: number } {
  const { extended, marker, saved } = context;
  const values = scheduleValues(phase, extended.kernel.parameters);
  const parameters = [...extended.kernel.parameters, ...values.uniforms];
  const described = interfaceOf({ ...extended.kernel, parameters, body: [] });

  const { rehearsal } = phase;
  const vertices = rehearsal?.vertices;
  const start = [...values.opening, ...saved.restore(phase), ...(rehearsal?.opening ?? [])];
  const ending = rehearsal?.ending ?? saved.save(phase);
  const elements = ownElements([...start, ...phase.body], ending, marker, !vertices);
  const body = waiveOwnChecks([...start, ...untilReturn(phase.body, phase.span), ...ending], elements, marker);
  const placeholders = [marker, ...(vertices?.placeholders ?? [])];
  const kernel = runPasses(
    { ...extended.kernel, parameters: [...parameters, ...context.scratch, ...placeholders], body },
    [guardBounds({ lazySelect: true }), useUniformBlock(described)],
  );

  const field = (variable: Variable): Expr => {
    const parameter = described.parameters[parameters.indexOf(variable)];
    return blockField(
      kernel,
      'offset' in parameter ? parameter.offset : 'startOffset' in parameter ? parameter.startOffset : -1,
    );
  };
  const [search, opening] = [new Emitter(phase.span), new Emitter(phase.span)];
  const [inBatch, ...found] = vertices?.start(field(extended.parts!.threads), search) ?? [VERTEX];
  const inputs = declareInputs(kernel, field(extended.firstThread), inBatch, context.order, opening);
  const locate = (memory: Variable): Location => {
    const slot = context.slotOf(memory);
    if (memory.space === 'shared') {
      const words = times(limitOf(memory, memory.type), strideInWords(memberType(memory.type)));
      return { slot, start: times(inputs.group, words), own: inputs.localIndex };
    }
    return parameters.includes(memory)
      ? { slot, start: memory.isOneRun ? int(0) : field(memory), own: inputs.thread }
      : { slot, start: int(0), own: inBatch };
  };
  const memory = new MemoryLowering(locate, elements, marker, opening, rehearsal?.memory);
  const searched = memory.lower(search.statements);
  const withInputs = rewriteExpressions(kernel.body, (expr) => (expr.kind === 'input' ? inputs[expr.name]! : expr));
  // Outside places, the marker is only in the tests of buffers' lengths.
  const meanings = [inputs.thread, ...found];
  const lowered = rewriteExpressions(
    memory.lower(withInputs),
    (expr) => (expr.kind === 'load' && meanings[placeholders.indexOf(expr.place.root)]) || expr,
  );

  const streams: Stream[] = [];
  const outputs: Output[] = [];
  for (const [variable, { words, location, captured }] of elements) {
    if (rehearsal && location === undefined) continue;
    const register = memory.registers.get(variable)!;
    const contents = upTo(words).map((word) => load(elementAt(register, word)));
    if (captured && !rehearsal) outputs.push({ name: variable.name, stream: streams.length, words: contents });
    const parts = saved.partsOf().find((array) => array.captured === variable)?.parts;
    streams.push({ slot: context.slotOf(variable), words, location, ...(parts && { parts: asStored(parts) }) });
  }
  const records = streams.length;
  for (let part = 0; part * MAX_CAPTURED_WORDS < memory.record.length; part++) {
    const words = memory.record.slice(part * MAX_CAPTURED_WORDS, (part + 1) * MAX_CAPTURED_WORDS);
    outputs.push({ name: 'record', stream: streams.length, words });
    streams.push({ slot: context.recordSlot(part, words.length, vertices?.count), words: words.length });
  }

  const passes = compilePasses({ ...kernel, body: [...searched, ...opening.statements, ...lowered] }, outputs, {
    block: uniformBlockOf(kernel),
    rowShift: field(extended.rowShift),
    attributes: memory.attributes,
    textures: [...memory.textures.values()],
  });
  return {
    streams,
    textures: [...memory.textures.keys()].map(context.slotOf),
    passes,
    scatters: memory.scatters,
    records,
    ...(vertices && { vertices: vertices.count }),
    floats: values.uniforms.map(({ type }) => scalarOf(type) === 'f32'),
    uniformSize: described.uniformSize,
  };
}
