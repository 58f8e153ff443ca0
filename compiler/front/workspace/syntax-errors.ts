// What JavaScript would refuse to load. TypeScript's parser finds only some of it, and leaves the rest to its checker.
import { ts } from 'ts-morph';
import { cached } from '../../ir/collections.js';
import { COMPILER_OPTIONS } from './library.js';
import { isStackOverflow } from './parse.js';

/** The codes of the checker's errors that are early errors in JavaScript. None depends on a type or an option. */
const EARLY_ERRORS = new Set(
  Object.values({
    declaredTwice: [2300, 2323, 2392, 2393, 2451, 2481, 2484, 2492, 2528, 2567],
    declarations: [1091, 1123, 1155, 1156, 1182, 1188, 1189, 1190, 1197, 2480],
    jumps: [1104, 1105, 1107, 1108, 1113, 1114, 1115, 1116, 1344],
    assignmentTargets: [2357, 2364, 2406, 2487, 2777, 2778, 2779, 2780, 2781],
    rests: [1013, 1014, 1048, 1186, 2462, 2501, 2566],
    strictMode: [1100, 1101, 1102, 1210, 1212, 1213, 1214, 1215, 1262, 1347, 1359],
    onlyAtTheTopLevel: [1184, 1232, 1233, 1258, 1473, 1474],
    classes: [1030, 1042, 1044, 1049, 1053, 1054, 1111, 1172, 1174, 1211, 18016],
    expressions: [1005, 1009, 1103, 1163, 1171, 1200, 1308, 1312, 1358, 1499, 1500, 5076],
  }).flat(),
);

const known = new WeakMap<ts.SourceFile, readonly ts.Diagnostic[]>();

export function syntaxErrorsIn(program: ts.Program, file: ts.SourceFile): readonly ts.Diagnostic[] {
  return cached(known, file, () => {
    const errors = program.getSyntacticDiagnostics(file);
    return errors.length === 0 && !file.isDeclarationFile ? earlyErrorsIn(file) : errors;
  });
}

/** Checks the file on its own. With no imports and no standard library there are next to no types, so it is quick. */
function earlyErrorsIn(file: ts.SourceFile): ts.Diagnostic[] {
  const host: ts.CompilerHost = {
    getSourceFile: () => file,
    resolveModuleNameLiterals: (literals) => literals.map(() => ({ resolvedModule: undefined })),
    fileExists: () => false,
    readFile: () => undefined,
    writeFile: () => undefined,
    getDefaultLibFileName: () => '',
    getCurrentDirectory: () => '/',
    getCanonicalFileName: (path) => path,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => '\n',
  };
  const options = { ...COMPILER_OPTIONS, noCheck: false, noLib: true, noResolve: true, strict: false };
  try {
    const found = ts.createProgram([file.fileName], options, host).getSemanticDiagnostics(file);
    return found.filter(({ code }) => EARLY_ERRORS.has(code));
  } catch (error) {
    // The checker needs more stack than the front end, which has limits of its own.
    if (isStackOverflow(error)) return [];
    throw error;
  }
}
