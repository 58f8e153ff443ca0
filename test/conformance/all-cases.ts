/// <reference types="vite/client" />
import { nameCases, type Case, type NamedCase } from './case.js';

const modules = import.meta.glob<Case[]>('./*.cases.ts', { import: 'default' });

/** Every topic's cases. `TOPIC=a,b` in the environment narrows them to those topics. */
export async function loadCases(): Promise<NamedCase[]> {
  const wanted = process.env.TOPIC?.split(',');
  const cases: NamedCase[] = [];
  for (const [path, load] of Object.entries(modules)) {
    const topic = path.slice('./'.length, -'.cases.ts'.length);
    if (!wanted || wanted.includes(topic)) cases.push(...nameCases(topic, await load()));
  }
  return cases;
}
