// In a generated module, comments fence each target's code, so that a bundler plugin can drop it from a module that was
// built earlier. Users' text is in string literals there, so it never starts a line.

export const sectionStart = (target: string): string => `//#target ${target}\n`;
export const SECTION_END = '//#end target\n';

const SECTION = /^\/\/#target (\w+)\n[^]*?^\/\/#end target\n/gm;

/** `start` is the offset of `body`, which is the lines between the fences. */
export const sectionsIn = (code: string): { target: string; body: string; start: number }[] =>
  [...code.matchAll(SECTION)].map(({ 0: section, 1: target, index }) => {
    const { length } = sectionStart(target);
    return { target, body: section.slice(length, -SECTION_END.length), start: index + length };
  });

/** Keeps the lines where they are, for the module's source map. */
export function keepTargets(code: string, targets: readonly string[]): string {
  return code.replace(SECTION, (section, target) =>
    targets.includes(target) ? section : section.replace(/[^\n]/g, ''),
  );
}
