// Shrinks the shaders in one JavaScript module: its template literals that follow a `glsl` comment.
const SHADER = /(?<=\/\* glsl \*\/ `)[^`]*/g;
/** A name that is declared, unless it is `main`, a uniform's or a varying's, which the host must be able to find. */
const DECLARED = /(?<!uniform |flat out )\b(?:u?int|float|[iu]?vec[234]) (?!main\b)(\w+)/g;

export function minifyGlsl(module: string): string {
  const uncommented = module.replace(SHADER, (code) => code.replace(/\/\/.*/g, ''));
  const declared = uncommented.match(SHADER)!.flatMap((code) => [...code.matchAll(DECLARED)].map(([, name]) => name));
  const short = new Map([...new Set(declared)].map((name, k) => [name, String.fromCharCode(65 + k)]));
  if (short.size > 26) throw new RangeError('The shaders declare more names than there are capital letters');
  const minify = (code: string): string =>
    code
      // What `${…}` holds is JavaScript, and what follows a dot is a component.
      .replace(/\$\{.*?\}|\.?\w+/g, (token) => short.get(token) ?? token)
      .replace(/\s+/g, ' ')
      .trim()
      .replace(/(?<=\w|\$\{\w+\}) (?=[\w$])|(?<=[-+]) (?=[-+])|( )/g, (space, spare) => (spare ? '' : space));
  return uncommented.replace(SHADER, minify);
}
