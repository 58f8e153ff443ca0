// Turns `console.log` into records in one more buffer, laid out as `WgslProgram` describes.
import { logStatements } from '../../analysis/interface.js';
import {
  binary,
  convert,
  extend,
  lengthOf,
  literal,
  load,
  placeOf,
  read,
  swizzle,
  vectorInput,
} from '../../ir/build.js';
import type { AtomicOperation, Block, Expr, Kernel, Place, Statement, StatementOf, Variable } from '../../ir/nodes.js';
import { mapBlocks } from '../../ir/rewrite.js';
import { scalarCount } from '../../ir/scalars-of.js';
import type { Span } from '../../ir/span.js';
import { countedLoop, safeIndex, when } from '../../ir/statements.js';
import { arrayType, isFloat, memberCount, memberType, scalarOf, U32 } from '../../ir/types.js';
import { Emitter } from '../../ir/emitter.js';
import { toWords } from '../../memory/words.js';

const [ASKED, DROPPED, FIRST_RECORD] = [0, 1, 2];

const u32 = (value: number): Expr => literal('u32', value);
const plus = (at: Expr, words: number): Expr => (words === 0 ? at : binary('+', at, u32(words)));

/** Runs first, while the statements are those that the kernel's interface lists. */
export function logsAsRecords(kernel: Kernel): Kernel {
  const sites = logStatements(kernel);
  if (sites.length === 0) return kernel;
  const type = arrayType({ kind: 'atomic', scalar: 'u32' });
  const log: Variable = { name: 'logRecords', type, space: 'buffer', span: kernel.span };
  let site = 0;
  const lower = (block: Block): Block =>
    block.flatMap((statement) =>
      statement.kind === 'log' ? record(log, statement, site++) : mapBlocks(statement, lower),
    );
  return { ...kernel, parameters: [...kernel.parameters, log], body: lower(kernel.body) };
}

function onWord(log: Variable, operation: AtomicOperation, at: Expr, args: Expr[], span: Span): StatementOf<'atomic'> {
  return { kind: 'atomic', operation, place: extend(placeOf(log, span), safeIndex(at)), args, span };
}

function record(log: Variable, { parts, span }: StatementOf<'log'>, site: number): Block {
  const word = (name: string): Variable => ({ name, type: U32, space: 'value', span });
  const [asked, start] = [word('asked'), word('start')];
  const values = [vectorInput('globalId'), ...parts.filter((part) => typeof part !== 'string')];
  const size = values.reduce((sum, { type }) => sum + scalarCount(type), 1);
  const room = binary('-', convert(lengthOf(log), 'u32'), u32(FIRST_RECORD));
  const drop = (): Block => [onWord(log, 'add', u32(DROPPED), [u32(1)], span)];

  const writes = new Emitter(span);
  let offset = FIRST_RECORD + 1;
  for (const value of values) {
    writes.emit(...storeWords(log, placeOf(writes.bind('logged', value), span), plus(read(start), offset)));
    offset += scalarCount(value.type);
  }
  const reserveAndWrite: Block = [
    { ...onWord(log, 'add', u32(ASKED), [u32(size)], span), result: start },
    // A record that does not fit still names its site, which tells the reader to stop there.
    when(
      binary('<', read(start), room),
      [onWord(log, 'store', plus(read(start), FIRST_RECORD), [u32(site)], span)],
      span,
    ),
    when(binary('<=', plus(read(start), size), room), writes.statements, span, drop()),
  ];
  // A full buffer is asked for nothing more, so that the count cannot wrap around.
  return [
    { ...onWord(log, 'load', u32(ASKED), [], span), result: asked },
    when(binary('<', read(asked), room), reserveAndWrite, span, drop()),
  ];
}

function storeWords(log: Variable, source: Place, at: Expr): Block {
  const { type, span } = source;
  const store = (value: Expr, offset: number): Statement => {
    const bits = toWords(isFloat(scalarOf(type)) ? convert(value, 'f32') : value);
    return onWord(log, 'store', plus(at, offset), bits, span);
  };
  if (type.kind === 'scalar') return [store(load(source), 0)];
  if (type.kind === 'vector') return Array.from({ length: type.size }, (_, k) => store(swizzle(load(source), [k]), k));
  if (type.kind !== 'struct') {
    const stride = u32(scalarCount(memberType(type)));
    return countedLoop(memberCount(type)!, span, (k) =>
      storeWords(log, extend(source, safeIndex(k)), binary('+', at, binary('*', convert(k, 'u32'), stride))),
    );
  }
  let offset = 0;
  return type.fields.flatMap((member, field) => {
    const stores = storeWords(log, extend(source, { kind: 'field', field }), plus(at, offset));
    offset += scalarCount(member.type);
    return stores;
  });
}
