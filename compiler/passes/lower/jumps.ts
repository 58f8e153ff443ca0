// Shaders can leave or continue only the innermost loop, and have no labelled blocks.
// A flag is set just where its jump was, so it is as uniform as the jump. Blocks become branches, not loops that run
// once: a loop's back edge would carry a late, divergent exit round to the barriers before it.
import { literal, read, unary, zero } from '../../ir/build.js';
import type { Block, Expr, Kernel, Statement, StatementOf, Variable } from '../../ir/nodes.js';
import { mapBlocks, mapPlaces, rewriteBodies, rewriteStatements } from '../../ir/rewrite.js';
import type { Span } from '../../ir/span.js';
import { assign, declare, when, withFinalReturn } from '../../ir/statements.js';
import { BOOL } from '../../ir/types.js';
import { declaredBy, fallsThrough, someStatement } from '../../ir/walk.js';

/** Afterwards no `block` is left, and each `break` and `continue` is for the innermost loop. */
export function flattenJumps(kernel: Kernel): Kernel {
  return rewriteBodies(kernel, (body, owner) => {
    const flat = rewriteStatements(body, (statement) => {
      if (statement.kind === 'loop') return relayJumps(statement);
      return statement.kind === 'block' ? dissolveBlock(statement) : statement;
    });
    return withFinalReturn(flat, owner);
  });
}

const flagVariable = (name: string, span: Span): Variable => ({ name, type: BOOL, space: 'local', span });
const raise = (flag: Variable, span: Span): Statement => assign(flag, literal('bool', true), span);
const declareZero = (variable: Variable): Statement => declare(variable, zero(variable.type));

/** Turns each jump past the loop into a `break`, and repeats the jump behind the loop. */
function relayJumps(loop: StatementOf<'loop'>): Block {
  const relays: { jump: StatementOf<'break' | 'continue'>; flag: Variable }[] = [];
  const relay = (block: Block): Block =>
    block.flatMap((statement) => {
      if (statement.kind === 'if') return mapBlocks(statement, relay);
      if ((statement.kind !== 'break' && statement.kind !== 'continue') || statement.label === loop.label) {
        return statement;
      }
      const { kind, label, span } = statement;
      let found = relays.find(({ jump }) => jump.kind === kind && jump.label === label);
      if (!found) relays.push((found = { jump: statement, flag: flagVariable(`${kind}_${label.name}`, span) }));
      return [raise(found.flag, span), { kind: 'break', label: loop.label, span }];
    });
  const body = relay(loop.body);
  return [
    ...relays.map(({ flag }) => declareZero(flag)),
    { ...loop, body },
    ...relays.map(({ jump, flag }) => when(read(flag), [jump], jump.span)),
  ];
}

/** Past this many, early exits use the flag rather than one more level of `else`. */
const MOST_NESTED_EXITS = 8;
/** Past this depth, declarations move to the front rather than keep what follows inside their `if`. */
const DEEPEST_SCOPE = 10;

function dissolveBlock({ label, body, span }: StatementOf<'block'>): Block {
  const done = flagVariable(`${label.name}_done`, span);
  let flagged = false;
  const exits = (statement: Statement): boolean =>
    someStatement([statement], (inner) => inner.kind === 'break' && inner.label === label);

  /** `signal`: whether code that follows needs to know of an exit. */
  const strip = (block: Block, signal: boolean, depth: number): Block => {
    const at = block.findIndex(exits);
    if (at < 0) return block;
    const [before, exit, rest] = [block.slice(0, at), block[at], block.slice(at + 1)];
    if (exit.kind !== 'if') return signal ? [...before, raise(done, exit.span)] : before;

    const branches = (then: Block, otherwise: Block, signals: boolean): Statement => ({
      ...exit,
      then: strip(then, signals, depth + 1),
      otherwise: strip(otherwise, signals, depth + 1),
    });
    const { then, otherwise } = exit;
    if (rest.length === 0) return [...before, branches(then, otherwise, signal)];
    if (depth < MOST_NESTED_EXITS) {
      if (!fallsThrough(then)) return [...before, branches(then, [...otherwise, ...rest], signal)];
      if (!fallsThrough(otherwise)) return [...before, branches([...then, ...rest], otherwise, signal)];
    }
    flagged = true;
    return [...before, branches(then, otherwise, true), ...unlessDone(rest, signal, depth, exit.span)];
  };

  /** One `if` after another, as long as none declares something that a later one may need. */
  const unlessDone = (block: Block, signal: boolean, depth: number, cause: Span): Block => {
    const { declarations, code } = depth < DEEPEST_SCOPE ? { declarations: [], code: block } : declareAhead(block);
    const guarded = [...declarations];
    for (let rest = code; rest.length > 0;) {
      const untilExit = rest.slice(0, rest.findIndex(exits) + 1);
      const part = untilExit.length === 0 || untilExit.some(declaredBy) ? rest : untilExit;
      rest = rest.slice(part.length);
      guarded.push(when(unary('!', read(done)), strip(part, signal || rest.length > 0, depth + 1), cause));
    }
    return guarded;
  };

  const stripped = strip(body, false, 0);
  return flagged ? [declareZero(done), ...stripped] : stripped;
}

/** Turns the block's own declarations into assignments to variables that are declared before it. */
function declareAhead(block: Block): { declarations: Block; code: Block } {
  const locals = new Map<Variable, Variable>();
  for (const variable of block.map(declaredBy)) if (variable) locals.set(variable, { ...variable, space: 'local' });
  const code = mapPlaces(block, (place) => ({ ...place, root: locals.get(place.root) ?? place.root })).flatMap(
    (statement) => {
      const variable = declaredBy(statement);
      if (!variable) return statement;
      const set = (value: Expr): Statement => assign(locals.get(variable)!, value, statement.span);
      if ('variable' in statement) return set(statement.value);
      return when(literal('bool', true), [statement, set(read(variable))], statement.span);
    },
  );
  return { declarations: [...locals.values()].map(declareZero), code };
}
