// A sample's settings, as controls that write into an object.
import { element, labelled } from './dom.js';

export function slider<Key extends string>(
  label: string,
  settings: Record<NoInfer<Key>, number>,
  key: Key,
  [min, max, step]: readonly [min: number, max: number, step: number],
): HTMLElement {
  const value = `${settings[key]}`;
  const input = element('input', { type: 'range', min: `${min}`, max: `${max}`, step: `${step}`, value });
  const shown = element('span', { className: 'value', ariaHidden: 'true' }, value);
  input.oninput = () => {
    settings[key] = input.valueAsNumber;
    shown.textContent = input.value;
  };
  return labelled(label, shown, input);
}

export function checkbox<Key extends string>(
  label: string,
  settings: Record<NoInfer<Key>, boolean>,
  key: Key,
): HTMLElement {
  const input = element('input', { type: 'checkbox', checked: settings[key] });
  input.oninput = () => (settings[key] = input.checked);
  return labelled(label, input);
}
