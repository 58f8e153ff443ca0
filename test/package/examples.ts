// The code blocks of the manual that are whole files: those whose first line is a comment with a file's name.
import { readFileSync } from 'node:fs';
import { join } from 'pathe';
import { packageDirectory } from '../../compiler/tools/disk.js';

export interface Example {
  name: string;
  text: string;
  /** From a first line such as `// main.ts (browser)`. */
  mark?: 'browser' | 'fails';
}

export function examplesOf(page: string): Example[] {
  const markdown = readFileSync(join(packageDirectory, page), 'utf8');
  const blocks = markdown.matchAll(
    /^```(?:ts|typescript|js)\n(\/\/ ([\w./-]+\.[jt]s)(?: \((browser|fails)\))?\n[^]*?)^```/gm,
  );
  return [...blocks].map(([, text, name, mark]) => ({ name, text, mark: mark as Example['mark'] }));
}

export const isMain = ({ name }: Example) => /(^|\/)main[\w-]*\.[jt]s$/.test(name);

const squeeze = (text: string) => text.replace(/\s+/g, '');

/** What the example's `// prints:` comments promise, but the output lacks. */
export function missingOutput({ text }: Example, output: string): string[] {
  const promised = [...text.matchAll(/\/\/ prints: (.*)/g)].map(([, line]) => line);
  return promised.filter((line) => !squeeze(output).includes(squeeze(line)));
}
