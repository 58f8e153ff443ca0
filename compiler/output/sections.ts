// In a generated module, comments fence each target's code, so that a bundler plugin can drop it from a module that was
// built earlier. Users' text is in string literals there, so it never starts a line.

export const sectionStart = (target: string): string => `//#target ${target}\n`;
export const SECTION_END = '//#end target\n';

const SECTION = /^\/\/#target (\w+)\n[^]*?^\/\/#end target\n/gm;

/** Keeps the lines where they are, for the module's source map. */
export function keepTargets(code: string, targets: readonly string[]): string {
  return code.replace(SECTION, (section, target) =>
    targets.includes(target) ? section : section.replace(/[^\n]/g, ''),
  );
}
