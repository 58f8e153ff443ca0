// `typekernel/compiler` reads the disk, so this takes the compiler from just below it, and hands it the files.
import { ts } from 'ts-morph';
import { Compiler, pipelineOptions } from '../../../compiler/compiler.js';
import { reportOf, warningOf } from '../../../compiler/diagnostics/report.js';
import { memoryFileSystem } from '../../../compiler/front/workspace/file-system.js';
import { kernelOutputs } from '../../../compiler/output/kernel-files.js';
import { typeScriptModule } from '../../../compiler/output/module.js';
import { messageOf } from '../shell/dom.js';
import type { Compiled, CompileReply } from './messages.js';

const [PACKAGE, MAIN] = ['/typekernel', '/project/main.kernel.ts'];

const LIBRARY = Object.entries(
  import.meta.glob<string>(['./runtime/lang/*.ts', './runtime/core/format.ts'], {
    base: '../../..',
    query: '?raw',
    import: 'default',
    eager: true,
  }),
).map(([path, text]) => [PACKAGE + path.slice(1), text] as const);

const compiler = new Compiler({ rootDirectory: '/project', packageDirectory: PACKAGE });

/** A module's imports take effect first wherever they stand, and the `require` calls that replace them do not. */
function asScript(module: string): string {
  const importsFirst = (file: ts.SourceFile): ts.SourceFile =>
    ts.factory.updateSourceFile(
      file,
      file.statements.toSorted((a, b) => Number(ts.isImportDeclaration(b)) - Number(ts.isImportDeclaration(a))),
    );
  return ts.transpileModule(module, {
    compilerOptions: { target: ts.ScriptTarget.ES2022, module: ts.ModuleKind.CommonJS },
    transformers: { before: [() => importsFirst] },
  }).outputText;
}

async function compile(source: string): Promise<Compiled> {
  const files = memoryFileSystem(new Map([...LIBRARY, [MAIN, source]]));
  const [file] = compiler.compile([MAIN], files, await pipelineOptions({}));
  const warnings = file.warnings.map(warningOf);
  if (file.diagnostics.length > 0) return { errors: file.diagnostics.map(reportOf), warnings, kernels: [], script: '' };
  const cpuCode = (index: number): string => file.kernels[index].outputs.get('cpu')?.program?.code ?? '';
  return {
    errors: [],
    warnings,
    kernels: kernelOutputs(file).map((kernel, index) => ({ ...kernel, cpu: cpuCode(index) })),
    script: asScript(typeScriptModule(file).code),
  };
}

onmessage = async ({ data }: MessageEvent<string>) => {
  const reply: CompileReply = await compile(data).catch((error) => ({ failure: messageOf(error) }));
  postMessage(reply);
};
