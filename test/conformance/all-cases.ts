/// <reference types="vite/client" />
import { nameCases, type Case, type NamedCase } from './case.js';

const modules = import.meta.glob<Case[]>('./*.cases.ts', { import: 'default' });

export const TOPICS: readonly string[] = Object.keys(modules).map((path) =>
  path.slice('./'.length, -'.cases.ts'.length),
);

export async function loadTopic(topic: string): Promise<NamedCase[]> {
  if (!TOPICS.includes(topic))
    throw new RangeError(`There is no topic "${topic}". The topics are ${TOPICS.join(', ')}.`);
  return nameCases(topic, await modules[`./${topic}.cases.ts`]());
}

/** Every topic's cases. `TOPIC=a,b` in the environment narrows them to those topics. */
export async function loadCases(): Promise<NamedCase[]> {
  const wanted = process.env.TOPIC?.split(',');
  const cases: NamedCase[] = [];
  for (const topic of TOPICS) if (wanted?.includes(topic) ?? true) cases.push(...(await loadTopic(topic)));
  return cases;
}
