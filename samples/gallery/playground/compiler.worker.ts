import { ts } from 'ts-morph';
import { compile } from 'typekernel/compiler';
import { messageOf } from '../shell/dom.js';
import { complete, describeSuggestion, hover, typeFaultsOf } from './language-service.js';
import { FILE, type Answer, type Compiled, type Question, type Questions } from './messages.js';

/** Among others, the compiler's error for a file that would overflow TypeScript's stack. */
const PAST_A_LIMIT = 'TK1011';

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

/** The text of each kernel's `programs.cpu` in a built module, by the kernel's name. */
function cpuPrograms(module: string): Map<string, string> {
  const programs = new Map<string, string>();
  const field = (node: ts.Node | undefined, name: string): ts.Expression | undefined =>
    node?.forEachChild((child) =>
      ts.isPropertyAssignment(child) && (child.name as ts.Identifier).text === name ? child.initializer : undefined,
    );
  const visit = (node: ts.Node): void => {
    const [name, cpu] = [field(node, 'name'), field(field(node, 'programs'), 'cpu')];
    if (name && cpu && ts.isStringLiteral(name)) programs.set(name.text, module.slice(cpu.pos, cpu.end).trim());
    else node.forEachChild(visit);
  };
  visit(ts.createSourceFile('module.js', module, ts.ScriptTarget.Latest));
  return programs;
}

async function build(source: string): Promise<Compiled> {
  const { errors, warnings, kernels, files } = await compile({ files: { [FILE]: source } });
  const module = files[FILE.replace(/ts$/, 'js')] ?? '';
  const programs = cpuPrograms(module);
  return {
    errors,
    warnings,
    typeFaults: errors.some(({ code }) => code === PAST_A_LIMIT) ? [] : typeFaultsOf(source),
    kernels: kernels.map((kernel) => ({ ...kernel, cpu: programs.get(kernel.name) ?? '' })),
    script: asScript(module),
  };
}

const ANSWERS: Questions = { compile: build, complete, describeSuggestion, hover };

onmessage = async ({ data: { id, name, args } }: MessageEvent<Question>) => {
  try {
    postMessage({ id, value: await Reflect.apply(ANSWERS[name], undefined, args) } satisfies Answer);
  } catch (error) {
    postMessage({ id, failure: messageOf(error) } satisfies Answer);
  }
};
