type Child = Node | string;
type Properties<E> = Partial<Omit<E, 'style'>> & { style?: string };

/** Strings become text nodes. Nothing on these pages is ever parsed as HTML. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Properties<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function byId<E extends HTMLElement = HTMLElement>(id: string): E {
  return document.getElementById(id) as E;
}

export function labelled(text: string, ...controls: HTMLElement[]): HTMLElement {
  return element('label', {}, element('span', {}, text), ...controls);
}

export function button(label: Child, onclick: () => void): HTMLButtonElement {
  return element('button', { type: 'button', onclick }, label);
}

export function table(heading: readonly string[], rows: readonly (readonly Child[])[]): HTMLElement {
  const row = (tag: 'th' | 'td', cells: readonly Child[]): HTMLElement =>
    element('tr', {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element('table', {}, row('th', heading), ...rows.map((cells) => row('td', cells)));
}

/** A button for each choice, of which one is pressed: at the start, the first. */
export class Tabs<Key extends string> {
  private readonly buttons = new Map<Key, HTMLElement>();
  private key!: Key;

  constructor(
    readonly element: HTMLElement,
    labels: Record<Key, string>,
    choose: (key: Key) => void,
  ) {
    const keys = Object.keys(labels) as Key[];
    for (const key of keys)
      this.buttons.set(key, element.appendChild(button(labels[key], () => choose((this.chosen = key)))));
    this.chosen = keys[0];
  }

  get chosen(): Key {
    return this.key;
  }

  set chosen(key: Key) {
    this.key = key;
    for (const [other, each] of this.buttons) each.ariaPressed = `${other === key}`;
  }

  focus(): void {
    this.buttons.get(this.key)?.focus({ preventScroll: true });
  }
}

/** Replaces a menu's options, and keeps the choice if it is still among them. */
export function setOptions(menu: HTMLSelectElement, names: readonly string[], chosen = menu.value): void {
  menu.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
