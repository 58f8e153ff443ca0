// Completion and hover types in the editor. The compiler's worker has the answers.
import {
  autocompletion,
  insertCompletionText,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from '@codemirror/autocomplete';
import type { ChangeSpec, Extension } from '@codemirror/state';
import { hoverTooltip, type EditorView, type Tooltip } from '@codemirror/view';
import { element } from '../shell/dom.js';
import { ask } from './compiler.js';
import type { Description, Suggestion } from './messages.js';

const NAME = /[\p{ID_Continue}$]*/u;
/** CodeMirror's icons, where its name for a kind is not TypeScript's. */
const ICONS: Record<string, string> = {
  const: 'constant',
  let: 'variable',
  var: 'variable',
  parameter: 'variable',
  alias: 'variable',
};

const descriptionView = ({ signature, documentation }: Description): HTMLElement =>
  element('div', { className: 'description' }, element('code', {}, signature), documentation);

function importing(source: string, specifier: string): ChangeSpec {
  const list = /(?<=\bimport\s*\{\s*)[^\s}][^}]*\}\s*from\s*['"]typekernel['"]/.exec(source);
  return list
    ? { from: list.index, insert: `${specifier}, ` }
    : { from: 0, insert: `import { ${specifier} } from 'typekernel';\n` };
}

/** A vector has hundreds of swizzles. Its components come first, then its methods, then those, the shortest first. */
function rankOf({ name, kind }: Suggestion): number {
  if (kind === 'method' || !/^([xyzw]{1,4}|[rgba]{1,4})$/.test(name)) return 0;
  return /^[xyzw]$/.test(name) ? 1 : -name.length;
}

function completionOf(suggestion: Suggestion, source: string, position: number): Completion {
  const { name, kind, toImport } = suggestion;
  return {
    label: name,
    type: ICONS[kind] ?? kind,
    boost: rankOf(suggestion),
    detail: toImport && 'import from typekernel',
    async info() {
      const description = await ask('describeSuggestion', source, position, suggestion).catch(() => undefined);
      return description ? descriptionView(description) : null;
    },
    apply:
      toImport &&
      ((view, _, from, to) => {
        const changes = importing(view.state.doc.toString(), toImport);
        view.dispatch(insertCompletionText(view.state, name, from, to), { changes, sequential: true });
      }),
  };
}

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  const { from, text } = context.matchBefore(NAME)!;
  const isWanted = text ? !/^\d/.test(text) : context.explicit || context.matchBefore(/(?<!\b\d+|\.)\./);
  if (!isWanted) return null;
  const source = context.state.doc.toString();
  // Whatever keeps the worker from answering shows among the errors.
  const suggestions = await ask('complete', source, context.pos).catch(() => []);
  const options = suggestions.map((suggestion) => completionOf(suggestion, source, context.pos));
  return { from, options, validFor: NAME };
}

async function hover({ state }: EditorView, position: number): Promise<Tooltip | null> {
  const found = await ask('hover', state.doc.toString(), position).catch(() => undefined);
  return found ? { pos: found.from, end: found.to, create: () => ({ dom: descriptionView(found) }) } : null;
}

export const ASSISTANCE: Extension = [
  autocompletion({ override: [complete] }),
  hoverTooltip(hover, { hideOnChange: true }),
];
