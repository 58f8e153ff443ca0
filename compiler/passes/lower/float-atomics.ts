// Shaders have only integer atomics, so an f32 is kept as its bits and updated by compare-and-exchange.
import { binary, bitcast, builtin, read } from '../../ir/build.js';
import type { AtomicOperation, Block, Expr, Kernel, Place, StatementOf, Variable } from '../../ir/nodes.js';
import type { Span } from '../../ir/span.js';
import { assign, when } from '../../ir/statements.js';
import { F32, U32, type Type } from '../../ir/types.js';
import { lowerStatements, type Emitter } from '../../ir/emitter.js';
import { mapLeafTypes, retypeMemory } from './retype.js';

const UPDATES: Partial<Record<AtomicOperation, (before: Expr, operand: Expr) => Expr>> = {
  add: (before, operand) => binary('+', before, operand),
  sub: (before, operand) => binary('-', before, operand),
  min: (before, operand) => builtin('min', F32, before, operand),
  max: (before, operand) => builtin('max', F32, before, operand),
};

const asWord = (leaf: Type): Type =>
  leaf.kind === 'atomic' && leaf.scalar === 'f32' ? { ...leaf, scalar: 'u32' } : leaf;

/** Runs after `guardBounds`. */
export function floatAtomicsAsLoops(kernel: Kernel): Kernel {
  const retyped = retypeMemory(kernel, ({ type }) => mapLeafTypes(type, asWord));
  if (retyped === kernel) return kernel;
  const body = lowerStatements(retyped.body, (statement, out) => {
    if (statement.kind !== 'atomic') return statement;
    const type = (statement.args[0] ?? statement.result)?.type;
    return type?.kind === 'scalar' && type.scalar === 'f32' ? onBits(statement, out) : statement;
  });
  return { ...retyped, body };
}

const word = (name: string, span: Span): Variable => ({ name, type: U32, space: 'value', span });

function onBits(atomic: StatementOf<'atomic'>, out: Emitter): Block {
  const { span, result } = atomic;
  const giveResult = (bits: Variable): Block =>
    result ? [{ kind: 'let', variable: result, value: bitcast(read(bits), 'f32'), span }] : [];

  const update = UPDATES[atomic.operation];
  if (!update) {
    const found = word('bits', span);
    const args = atomic.args.map((arg) => bitcast(arg, 'u32'));
    return [{ ...atomic, args, result: result && found }, ...giveResult(found)];
  }

  const place = out.temporaryIndices(atomic.place);
  const operand = out.temporary('operand', atomic.args[0]);
  return giveResult(updateAtomically(place, (bits) => bitcast(update(bitcast(bits, 'f32'), operand), 'u32'), out));
}

/** Tries until no other thread comes between. Gives the variable that then holds the word as it was before. */
export function updateAtomically(place: Place, update: (before: Expr) => Expr, out: Emitter): Variable {
  const { span } = out;
  const [found, seen] = [word('bits', span), word('seen', span)];
  out.emit({ kind: 'atomic', operation: 'load', place, args: [], result: found, span });
  const expected = out.local('expected', read(found));
  const wanted = update(read(expected));
  const label = { name: 'retry' };
  const body: Block = [
    { kind: 'atomic', operation: 'compareExchange', place, args: [read(expected), wanted], result: seen, span },
    when(binary('==', read(seen), read(expected)), [{ kind: 'break', label, span }], span),
    assign(expected, read(seen), span),
  ];
  out.emit({ kind: 'loop', label, body, continuing: [], span });
  return expected;
}
