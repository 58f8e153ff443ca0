// Gets each thread's values from the phase that makes them to those that use them: recomputed if cheap, else saved.
import { load, placeOf } from '../../../ir/build.js';
import { cached } from '../../../ir/collections.js';
import type { Block, Expr, Label, Place, Statement, StatementOf, Variable } from '../../../ir/nodes.js';
import { mapPlaces, rewriteStatements } from '../../../ir/rewrite.js';
import type { Span } from '../../../ir/span.js';
import { assign } from '../../../ir/statements.js';
import { declaredBy, declaredIn, walkExpr, walkStatements } from '../../../ir/walk.js';
import { variablesRead, variablesSet } from './facts.js';
import type { Draft } from './schedule.js';

export interface Phase {
  /** For one thread. `return` ends the phase. */
  readonly body: Block;
  readonly span: Span;
  /** The schedule's variables that it reads. */
  readonly common: readonly Variable[];
  /** The saved variables that must hold their last value when it starts. */
  readonly restores: readonly Variable[];
  /** The saved variables that it may change, and that are needed later. */
  readonly saves: readonly Variable[];
}

/** The most operations that are repeated rather than saved. */
const MAX_RECOMPUTED_COST = 24;

interface Recipe {
  readonly statement: StatementOf<'let'>;
  readonly cost: number;
}

export function carryValues(draft: Draft): { schedule: Block; phases: Map<Label, Phase>; saved: Variable[] } {
  const recipes = findRecipes(draft);
  const bodies = [...draft.bodies].map(([label, { entry, body, span }]) => ({
    label,
    span,
    body: [...entry, ...recompute(body, recipes)],
  }));

  const slots = new Map<Variable, Variable>();
  const save = (variable: Variable): Variable =>
    cached(slots, variable, () => (variable.space === 'local' ? variable : { ...variable, space: 'local' }));
  if (draft.waiting) save(draft.waiting);
  const outsideNeeds = new Set<Variable>(draft.waiting && [draft.waiting]);
  walkStatements(draft.schedule, (statement) => {
    if (statement.kind !== 'subgroup') return;
    for (const variable of variablesRead([statement], outsideNeeds)) save(variable);
    save(statement.result);
  });
  const needs = bodies.map(({ body }) => freeVariables(body));
  for (const variable of needs.flat()) if (!draft.common.has(variable)) save(variable);

  const slotOf = (variable: Variable): Variable => slots.get(variable) ?? variable;
  const firstToFollow = earliestSuccessors(draft);
  const lastNeed = new Map(
    needs.flatMap((variables, index) => variables.map((variable) => [variable, index] as const)),
  );
  const phases = bodies.map(({ label, span, body }, index): [Label, Phase] => {
    const neededLater = (variable: Variable): boolean =>
      outsideNeeds.has(variable) || (lastNeed.get(variable) ?? -1) >= firstToFollow[index];
    const phase = {
      body: useSlots(body, slots),
      span,
      common: needs[index].filter((variable) => draft.common.has(variable)),
      restores: needs[index].filter((variable) => slots.has(variable)).map(slotOf),
      saves: [...variablesSet(body)].filter((variable) => slots.has(variable) && neededLater(variable)).map(slotOf),
    };
    return [label, phase];
  });
  const schedule = rewriteStatements(draft.schedule, (statement) =>
    statement.kind === 'subgroup' ? { ...statement, result: slotOf(statement.result) } : statement,
  );
  return { schedule, phases: new Map(phases), saved: [...slots.values()] };
}

/** The threads' and the schedule's variables that the block uses and does not declare. */
function freeVariables(block: Block): Variable[] {
  const declared = declaredIn(block);
  return [...variablesSet(block, variablesRead(block))].filter(
    (variable) => (variable.space === 'value' || variable.space === 'local') && !declared.has(variable),
  );
}

/** For each phase, the number of the first that can run after it: the next, or the first of its outermost loop. */
function earliestSuccessors({ schedule, bodies }: Draft): number[] {
  const successors: number[] = [];
  const loopStarts = new Map<Statement, number>();
  walkStatements(schedule, (statement) => {
    if (statement.kind === 'loop' && !loopStarts.has(statement)) {
      walkStatements([statement], (inner) => loopStarts.set(inner, successors.length));
    } else if (statement.kind === 'block' && bodies.has(statement.label)) {
      successors.push(loopStarts.get(statement) ?? successors.length + 1);
    }
  });
  return successors;
}

/** The `let`s that are cheap and give the same value whenever they run. */
function findRecipes({ bodies, common }: Draft): Map<Variable, Recipe> {
  const recipes = new Map<Variable, Recipe>();
  const costOf = (expr: Expr): number => {
    if (expr.kind === 'call' || expr.kind === 'imageLoad') return Infinity;
    if (expr.kind !== 'load') return 1;
    const { root, path } = expr.place;
    // An index that may be out of range is an event, which must happen once and where the source has it.
    if (path.some((step) => step.kind === 'index' && !step.inRange)) return Infinity;
    if (root.space === 'uniform' || root.space === 'constant') return 1;
    return root.space === 'value' && common.has(root) ? 1 : (recipes.get(root)?.cost ?? Infinity);
  };
  for (const statement of [...bodies.values()].flatMap(({ body }) => body)) {
    if (statement.kind !== 'let' || !['scalar', 'vector'].includes(statement.variable.type.kind)) continue;
    let cost = 0;
    walkExpr(statement.value, (expr) => (cost += costOf(expr)));
    if (cost <= MAX_RECOMPUTED_COST) recipes.set(statement.variable, { statement, cost });
  }
  return recipes;
}

function recompute(body: Block, recipes: ReadonlyMap<Variable, Recipe>): Block {
  const opening = new Set<Statement>();
  const supply = (block: Block): void => {
    for (const variable of freeVariables(block)) {
      const statement = recipes.get(variable)?.statement;
      if (!statement || opening.has(statement)) continue;
      supply([statement]);
      opening.add(statement);
    }
  };
  supply(body);
  return [...opening, ...body];
}

/** Turns the declarations of saved variables into stores. */
function useSlots(body: Block, slots: ReadonlyMap<Variable, Variable>): Block {
  const moved = (place: Place): Place => ({ ...place, root: slots.get(place.root) ?? place.root });
  return rewriteStatements(mapPlaces(body, moved), (statement) => {
    const declared = declaredBy(statement);
    const slot = declared && slots.get(declared);
    if (!slot) return statement;
    const store = (value: Expr): Statement => assign(slot, value, statement.span);
    return 'variable' in statement
      ? store(statement.value)
      : [statement, store(load(placeOf(declared, statement.span)))];
  });
}
