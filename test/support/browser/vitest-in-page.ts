// Stands in for `vitest` inside the page: the same `expect`, and a list of tests that Node asks to run one by one.
import { JestAsymmetricMatchers, JestChaiExpect, JestExtend, GLOBAL_EXPECT, getState, setState } from '@vitest/expect';
import * as chai from 'chai';

for (const plugin of [JestExtend, JestChaiExpect, JestAsymmetricMatchers]) chai.use(plugin);
export const expect: any = Object.assign(
  (value: unknown, message?: string) => chai.expect(value, message),
  chai.expect,
);
expect.getState = () => getState(expect);
expect.extend = (matchers: object) => (chai.expect as any).extend(expect, matchers);
setState({ assertionCalls: 0 }, expect);
Object.assign(globalThis, { [GLOBAL_EXPECT]: expect });

type Body = (...args: any[]) => unknown;
type Suite = { name: string; parent?: Suite } & Record<'beforeAll' | 'beforeEach' | 'afterEach' | 'afterAll', Body[]>;

const newSuite = (name: string, parent?: Suite): Suite => ({
  name,
  parent,
  beforeAll: [],
  beforeEach: [],
  afterEach: [],
  afterAll: [],
});
const lineage = (suite?: Suite): Suite[] => (suite ? [...lineage(suite.parent), suite] : []);

let current = newSuite('');
let whenFinished: Body[] = [];
const tests: { name: string; suite: Suite; body: Body }[] = [];

function withEach(define: (name: string, body: Body) => void) {
  const table = (spread: boolean) => (rows: any[]) => (name: string, body: Body) => {
    for (const row of rows) {
      const values = Array.isArray(row) ? row : [row];
      let next = 0;
      const title = name.replace(/%[sdij]|\$(\w+)/g, (_, key) => String(key ? row[key] : values[next++]));
      define(title, () => (spread ? body(...values) : body(row)));
    }
  };
  return Object.assign(define, { each: table(true), for: table(false) });
}

export const describe = withEach((name, body) => {
  const outer = current;
  current = newSuite(name, outer);
  body();
  current = outer;
});
export const test = withEach((name, body) => void tests.push({ name, suite: current, body }));
export const it = test;
export const beforeAll = (hook: Body) => current.beforeAll.push(hook);
export const beforeEach = (hook: Body) => current.beforeEach.push(hook);
export const afterEach = (hook: Body) => current.afterEach.push(hook);
export const afterAll = (hook: Body) => current.afterAll.push(hook);
export const onTestFinished = (hook: Body) => whenFinished.unshift(hook);

export const testNames = () =>
  tests.map(({ name, suite }) => [...lineage(suite).slice(1), { name }].map((part) => part.name).join(' > '));

async function runAll(hooks: Body[]) {
  for (const hook of hooks) await hook();
}

export async function runTest(index: number) {
  const { suite, body } = tests[index];
  const suites = lineage(suite);
  const stillNeeded = lineage(tests[index + 1]?.suite);
  whenFinished = [];
  try {
    await runAll(suites.flatMap(({ beforeAll }) => beforeAll.splice(0)));
    await runAll(suites.flatMap(({ beforeEach }) => beforeEach));
    await body();
  } finally {
    suites.reverse();
    await runAll([...suites.flatMap(({ afterEach }) => afterEach), ...whenFinished]);
    await runAll(suites.flatMap((ended) => (stillNeeded.includes(ended) ? [] : ended.afterAll)));
  }
}
