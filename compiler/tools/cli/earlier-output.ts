// Which files of an output folder a build wrote, and so may replace or remove.
import { createHash } from 'node:crypto';
import { basename, dirname, join, relative } from 'pathe';
import { globSync } from 'tinyglobby';
import type { Reflection } from '../../output/reflection.js';
import { disk } from '../disk.js';
import { InputError } from '../inputs.js';

const RECORD_NAME = '.typekernel.json';
const RECORD_VERSION = 1;

interface OutputRecord {
  readonly version: number;
  /** A hash of each file as it was written, by its path within the folder. */
  readonly files: Readonly<Record<string, string>>;
}

/** Git may have changed the line endings since. */
const hashOf = (text: string): string =>
  createHash('sha256').update(text.replaceAll('\r\n', '\n')).digest('hex').slice(0, 16);

function readJson<T>(path: string): Partial<T> {
  try {
    return Object(JSON.parse(disk.readFile(path) ?? ''));
  } catch {
    return {};
  }
}

export class EarlierOutput {
  readonly recordPath: string;
  private readonly hashes: Map<string, string>;

  private unrecorded?: ReadonlySet<string>;

  /** `candidates` are all the files that will be asked about. */
  constructor(
    private readonly out: string,
    private readonly candidates: readonly string[],
  ) {
    this.recordPath = join(out, RECORD_NAME);
    const { version = 0, files } = readJson<OutputRecord>(this.recordPath);
    if (disk.fileExists(this.recordPath) && (version !== RECORD_VERSION || !files)) {
      const name = relative(process.cwd(), this.recordPath);
      throw new InputError(`${name} is damaged, or from a newer typekernel. Delete it, or give another --out.`);
    }
    this.hashes = new Map(Object.entries(files ?? {}).map(([name, hash]) => [join(out, name), hash]));
  }

  /** Whether a build wrote this file, and nobody has changed it since. */
  owns(path: string): boolean {
    const hash = this.hashes.get(path);
    if (hash !== undefined) return hash === hashOf(disk.readFile(path) ?? '');
    return (this.unrecorded ??= unrecordedOutput(this.candidates)).has(path);
  }

  /** The record's text after a build. Several builds may share a folder, so the files of others stay in it. */
  recordAfter(written: ReadonlyMap<string, string>, removed: readonly string[]): string {
    const hashes = new Map([...this.hashes].filter(([path]) => disk.fileExists(path) && !removed.includes(path)));
    for (const [path, text] of written) hashes.set(path, hashOf(text));
    const entries = [...hashes].map(([path, hash]) => [relative(this.out, path), hash]).sort();
    const record: OutputRecord = { version: RECORD_VERSION, files: Object.fromEntries(entries) };
    return `${JSON.stringify(record, undefined, 2)}\n`;
  }
}

/** The shaders and reflection JSON that a build put in a directory, going by that JSON. */
export function kernelFilesIn(directory: string): string[] {
  return globSync('*.json', { cwd: directory, absolute: true }).flatMap((path) => {
    const { version, format, uniformSize, targets = {} } = readJson<Reflection>(path);
    if (!version || !format || !uniformSize) return [];
    return [
      path,
      ...Object.values(targets).flatMap(({ files }) => files.map((name) => join(directory, basename(name)))),
    ];
  });
}

/** A module's script, source map and types come together, and the map holds a source that seems to lie beside it. */
function isBuiltModule(path: string): boolean {
  const [, stem, ofTypes, format = ofTypes] = /^(.*?)\.(?:d\.(m?)ts|(m?)js(?:\.map)?)$/.exec(path) ?? [];
  if (stem === undefined) return false;
  const script = `${stem}.${format}js`;
  const { sources, sourcesContent } = readJson<{ sources: string[]; sourcesContent: string[] }>(`${script}.map`);
  return (
    !!disk
      .readFile(script)
      ?.trimEnd()
      .endsWith(`//# sourceMappingURL=${encodeURIComponent(basename(script))}.map`) &&
    !!sourcesContent &&
    !!sources?.some((source) => source.startsWith(`${basename(stem)}.`)) &&
    disk.fileExists(`${stem}.d.${format}ts`)
  );
}

/** For a folder with no record, as version 0.1 left it. Each file is known by the others that a build wrote with it. */
function unrecordedOutput(candidates: readonly string[]): Set<string> {
  const modules = candidates.filter(isBuiltModule);
  // JSON files and declarations were copied as they are, for the modules that import them.
  const copies = modules.flatMap((path) =>
    [...(path.endsWith('.map') ? '' : (disk.readFile(path) ?? '')).matchAll(/["'](\.\.?\/[^"'\n]+)["']/g)]
      .map(([, specifier]) => join(dirname(path), specifier))
      .map((imported) => (disk.fileExists(imported) ? imported : imported.replace(/\.(m?)js$/, '.d.$1ts')))
      .filter((imported) => /\.(json|cts|cjs|d\.m?ts)$/.test(imported)),
  );
  const directories = new Set(candidates.map((path) => dirname(path)));
  return new Set([...modules, ...copies, ...[...directories].flatMap(kernelFilesIn)]);
}
