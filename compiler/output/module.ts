import remapping from '@jridgewell/remapping';
import { dirname, relative } from 'pathe';
import { layoutOf } from '../analysis/layout.js';
import type { CompiledFile } from '../compiler.js';
import type { Built } from '../front/result.js';
import { transpile, type Relink } from '../front/workspace/transpile.js';
import type { Span } from '../ir/span.js';
import type { EmittedKernel } from '../pipeline.js';
import type { Script } from '../targets/target.js';
import { literal, properties, propertyKey } from './literal.js';
import { MappedText, type SourceMap } from './mapped-text.js';
import { refusalOf } from './reflection.js';

export interface GeneratedModule {
  readonly code: string;
  /** Its sources are relative to the kernel file's directory. */
  readonly map: SourceMap;
}

/** The kernel file as TypeScript, with each kernel and struct replaced by its compiled form, and all else as it was. */
export function typeScriptModule(file: CompiledFile): GeneratedModule {
  return new ModuleWriter(file).write();
}

/** The same as JavaScript. */
export function javaScriptModule(file: CompiledFile, relink?: Relink): GeneratedModule {
  const typed = typeScriptModule(file);
  const { code, map } = transpile(typed.code, file.source.path, relink);
  return { code, map: { ...remapping([map, JSON.stringify(typed.map)], () => null) } as SourceMap };
}

class ModuleWriter {
  private readonly output: MappedText;
  private readonly runtime: string;

  constructor(private readonly file: CompiledFile) {
    this.output = new MappedText(({ path }) => relative(dirname(file.source.path), path));
    this.runtime = 'typekernel';
    while (file.outline.bindings.has(this.runtime)) this.runtime += '_';
  }

  write(): GeneratedModule {
    const { source, sites } = this.file;
    // The import joins the first line after any shebang, so it is evaluated first and moves no line.
    let copied = /^#!.*\r?\n/.exec(source.text)?.[0].length ?? 0;
    this.output.copy(source, 0, copied);
    if (sites.length > 0) this.output.write(`import * as ${this.runtime} from 'typekernel/compiled'; `, source, copied);
    for (const { span, value } of sites) {
      this.output.copy(source, copied, span.start);
      this.value(value, span);
      copied = span.end;
    }
    this.output.copy(source, copied, source.text.length);
    return { code: this.output.text, map: this.output.toMap() };
  }

  private value(value: Built, site: Span): void {
    switch (value.kind) {
      case 'data':
        return this.text(literal(value.value), site);
      case 'struct':
        return this.text(`/* @__PURE__ */ ${this.runtime}.defineStruct(${literal(layoutOf(value.type))})`, site);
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
        return this.kernel(emitted, site);
      }
    }
  }

  private member(key: string, value: Built, site: Span): void {
    this.text(key, site);
    this.value(value, site);
    this.text(', ', site);
  }

  private kernel({ described, outputs, refusals }: EmittedKernel, site: Span): void {
    const refused = Object.fromEntries([...refusals].map(([name, refusal]) => [name, refusalOf(refusal)]));
    const data = properties({ ...described, refusals: refused });
    this.text(`/* @__PURE__ */ ${this.runtime}.defineKernel({\n${data},\nprograms: {\n`, site);
    for (const [name, { program }] of outputs) {
      if (!program) continue;
      this.text(`${name}: `, site);
      this.script(program, site);
      this.text(',\n', site);
    }
    this.text('} })', site);
  }

  private script({ code, mappings }: Script, site: Span): void {
    // A script counts on the standard globals, which the file may hide: `export const Map = struct<Map>()`.
    const used = new Set(code.match(/(?<![\w$.])(?:[A-Z]\w*|console|undefined|isNaN|isFinite)\b/g));
    const hidden = [...this.file.outline.bindings].filter((name) => used.has(name));
    // Calls within the script would otherwise keep a bundler from dropping an unused kernel.
    this.text(`/* @__PURE__ */ ((${hidden.join(', ')}) => (`, site);
    this.text(code.slice(0, mappings[0]?.offset), site);
    mappings.forEach(({ offset, span }, index) => this.text(code.slice(offset, mappings[index + 1]?.offset), span));
    this.text(`))(${hidden.map((name) => `globalThis.${name}`).join(', ')})`, site);
  }

  private text(text: string, { source, start }: Span): void {
    this.output.write(text, source, start);
  }
}
