import { readFileSync } from 'node:fs';

const lines = readFileSync(new URL('faults.kernel.ts', import.meta.url), 'utf8').split('\n');

export const FILE = 'test/cpu/faults.kernel.ts';

/** The place in faults.kernel.ts that ends in `// @mark`. */
export function at(mark: string) {
  const line = lines.findIndex((text) => text.endsWith(`// @${mark}`)) + 1;
  if (line === 0) throw new Error(`No line is marked @${mark}`);
  return { file: FILE, line };
}
