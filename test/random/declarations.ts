// Statements that bring something into scope.
import { code, joined, optional, type Code, type Part } from './code.js';
import { condition } from './conditions.js';
import { bits, integer, typed, wrapped } from './numbers.js';
import { freshItem, hasItem, hasList, item, list } from './places.js';
import { lengthText, plus, scalar, type Helper, type Scope, type Width } from './scope.js';
import { statements } from './statements.js';
import { vector } from './vectors.js';

export interface Declared {
  readonly text: Code;
  readonly scope: Scope;
  /** Expressions that show what became of it. They are folded into the digest where its scope ends. */
  readonly shown?: readonly string[];
}

const fieldsOf = (name: string): string[] => ['a', 'b', 'xs[1]', 'inner.c'].map((field) => `${name}.${field}`);
const listOf = (scope: Scope, length: number, make: () => Part): Code => joined(scope.dice.many(length, make), ', ');

function variable(scope: Scope): Declared {
  const { dice } = scope;
  const name = dice.name('v');
  const type = dice.pick<Width>(['i32', 'u32']);
  const value = typed(scope, type, 2);
  // Without one, a u32 that is tested `>= 0` may be taken for a signed counter.
  const annotation = type === 'i32' && value.type === type && dice.chance(50) ? '' : `: ${type}`;
  const text = code`let ${name}${annotation} = ${value};`;
  return { text, scope: plus(scope, 'scalars', scalar(name, type, true)), shown: [name] };
}

function fixedValue(scope: Scope): Declared {
  const name = scope.dice.name('n');
  const value = integer(scope, 3);
  const declared = { text: name, type: value.type, range: value.range, writable: false };
  return { text: code`const ${name} = ${value};`, scope: plus(scope, 'scalars', declared), shown: [name] };
}

function counter(scope: Scope): Declared {
  const name = scope.dice.name('count');
  return { text: code`let ${name} = ${scope.dice.int(0, 3)};`, scope: plus(scope, 'counters', name), shown: [name] };
}

function flag(scope: Scope): Declared {
  const name = scope.dice.name('flag');
  const text = code`let ${name} = ${condition(scope, 1)};`;
  return { text, scope: plus(scope, 'flags', name), shown: [`i32(${name})`] };
}

function localList(scope: Scope): Declared {
  const { dice } = scope;
  const [name, type, length] = [dice.name('list'), dice.pick<Width>(['i32', 'u32']), dice.int(2, 5)];
  const text = dice.chance(40)
    ? code`const ${name} = array<${type}>(${lengthText(scope, length)});`
    : code`const ${name}: FixedArray<${type}, ${length}> = [${listOf(scope, length, () => typed(scope, type, 1))}];`;
  const shown = dice.many(length, (k) => `${name}[${k}]`);
  return { text, scope: plus(scope, 'lists', { text: name, type, length, writable: true }), shown };
}

function localVector(scope: Scope): Declared {
  const { dice } = scope;
  const [name, type, length] = [dice.name('vector'), dice.pick<Width>(['i32', 'u32']), dice.int(2, 4)];
  return {
    text: code`let ${name} = ${vector(scope, type, length, 1)};`,
    scope: plus(scope, 'vectors', { text: name, type, length, writable: true }),
    shown: dice.many(length, (k) => `${name}.${'xyzw'[k]}`),
  };
}

function grid(scope: Scope): Declared {
  const name = scope.dice.name('grid');
  const row = (): Code => code`[${listOf(scope, 2, () => typed(scope, 'i32', 0))}]`;
  const rows = ['0', `${scope.digest} & 1`].map((at) => ({ text: `${name}[${at}]`, length: 2, writable: true }));
  return {
    text: code`const ${name}: FixedArray<FixedArray<i32, 2>, 2> = [${listOf(scope, 2, row)}];`,
    scope: plus(scope, 'lists', ...rows.map((each) => ({ ...each, type: 'i32' as const }))),
    shown: [`${name}[0][1]`, `${name}[1][0]`],
  };
}

function localItems(scope: Scope): Declared {
  const name = scope.dice.name('local');
  if (scope.dice.chance(60)) {
    const text = code`const ${name}: Item = ${freshItem(scope)};`;
    return { text, scope: plus(scope, 'items', { text: name, writable: true }), shown: fieldsOf(name) };
  }
  return {
    text: code`const ${name}: FixedArray<Item, 2> = [${listOf(scope, 2, () => freshItem(scope))}];`,
    scope: plus(scope, 'itemLists', { text: name, length: 2, writable: true }),
    shown: [...fieldsOf(`${name}[0]`), `${name}[1].a`],
  };
}

export function holdingReference(scope: Scope, writable: boolean): Scope {
  return { ...scope, replacing: writable || scope.replacing === 'none' ? 'none' : 'fresh' };
}

function reference(scope: Scope): Declared {
  const name = scope.dice.name('ref');
  const target = item(scope, false, 1);
  const writable = target.writable && scope.dice.chance(60);
  return {
    text: code`const ${name} = ${target.text};`,
    scope: plus(holdingReference(scope, writable), 'items', { text: name, writable }),
    shown: fieldsOf(name),
  };
}

function destructured(scope: Scope): Declared {
  const { dice } = scope;
  const [first, second] = [dice.name('n'), dice.name('n')];
  const declared = (text: Code, ...types: Width[]): Declared => ({
    text,
    scope: plus(scope, 'scalars', scalar(first, types[0], false), scalar(second, types[1], false)),
    shown: [first, second],
  });
  const source = list(scope, false, 1);
  if (!source.base && dice.chance(50)) {
    return declared(code`const [${first}, ${second}] = ${source.text};`, source.type, source.type);
  }
  return declared(code`const { a: ${first}, inner: { d: ${second} } } = ${item(scope, false, 1).text};`, 'i32', 'u32');
}

/** A function of its own, or with `captures` an arrow function that can change the variables around it. */
export function helper(outer: Scope, captures: boolean): Declared {
  const { dice } = outer;
  const name = dice.name(captures ? 'closure' : 'helper');
  const returns = dice.pick<Width>(['i32', 'u32']);
  const parameters: Helper['parameters'] = dice.many(dice.int(1, 3), () =>
    dice.pick(['i32', 'i32', 'u32', 'u32', 'item', 'list'] as const),
  );
  const digest = dice.name('digest');
  const leave = (at: Scope): Code => code`return ${wrapped(code`(${bits(at, 1)} ^ ${digest})`, returns)};`;
  let scope: Scope = { ...outer, digest, leave, jumps: [], loopDepth: 2, replacing: 'none', fuel: { left: 3 } };
  // Calls are inlined, so a long chain of them would grow fast.
  scope = plus({ ...scope, helpers: outer.helpers.slice(0, 1) }, 'scalars', scalar(digest, 'i32', true));
  const declarations = parameters.map((kind) => {
    const text = dice.name('p');
    if (kind === 'item') scope = plus(scope, 'items', { text, writable: true });
    else if (kind === 'list') scope = plus(scope, 'lists', { text, type: 'i32', length: 3, writable: true });
    else scope = plus(scope, 'scalars', scalar(text, kind, true));
    return `${text}: ${{ item: 'Item', list: 'FixedArray<i32, 3>', i32: 'i32', u32: 'u32' }[kind]}`;
  });
  const signature = `(${declarations.join(', ')}): ${returns}`;
  const body = code`{\nlet ${digest}: i32 = ${dice.int(0, 9)};\n${statements(scope, 3)}${leave(scope)}\n}`;
  const text = captures ? code`const ${name} = ${signature} => ${body};` : code`function ${name}${signature} ${body}`;
  return { text, scope: plus(outer, 'helpers', { name, parameters, returns }) };
}

export function declaration(scope: Scope): Declared {
  const declared = scope.dice.choose(
    [6, () => variable(scope)],
    [4, () => fixedValue(scope)],
    [3, () => counter(scope)],
    [2, () => flag(scope)],
    [3, () => localList(scope)],
    [3, () => localVector(scope)],
    [1, () => grid(scope)],
    [3, () => localItems(scope)],
    [hasItem(scope, false) && 5, () => reference(scope)],
    [hasItem(scope, false) && hasList(scope, false) && 1, () => destructured(scope)],
    [scope.loopDepth === 0 && 1, () => helper(scope, true)],
  );
  return { ...declared, text: optional(declared.text) };
}
