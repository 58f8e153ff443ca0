// A kernel file as a module that runs. Each kernel and struct gives way to a call of a function that is added at the end,
// so the file's own lines stay where they were, and only they pass through TypeScript.
import remapping from '@jridgewell/remapping';
import { dirname, relative } from 'pathe';
import type { Layout } from '../../runtime/core/format.js';
import { memoize } from '../../runtime/core/layout.js';
import { layoutOf } from '../memory/layout.js';
import { isNarrowKind } from '../memory/narrow.js';
import type { CompiledFile } from '../compiler.js';
import type { Built, Capture } from '../front/result.js';
import { transpile, type Relink } from '../front/workspace/transpile.js';
import type { SourceText, Span } from '../ir/span.js';
import type { EmittedKernel } from '../pipeline.js';
import type { Script } from '../targets/target.js';
import { capturesCode } from './captures.js';
import { literal, properties, propertyKey } from './literal.js';
import { MappedText, type MappedCode, type SourceMap } from './mapped-text.js';
import { refusalOf } from './reflection.js';
import { SECTION_END, sectionStart } from './sections.js';
import { structCode } from './struct-code.js';
import { holdsUnion, layoutIn, scalarsIn } from './layout-text.js';
import { isWide } from '../ir/types.js';

/** The module as TypeScript. Its map's sources are relative to the kernel file's directory. */
export function typeScriptModule(file: CompiledFile): MappedCode {
  const writer = new ModuleWriter(file);
  return writer.withDefinitions(writer.ownCode());
}

/** The same as JavaScript. Throws a `DiagnosticError` if the file's other code is too deep for that. */
export function javaScriptModule(file: CompiledFile, relink?: Relink): MappedCode {
  const writer = new ModuleWriter(file, relink);
  const typed = writer.ownCode();
  const { code, map } = file.sources.withinStack(file.source.path, () =>
    transpile(typed.code, file.source.path, relink),
  );
  return writer.withDefinitions({ code, map: remapping([map, JSON.stringify(typed.map)], () => null) as SourceMap });
}

/** The runtime's functions that bring the packing which only some layouts need. */
const codecsFor = (layouts: readonly (Layout | undefined)[]): string[] => [
  ...(layouts.some(holdsUnion) ? ['withUnions'] : []),
  ...(layouts.flatMap(scalarsIn).some(isNarrowKind) ? ['withNarrow'] : []),
  ...(layouts.flatMap(scalarsIn).some(isWide) ? ['withWide'] : []),
];

class ModuleWriter {
  private readonly nameOf = memoize(({ path }: SourceText): string => relative(dirname(this.file.source.path), path));
  private output = new MappedText(this.nameOf);
  /** The name of the runtime's namespace, and the start of every other name that is added. */
  private readonly prefix: string;

  /** The modules whose constants a checked device looks at. */
  private readonly imports: string[] = [];

  constructor(
    private readonly file: CompiledFile,
    private readonly relink: Relink = (specifier) => specifier,
  ) {
    this.prefix = 'compiled$';
    while (file.source.text.includes(this.prefix)) this.prefix += '$';
  }

  ownCode(): MappedCode {
    const { source, sites } = this.file;
    let copied = 0;
    sites.forEach(({ span }, index) => {
      this.output.copy(source, copied, span.start);
      const lineBreaks = source.text.slice(span.start, span.end).replace(/[^\n]/g, '');
      this.text(`/* @__PURE__ */ ${this.prefix}${index}(${lineBreaks})`, span);
      copied = span.end;
    });
    this.output.copy(source, copied, source.text.length);
    return this.output.finish();
  }

  withDefinitions(ownCode: MappedCode): MappedCode {
    this.output = new MappedText(this.nameOf, ownCode);
    this.file.sites.forEach(({ span, value }, index) => {
      if (index === 0) this.text(`\nimport * as ${this.prefix} from 'typekernel/compiled';\n`, span);
      this.text(`function ${this.prefix}${index}() {\nreturn `, span);
      this.value(value, span);
      this.text(';\n}\n', span);
    });
    this.imports.forEach((from, index) => {
      const line = `import * as ${this.prefix}host${index} from ${from};\n`;
      this.text(sectionStart('cpu') + line + SECTION_END, this.file.sites[0].span);
    });
    return this.output.finish();
  }

  private value(value: Built, site: Span): void {
    switch (value.kind) {
      case 'data':
        return this.text(literal(value.value), site);
      case 'struct': {
        const layout = layoutOf(value.type);
        const data = codecsFor([layout]).reduceRight(
          (inner, name) => `${this.prefix}.${name}(${inner})`,
          literal(layout),
        );
        return this.text(`${this.prefix}.defineStruct(${data}, ${structCode(layout)})`, site);
      }
      case 'shaderFunction': {
        const code = this.file.shaderFunctions.find(({ name }) => name === value.caller.name);
        return this.text(`${this.prefix}.defineShaderFunction(${literal(code)})`, site);
      }
      case 'list':
        this.text('[', site);
        for (const item of value.items) this.member('', item, site);
        return this.text(']', site);
      case 'record':
        this.text('{ ', site);
        for (const [name, field] of value.fields) this.member(`${propertyKey(name)}: `, field, site);
        return this.text('}', site);
      case 'kernel': {
        const emitted = this.file.kernels.find(({ kernel }) => kernel === value.kernel);
        if (!emitted) throw new Error(`Kernel ${value.kernel.name} has errors, so its file has no module`);
        return this.kernel(emitted, value.captures, site);
      }
    }
  }

  private member(key: string, value: Built, site: Span): void {
    this.text(key, site);
    this.value(value, site);
    this.text(', ', site);
  }

  private kernel(
    { kernel, described, outputs, refusals }: EmittedKernel,
    captures: readonly Capture[],
    site: Span,
  ): void {
    const refused = Object.fromEntries([...refusals].map(([name, refusal]) => [name, refusalOf(refusal)]));
    const data = properties({ ...described, refusals: refused });
    const layouts = [...described.parameters.map(layoutIn), ...(described.columns ?? []).map(({ element }) => element)];
    const calls = [
      ...(described.signature ? ['takingObjects'] : []),
      ...(described.constants ? ['defineConstants'] : []),
      ...(described.parameters.some((parameter) => 'contents' in parameter) ? ['defineTables'] : []),
      ...(described.throws ? ['defineThrows'] : []),
      described.columns ? 'defineColumnsKernel' : 'defineKernel',
      ...(described.fastMath && described.parameters.some(({ kind }) => kind === 'image') ? ['withSamplers'] : []),
      ...(described.constants ? ['withConstants'] : []),
      ...new Set([...codecsFor(layouts), ...(kernel.wide ? ['withWide'] : [])]),
    ];
    this.text(`${calls.map((name) => `${this.prefix}.${name}(`).join('')}{\n${data},\nprograms: {\n`, site);
    for (const [name, { program }] of outputs) {
      if (!program) continue;
      this.text(`${sectionStart(name)}${name}: `, site);
      this.script(program, site);
      this.text(`,\n${SECTION_END}`, site);
    }
    this.text('},\n', site);
    if (captures.length > 0 && this.file.checkable && outputs.has('cpu'))
      this.text(sectionStart('cpu') + capturesCode(captures, this.namespaceOf.bind(this)) + SECTION_END, site);
    this.text(`}${')'.repeat(calls.length)}`, site);
  }

  private namespaceOf(specifier: string, attributes?: string): string {
    const from = `${literal(this.relink(specifier))}${attributes ? ` ${attributes}` : ''}`;
    if (!this.imports.includes(from)) this.imports.push(from);
    return `${this.prefix}host${this.imports.indexOf(from)}`;
  }

  private script({ code, mappings, wrappers = [] }: Script, site: Span): void {
    this.text(`${wrappers.map((name) => `${this.prefix}.${name}(`).join('')}(`, site);
    this.text(code.slice(0, mappings[0]?.offset), site);
    mappings.forEach(({ offset, span }, index) => this.text(code.slice(offset, mappings[index + 1]?.offset), span));
    this.text(')'.repeat(wrappers.length + 1), site);
  }

  private text(text: string, { source, start }: Span): void {
    this.output.write(text, source, start);
  }
}
