// What a phase gets from outside: the schedule's values, as uniforms, and the thread's saved variables, from scratch memory.
import { MAX_CAPTURED_WORDS } from '../../../runtime/webgl2/program.js';
import { construct, extend, load, read, zero } from '../../ir/build.js';
import { addTo } from '../../ir/collections.js';
import type { Block, Place, Variable } from '../../ir/nodes.js';
import { scalarCount, scalarsOf } from '../../ir/scalars-of.js';
import { declare, elementAt, safeIndex, storeTo } from '../../ir/statements.js';
import { arrayType, U32 } from '../../ir/types.js';
import { fromWords, toWords, usedWords } from '../../memory/words.js';
import { variablesRead, variablesSet } from '../../passes/lower/cut/facts.js';
import type { Cut, Phase } from '../../passes/lower/cut/index.js';
import { SavedInParts } from './saved-arrays.js';
import { MAX_RESTORED_WORDS, type Extended } from './arguments.js';

/** A uniform for each scalar that the schedule gives the phase, and the declarations that read them. */
export function scheduleValues(
  { common }: Phase,
  taken: readonly Variable[],
): { uniforms: Variable[]; opening: Block } {
  const uniforms: Variable[] = [];
  const opening = common.map((variable) => {
    const parts = scalarsOf(read(variable)).map(({ type }) => {
      let { name } = variable;
      while ([...taken, ...uniforms].some((other) => other.name === name)) name += '2';
      uniforms.push({ name, type, space: 'uniform', span: variable.span });
      return read(uniforms[uniforms.length - 1]);
    });
    return declare(variable, parts.length === 1 ? parts[0] : construct(variable.type, parts));
  });
  return { uniforms, opening };
}

/** A pass captures whole elements, so variables share a buffer only with those that the same phases change. */
export class SavedVariables {
  /** Each has an array of words for every thread. */
  readonly buffers: Variable[] = [];
  /** For each of the variable's `usedWords`. */
  private readonly places = new Map<Variable, Place[]>();

  readonly inParts = new Map<Variable, SavedInParts>();

  constructor(cut: Cut, marker: Variable, extended: Extended) {
    for (const group of groupsOf(cut)) {
      if (extended.parts && wordsIn(group) > MAX_RESTORED_WORDS) {
        const together = new SavedInParts(group, marker, extended);
        for (const variable of group) this.inParts.set(variable, together);
        continue;
      }
      for (const variable of group) this.places.set(variable, []);
      const owners = group.flatMap((variable) => usedWords(variable.type).map(() => variable));
      while (owners.length > 0) {
        const chunk = owners.splice(0, MAX_CAPTURED_WORDS);
        const { name, span } = chunk[0];
        const type = arrayType(arrayType(U32, chunk.length));
        const buffer: Variable = { name: `saved_${name}`, type, space: 'buffer', span };
        const element = elementAt(buffer, read(marker));
        chunk.forEach((variable, word) => this.places.get(variable)!.push(extend(element, safeIndex(word))));
        this.buffers.push(buffer);
      }
    }
  }

  /** Declares those that the phase uses. */
  restore({ body, restores }: Phase): Block {
    const used = variablesUsed(body);
    const whole = used.flatMap((variable) => {
      const places = this.places.get(variable);
      if (!places) return [];
      const { type } = variable;
      const words = usedWords(type);
      return declare(
        variable,
        restores.includes(variable) ? fromWords(type, (word) => load(places[words.indexOf(word)])) : zero(type),
      );
    });
    return [...whole, ...this.partsOf(used).flatMap((each) => each.declare(restores))];
  }

  save({ saves, span }: Phase): Block {
    const whole = saves.flatMap((variable) => {
      const places = this.places.get(variable);
      return places ? toWords(read(variable)).map((value, k) => storeTo(places[k], value, span)) : [];
    });
    return [...whole, ...this.partsOf(saves).flatMap((each) => each.save(span))];
  }

  partsOf(variables: Iterable<Variable> = this.inParts.keys()): SavedInParts[] {
    return [...new Set([...variables].flatMap((variable) => this.inParts.get(variable) ?? []))];
  }
}

const variablesUsed = (body: Block): Variable[] => [...variablesSet(body, variablesRead(body))];

/** Infinity if a `Const` sizes one. */
const wordsIn = (group: readonly Variable[]): number => group.reduce((sum, { type }) => sum + scalarCount(type), 0);

/** Variables that the same phases change go together. So do those of a phase that would run out of samplers. */
function groupsOf({ saved, phases }: Cut): Set<Variable[]> {
  const savers = new Map<Variable, number[]>();
  [...phases.values()].forEach(({ saves }, index) => saves.forEach((variable) => addTo(savers, variable, index)));
  const byKey = new Map<unknown, Variable[]>();
  const isLarge = (group: Variable[]): boolean => wordsIn(group) > MAX_RESTORED_WORDS;
  const groups = new Map<Variable, Variable[]>();
  for (const variable of saved) {
    const key = isLarge([variable]) ? variable : String(savers.get(variable));
    addTo(byKey, key, variable);
    groups.set(variable, byKey.get(key)!);
  }
  for (const { body } of phases.values()) {
    const used = [...new Set(variablesUsed(body).map((variable) => groups.get(variable) ?? []))].filter(
      (group) => !isLarge(group),
    );
    const buffers = used.reduce((sum, group) => sum + Math.ceil(wordsIn(group) / MAX_CAPTURED_WORDS), 0);
    if (buffers <= MAX_RESTORED_WORDS / MAX_CAPTURED_WORDS) continue;
    const merged = used.flat();
    for (const variable of merged) groups.set(variable, merged);
  }
  return new Set(groups.values());
}
