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

export function labelled(text: string, control: HTMLElement): HTMLElement {
  return element('label', {}, element('span', {}, text), control);
}

export function table(heading: readonly string[], rows: readonly (readonly Child[])[]): HTMLElement {
  const row = (tag: 'th' | 'td', cells: readonly Child[]): HTMLElement =>
    element('tr', {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element('table', {}, row('th', heading), ...rows.map((cells) => row('td', cells)));
}

/** A button for each choice, of which one is pressed. */
export function tabs<Key extends string>(
  labels: Record<Key, string>,
  chosen: Key,
  choose: (key: Key) => void,
): HTMLElement[] {
  const buttons = (Object.keys(labels) as Key[]).map((key) => {
    const button = element('button', { type: 'button', ariaPressed: `${key === chosen}` }, labels[key]);
    button.onclick = () => {
      for (const other of buttons) other.ariaPressed = `${other === button}`;
      choose(key);
    };
    return button;
  });
  return buttons;
}

/** Replaces a menu's options, and keeps the choice if it is still among them. */
export function setOptions(menu: HTMLSelectElement, names: readonly string[]): void {
  const chosen = menu.value;
  menu.replaceChildren(...names.map((name) => new Option(name, name, false, name === chosen)));
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
