// Moves kernels' programs into packs: a module for each backend, for the checker, and for each route of the primitives.
import type { TargetName } from '../../../targets/target.js';
import { addSegment, fromMap, GenMapping, toDecodedMap, toEncodedMap } from '@jridgewell/gen-mapping';
import { dirname, extname, join, relative } from 'pathe';
import { WEBGPU_ROUTES, type WebGpuRoute } from '../../../../runtime/primitives/routes.js';
import { addTo, cached } from '../../../ir/collections.js';
import type { MappedCode, SourceMap } from '../../../output/mapped-text.js';
import { keepTargets, sectionsIn } from '../../../output/sections.js';
import { BACKEND_TARGETS, backendsFor, importCore, packSpecifier } from '../stand-ins.js';
import { readGenerated, type KernelText } from './generated.js';
import { EXPAND, withSmallShaders } from './small-shaders.js';
import type { Module } from './survey.js';

/** A program, or the checked part of one, and the offset in its module from which it was cut. */
interface Piece {
  readonly slot: number;
  readonly code: string;
  readonly module: Module;
  readonly offset: number;
}

/** Where a kernel's WGSL goes: to those routes' packs, to the backend's, or nowhere else. */
export type WgslPlace = readonly WebGpuRoute[] | 'backend' | 'module';

const CHECKED = /^ {2}checked: \{$[^]*^ {2}\},\n/m;

export class Packs {
  /** By `KernelText.key`, so a kernel whose text is not the one that was surveyed keeps its programs. */
  private readonly moved = new Map<string, { slot: number; kept: string[] }>();
  private readonly pieces = new Map<string, Piece[]>();

  /** `index` is the runtime's index module, by the path that the bundler has for it. */
  constructor(
    private readonly index: string,
    private readonly targets: readonly TargetName[],
  ) {}

  move(module: Module, kernel: KernelText, wgsl: WgslPlace): void {
    const slot = this.moved.size;
    if (this.moved.has(kernel.key)) return;
    this.moved.set(kernel.key, { slot, kept: wgsl === 'module' ? ['wgsl'] : [] });
    for (const { target, body: text, start } of sectionsIn(kernel.programs)) {
      const body = target === 'wgsl' ? withSmallShaders(text) : text;
      const offset = kernel.offset + start;
      const add = (pack: string, code: string, at = offset): void =>
        void addTo(this.pieces, pack, { slot, code, module, offset: at });
      const checked = target === 'cpu' && CHECKED.exec(body);
      if (checked) add('checked', `cpu: {\n${checked[0]}},\n`, offset + checked.index - 1);
      if (target !== 'wgsl' || wgsl === 'backend') add(target, checked ? body.replace(CHECKED, '') : body);
      else if (wgsl !== 'module') for (const route of wgsl) add(route, body);
    }
  }

  /** For a kernel that the program never runs. One that has been moved stays so. */
  drop({ key }: KernelText): void {
    if (!this.moved.has(key)) this.moved.set(key, { slot: this.moved.size, kept: [] });
  }

  /** A kernel module without what was moved. Its lines stay where they are, for its source map. */
  without(id: string, code: string): string | undefined {
    const { prefix, sites = [] } = readGenerated(code) ?? {};
    let result = code;
    for (const { key, programs, offset } of sites.flatMap(({ kernels }) => kernels).reverse()) {
      const { slot, kept } = this.moved.get(key) ?? {};
      if (!kept) continue;
      const call = `${prefix}programs(${slot}, ${keepTargets(programs, kept)})`;
      result = result.slice(0, offset) + call + result.slice(offset + programs.length);
    }
    if (result === code) return undefined;
    const table = relative(dirname(id), join(dirname(this.index), `core/packs${extname(this.index)}`));
    return `${result}\nimport { programsAt as ${prefix}programs } from ${JSON.stringify(table.replace(/^(?!\.\.\/|\w:)/, './'))};\n`;
  }

  /** It lies beside core/packs.js. A backend's pack exports `createBackend`, and any other `add`. */
  module(pack: string): MappedCode {
    const pieces = this.pieces.get(pack) ?? [];
    const prefixes = new Set(
      pieces.flatMap(({ code, module: { built } }) => (code.includes(built!.prefix) ? built!.prefix : [])),
    );
    const head = [
      `import { addPrograms } from './packs.js';`,
      // The core itself imports a lone backend.
      backendsFor(this.targets).length > 1 || !this.targets.some((target) => target === pack)
        ? importCore('core/packs')
        : '',
      pieces.some(({ code }) => code.includes(EXPAND)) ? `import { ${EXPAND} } from './steps.js';` : '',
      ...[...prefixes].map((prefix) => `import * as ${prefix} from '../webgl2/parts.js';`),
      ...this.exportsOf(pack),
      'const programs = {\n',
    ].join('\n');
    return joined(head, pieces, '};\n', join(dirname(this.index), 'core'));
  }

  private exportsOf(pack: string): string[] {
    const backend = Object.keys(BACKEND_TARGETS).find((name) => BACKEND_TARGETS[name] === pack);
    if (!backend) return ['export const add = () => addPrograms(programs);'];
    const load = (name: string): string => `import('${packSpecifier(name, extname(this.index))}')`;
    const routes = pack === 'wgsl' ? WEBGPU_ROUTES.filter((route) => this.pieces.has(route)) : [];
    const loaders = `{ ${routes.map((route) => `${route}: () => ${load(route)}`).join(', ')} }`;
    return [
      `import { createBackend as open } from '../${backend}/index.js';`,
      routes.length > 0 ? `import { withRoutes } from '../primitives/routes.js';` : '',
      'export async function createBackend(options, found) {',
      'addPrograms(programs);',
      pack === 'cpu' && this.pieces.has('checked') ? `if (options.check) (await ${load('checked')}).add();` : '',
      routes.length > 0 ? `return withRoutes(await open(options, found), ${loaders});` : 'return open(options, found);',
      '}',
    ];
  }
}

const linesIn = (text: string): number => text.split('\n').length - 1;

/** Each line of a piece keeps what its module's source map says of it. */
function joined(head: string, pieces: readonly Piece[], tail: string, directory: string): MappedCode {
  const mapping = new GenMapping();
  const decoded = new Map<SourceMap, ReturnType<typeof toDecodedMap>>();
  let [code, line] = [head, linesIn(head)];
  for (const { slot, code: piece, module, offset } of pieces) {
    const { code: whole = '', map } = module.built!;
    const [first, count] = [linesIn(whole.slice(0, offset)), linesIn(piece)];
    if (map) {
      const { mappings, sources } = cached(decoded, map, () => toDecodedMap(fromMap(JSON.stringify(map))));
      const nameOf = (source: number): string => relative(directory, join(dirname(module.id), sources[source]!));
      mappings.slice(first, first + count).forEach((segments, k) => {
        for (const [column, source = 0, fromLine = 0, fromColumn = 0] of segments)
          addSegment(
            mapping,
            line + 1 + k,
            column,
            nameOf(source),
            fromLine,
            fromColumn,
            null,
            map.sourcesContent[source],
          );
      });
    }
    code += `${slot}: {\n${piece}},\n`;
    line += count + 2;
  }
  const { version, names, sources, sourcesContent, mappings } = toEncodedMap(mapping);
  return { code: code + tail, map: { version, names, sources, sourcesContent, mappings } as SourceMap };
}
