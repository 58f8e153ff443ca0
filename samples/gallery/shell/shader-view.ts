import { CodeView } from './code-view.js';
import { element } from './dom.js';
import type { Variant } from './variants.js';

/** One variant of a kernel's code, and a menu of the others. */
export class ShaderView {
  readonly code = new CodeView('Generated code');
  readonly menu = element('select', { ariaLabel: 'Variant', hidden: true });
  private variants: readonly Variant[] = [];
  /** The user's choice, which holds for as long as there is a variant of that name. */
  private picked?: string;

  constructor() {
    this.menu.onchange = () => {
      this.picked = this.menu.value;
      this.showChosen();
    };
  }

  /** Starts at the first variant that suits the launch. With `isRunning`, the menu says that this one runs. */
  show(variants: readonly Variant[], isRunning = false): void {
    const suited = variants.find(({ suits }) => suits);
    if (!variants.some(({ name }) => name === this.picked)) this.picked = undefined;
    const chosen = this.picked ?? suited?.name;
    const optionOf = ({ name }: Variant): HTMLOptionElement =>
      new Option(isRunning && name === suited?.name ? `${name} (runs)` : name, name, false, name === chosen);
    this.variants = variants;
    this.menu.replaceChildren(...variants.map(optionOf));
    this.menu.hidden = variants.length < (isRunning ? 1 : 2);
    this.showChosen();
  }

  private showChosen(): void {
    const { name = '', text = '', language = 'text' } = this.variants.at(this.menu.selectedIndex) ?? {};
    this.code.show(name, text, language);
  }
}
