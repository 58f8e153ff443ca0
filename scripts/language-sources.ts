import { dirname, join } from 'pathe';
import { disk, packageDirectory } from '../compiler/tools/disk.js';

/** The module that compiler/language-sources.d.ts describes: the text of these files, and of all that they import. */
export function languageSourcesModule(entries = ['runtime/lang/index.ts', 'runtime/lang/wide/index.ts']): string {
  const read = (name: string): string => disk.readFile(join(packageDirectory, name)) ?? '';
  const names = new Set(entries);
  for (const name of names) {
    for (const [, stem] of read(name).matchAll(/ from '(\..*)\.js'/g)) names.add(join(dirname(name), `${stem}.ts`));
  }
  return `export default ${JSON.stringify(Object.fromEntries([...names].map((name) => [name, read(name)])))};\n`;
}
