// The fields of a run: its threads, backend and arguments.
import { byId, element, labelled } from '../shell/dom.js';
import type { KernelFiles } from '../shell/variants.js';
import { describeDefault, inputsOf, labelOf } from './arguments.js';
import { BACKENDS, type Work } from './work.js';

type Values = Pick<Work, 'threads' | 'backend' | 'arguments'>;

export class RunForm {
  private readonly threads = byId<HTMLInputElement>('threads');
  private readonly backend = byId<HTMLSelectElement>('backend');
  /** Also of parameters that are out of sight, so that it outlasts an edit or the choice of another kernel. */
  private typed: Record<string, string> = {};
  private shown = { kernel: '', labels: [] as string[] };

  constructor(private readonly changed: () => void) {
    this.backend.append(...Object.entries(BACKENDS).map(([name, label]) => new Option(label, name)));
    this.threads.oninput = this.backend.onchange = changed;
  }

  get values(): Values {
    return {
      threads: this.threads.value,
      backend: this.backend.value as Work['backend'],
      arguments: { ...this.typed },
    };
  }

  set values({ threads, backend, arguments: typed }: Values) {
    [this.threads.value, this.backend.value, this.typed] = [threads, backend, { ...typed }];
    this.shown = { kernel: '', labels: [] };
    byId('arguments').replaceChildren();
  }

  /** A field stays in place, and so keeps the focus, while the kernel has as many parameters. */
  showParameters(kernel?: KernelFiles): void {
    const inputs = kernel ? inputsOf(kernel.reflection) : [];
    const labels = inputs.map(labelOf);
    if (kernel?.name === this.shown.kernel) this.followRenames(this.shown.labels, labels);
    this.shown = { kernel: kernel?.name ?? '', labels };
    const rows = byId('arguments');
    while (rows.children.length > inputs.length) rows.lastChild!.remove();
    inputs.forEach((input, index) => {
      const row = rows.children[index] ?? rows.appendChild(this.newRow(index));
      const [field, text] = [row.querySelector('input')!, this.typed[labels[index]] ?? ''];
      row.firstChild!.textContent = labels[index];
      field.placeholder = describeDefault(input);
      if (field.value !== text) field.value = text;
    });
  }

  private newRow(index: number): HTMLElement {
    const field = element('input', { type: 'text', spellcheck: false, autocomplete: 'off' });
    field.oninput = () => {
      this.typed[this.shown.labels[index]] = field.value;
      this.changed();
    };
    return labelled('', field);
  }

  /** An argument goes with its parameter to a new name or type. */
  private followRenames(before: readonly string[], after: readonly string[]): void {
    if (before.length !== after.length) return;
    before.forEach((old, index) => {
      if (!this.typed[old] || after.includes(old) || before.includes(after[index])) return;
      this.typed[after[index]] = this.typed[old];
      this.changed();
    });
  }
}
