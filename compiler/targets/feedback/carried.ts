// What a phase gets from outside: the schedule's values, as uniforms, and the thread's saved variables, from scratch memory.
import { MAX_CAPTURED_WORDS } from '../../../runtime/webgl2/program.js';
import { construct, extend, load, read, zero } from '../../ir/build.js';
import { addTo } from '../../ir/collections.js';
import type { Block, Place, Variable } from '../../ir/nodes.js';
import { scalarsOf } from '../../ir/scalars-of.js';
import { declare, elementAt, safeIndex, storeTo } from '../../ir/statements.js';
import { arrayType, U32 } from '../../ir/types.js';
import { fromWords, strideInWords, toWords, usedWords } from '../../memory/words.js';
import { variablesRead, variablesSet } from '../../passes/lower/cut/facts.js';
import type { Cut, Phase } from '../../passes/lower/cut/index.js';
import { assertFewWords } from './refusals.js';
import { hasConstLength } from '../../ir/formulas.js';
import { SavedArray } from './saved-arrays.js';
import type { Extended } from './arguments.js';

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

  readonly arrays = new Map<Variable, SavedArray>();

  constructor({ saved, phases }: Cut, marker: Variable, extended: Extended) {
    const groups = new Map<string, Variable[]>();
    let total = 0;
    for (const variable of saved) {
      if (hasConstLength(variable.type)) {
        this.arrays.set(variable, new SavedArray(variable, marker, extended));
        continue;
      }
      total += strideInWords(variable.type);
      assertFewWords(
        `What a thread keeps across a barrier or scattering loop, with '${variable.name}',`,
        total,
        variable.span,
      );
      const key = [...phases.values()].map(({ saves }) => Number(saves.includes(variable))).join('');
      addTo(groups, key, variable);
      this.places.set(variable, []);
    }
    for (const group of groups.values()) {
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
    return [...variablesSet(body, variablesRead(body))].flatMap((variable) => {
      if (!this.places.has(variable)) return this.arrays.get(variable)?.declare(restores.includes(variable)) ?? [];
      const { type } = variable;
      const [places, words] = [this.places.get(variable)!, usedWords(type)];
      return declare(
        variable,
        restores.includes(variable) ? fromWords(type, (word) => load(places[words.indexOf(word)])) : zero(type),
      );
    });
  }

  save({ saves, span }: Phase): Block {
    return saves.flatMap((variable) => {
      const places = this.places.get(variable);
      if (!places) return this.arrays.get(variable)!.save(span);
      return toWords(read(variable)).map((value, k) => storeTo(places[k], value, span));
    });
  }
}
