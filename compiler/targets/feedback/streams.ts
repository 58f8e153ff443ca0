// Decides, for one phase, which threads' own elements arrive as vertex attributes and which leave as varyings.
import { load } from '../../ir/build.js';
import type { Block, Place, Statement, Variable } from '../../ir/nodes.js';
import { rewriteExpressions, rewriteStatements } from '../../ir/rewrite.js';
import { memberType } from '../../ir/types.js';
import { assignedIn, someStatement, walkExpressions, walkStatements } from '../../ir/walk.js';
import { addressOf } from '../../memory/address.js';
import { strideInWords, usedWords } from '../../memory/words.js';
import { capturedIn, isOwn } from './own-indices.js';

/** Of the 16 that every device has. Some drivers spend one on `gl_VertexID`. */
const MAX_ATTRIBUTES = 15;

export interface OwnElement {
  readonly words: number;
  readonly captured: boolean;
  /** Whether the phase loads from this memory. */
  readonly isRead: boolean;
  /** Where its old words come from. `nowhere` if the phase is sure to replace them all unread. */
  readonly source: 'attributes' | 'texture' | 'nowhere';
  readonly location?: number;
}

/** `ending` runs after `body`, also when that returns. Attributes serve only where vertex `n` runs thread `n`. */
export function ownElements(
  body: Block,
  ending: Block,
  marker: Variable,
  hasAttributes: boolean,
): Map<Variable, OwnElement> {
  const whole = [...body, ...ending];
  const captured = capturedIn(whole, marker);
  const [read, readOwn] = [new Set<Variable>(), new Set<Variable>()];
  const noteRead = (place: Place): void => {
    read.add(place.root);
    if (isOwn(place, marker)) readOwn.add(place.root);
  };
  walkExpressions(whole, (expr) => expr.kind === 'load' && noteRead(expr.place));
  walkStatements(whole, (statement) => statement.kind === 'atomic' && noteRead(statement.place));
  const firstReturn = body.findIndex((statement) => someStatement([statement], ({ kind }) => kind === 'return'));
  const sureToRun = [...(firstReturn < 0 ? body : body.slice(0, firstReturn)), ...ending];

  const elements = new Map<Variable, OwnElement>();
  let location = 0;
  for (const memory of new Set([...captured, ...readOwn])) {
    const words = strideInWords(memberType(memory.type));
    const element = { words, captured: captured.has(memory), isRead: read.has(memory) };
    const rows = Math.ceil(words / 4);
    if (!element.isRead && storedWords(sureToRun, memory).size === words)
      elements.set(memory, { ...element, source: 'nowhere' });
    else if (hasAttributes && location + rows <= MAX_ATTRIBUTES) {
      elements.set(memory, { ...element, source: 'attributes', location });
      location += rows;
    } else if (element.captured) elements.set(memory, { ...element, source: 'texture' });
  }
  return elements;
}

function storedWords(statements: Block, memory: Variable): Set<number> {
  return new Set(
    statements.flatMap((statement) => {
      if (statement.kind !== 'store' || statement.place.root !== memory) return [];
      const { offset, terms } = addressOf(memberType(memory.type), statement.place.path.slice(1));
      return terms.length > 0 ? [] : usedWords(statement.place.type).map((word) => offset / 4 + word);
    }),
  );
}

/** The memory that the block stores to, if it changes no other and has no loop that might go on for longer. */
function soleEffectOf(block: Block): Variable | undefined {
  const stored = [...assignedIn(block)].filter(({ space }) => space !== 'local');
  const doesMore = someStatement(block, ({ kind }) => ['loop', 'atomic', 'imageStore'].includes(kind));
  return stored.length === 1 && !doesMore ? stored[0] : undefined;
}

/** Past a buffer's end, attributes are zero and captured elements are dropped, so most own indices need no test. */
export function waiveOwnChecks(block: Block, elements: ReadonlyMap<Variable, OwnElement>, marker: Variable): Block {
  const waived = (place: Place, test: (element: OwnElement) => boolean): Place => {
    const [first, ...rest] = place.path;
    const element = elements.get(place.root);
    if (first?.kind !== 'index' || !isOwn(place, marker) || !element) return place;
    return { ...place, path: [{ ...first, inRange: first.inRange || test(element), natural: true }, ...rest] };
  };
  const soleEffect = soleEffectOf(block);
  const stores = rewriteStatements(block, (statement): Statement => {
    if (statement.kind !== 'store') return statement;
    // A load after a dropped store must still give zero, where anything could tell.
    const isUnseen = statement.place.root === soleEffect;
    return {
      ...statement,
      place: waived(statement.place, ({ captured, isRead }) => captured && (!isRead || isUnseen)),
    };
  });
  return rewriteExpressions(stores, (expr) =>
    expr.kind === 'load' ? load(waived(expr.place, ({ source }) => source === 'attributes')) : expr,
  );
}
