import { code, orElse, type Code } from './code.js';
import { fractionTest } from './fractions.js';
import { integer, small } from './numbers.js';
import type { Scope } from './scope.js';
import { vectorTest } from './vectors.js';

/** TypeScript takes `a < ((b > (c)) ? …` for a call with a type argument. It never does so before a plus. */
const unambiguous = (operator: string): string => (operator === '>' ? '> +' : operator);

export function condition(scope: Scope, depth: number): Code {
  const { dice, flags } = scope;
  const comparison = (): string => dice.pick(['<', '<=', '>', '>=', '<', '>', '===', '!==']);
  const combined = (): Code => {
    const [a, b] = [condition(scope, depth - 1), condition(scope, depth - 1)];
    return orElse(code`(${a} ${dice.pick(['&&', '||', '&&', '||', '===', '!=='])} ${b})`, a, b);
  };
  const text = dice.choose(
    [7, () => code`(${integer(scope, depth)} ${unambiguous(comparison())} ${integer(scope, depth - 1)})`],
    [2, () => code`(${small(scope, depth)} ${comparison()} ${dice.int(0, 4)})`],
    [1, () => code`(!${small(scope, depth)})`],
    [flags.length > 0 && 2, () => code`${dice.pick(flags)}`],
    [depth > 0 && 1, () => (dice.chance(50) ? vectorTest(scope) : fractionTest(scope))],
    [depth > 0 && 3, combined],
    [depth > 0 && 1, () => code`(!${condition(scope, depth - 1)})`],
  );
  return orElse(text, 'true', 'false');
}
