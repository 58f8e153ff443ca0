// Branches, loops and jumps. Every loop ends within a few iterations.
import { code, joined, optional, type Code } from './code.js';
import { condition } from './conditions.js';
import { holdingReference } from './declarations.js';
import { bits, small, typed } from './numbers.js';
import { hasList, list } from './places.js';
import { plus, scalar, type Range, type Scope } from './scope.js';
import { statements } from './statements.js';

const canJump = (scope: Scope): boolean => scope.jumps.length > 0 || scope.leave !== undefined;

function jump(scope: Scope): Code {
  return scope.dice.choose(
    [scope.jumps.length > 0 && 5, () => code`${scope.dice.pick(scope.jumps)};`],
    [scope.leave !== undefined && 1, () => scope.leave!(scope)],
  );
}

/** Statements that end, `percent` times in a hundred, with a jump. */
function body(scope: Scope, percent = 3): Code {
  const first = statements(scope, 3);
  return canJump(scope) && scope.dice.chance(percent) ? code`${first}${optional(jump(scope))}` : first;
}

function branch(scope: Scope): Code {
  const test = scope.dice.chance(15) ? small(scope, 2) : condition(scope, 2);
  const then = body(scope, 30);
  if (scope.dice.chance(50)) return optional(code`if (${test}) {\n${then}}`, then);
  const head = scope.dice.chance(25) ? code`else if (${condition(scope, 1)})` : 'else';
  const otherwise = body(scope, 15);
  return optional(code`if (${test}) {\n${then}} ${head} {\n${otherwise}}`, then, otherwise);
}

function loop(outer: Scope): Code {
  const { dice } = outer;
  const [k, label] = [dice.name('k'), dice.name('loop')];
  const looping = plus(outer, 'jumps', 'break', 'continue', `break ${label}`, `continue ${label}`);
  const inner = { ...looping, loopDepth: outer.loopDepth + 1 };
  const counting = (range: Range): Scope => plus(inner, 'scalars', { text: k, type: 'i32', range, writable: false });
  const limit = (): Code => (dice.chance(50) ? code`${dice.int(1, 4)}` : code`(${bits(outer, 1)} & 3)`);
  const form = (scope: Scope, around: (inside: Code) => Code): Code => {
    const guard = dice.chance(40) ? optional(code`if (${condition(scope, 1)}) {\n${jump(scope)}\n}`) : '';
    const inside = dice.chance(50) ? code`${guard}${body(scope)}` : code`${body(scope)}${guard}`;
    return optional(around(inside), inside);
  };
  const counted = (range: Range, head: Code): Code => form(counting(range), (it) => code`${label}: ${head} {\n${it}}`);
  const manual = (open: Code, close: Code): Code =>
    form(counting([1, 4]), (it) => code`{\nlet ${k} = 0;\n${label}: ${open}\n${it}${close}\n}`);
  const overList = (): Code => {
    const source = list(outer, false, 1);
    if (source.base) return counted([0, 3], code`for (let ${k} = 0; ${k} < 4; ${k}++)`);
    const scope = plus(holdingReference(inner, true), 'scalars', scalar(k, source.type, false));
    return form(scope, (it) => code`${label}: for (const ${k} of ${source.text}) {\n${it}}`);
  };
  return dice.choose(
    [4, () => counted([0, 3], code`for (let ${k} = 0; ${k} < ${limit()}; ${k}++)`)],
    [1, () => counted([0, 4], code`for (let ${k} = 0; ${k} <= ${limit()}; ${k} += 2)`)],
    [1, () => counted([-1, 4], code`for (let ${k} = ${limit()}; ${k} >= ${dice.int(-1, 1)}; --${k})`)],
    [1, () => counted([1, 8], code`for (let ${k} = 8; ${k} > 0 && ${condition(outer, 1)}; ${k} >>= 1)`)],
    [1, () => counted([0, 2], code`for (let ${k} = 0; ${k} < 3; ${k}++, ${bits(outer, 2)})`)],
    [1, () => manual(code`while (${k}++ < ${limit()}) {`, code`}`)],
    [1, () => manual(code`while (true) {\nif (++${k} > 3) break;`, code`}`)],
    [2, () => manual(code`do {\n${k}++;`, code`} while (${condition(outer, 1)} && ${k} < 3);`)],
    [hasList(outer, false) && 2, overList],
  );
}

function selection(outer: Scope): Code {
  const { dice } = outer;
  const scope = plus(outer, 'jumps', 'break');
  const subject = dice.chance(70) ? code`${bits(outer, 1)} & 3` : code`${typed(outer, 'i32', 1)} % 3`;
  const labels = ['default', 'case 0', 'case 1', 'case 2', 'case -1'];
  const clauses = dice.many(dice.int(2, 4), () => {
    const [label] = labels.splice(dice.int(0, labels.length - 1), 1);
    if (dice.chance(20)) return optional(code`${label}:`);
    return optional(code`${label}: {\n${statements(scope, 2)}${dice.chance(55) ? optional(jump(scope)) : ''}}`);
  });
  return optional(code`switch (${subject}) {\n${joined(clauses, '')}}`);
}

function labelled(outer: Scope): Code {
  const label = outer.dice.name('block');
  const scope = plus(outer, 'jumps', `break ${label}`);
  const inside = code`${branch(scope)}${body(scope)}`;
  return optional(code`${label}: {\n${inside}}`, inside);
}

export function controlFlow(scope: Scope): Code {
  return scope.dice.choose(
    [4, () => branch(scope)],
    [scope.loopDepth < 3 && 5, () => loop(scope)],
    [2, () => selection(scope)],
    [1, () => labelled(scope)],
    [canJump(scope) && 2, () => optional(code`if (${condition(scope, 1)}) {\n${jump(scope)}\n}`)],
  );
}
