// The links and controls that choose a sample, a backend and a size. They are made once, so the focus stays on them.
import { SAMPLES } from '../samples.js';
import { byId, element, Tabs } from './dom.js';
import { addressOf, BACKENDS, type Settings } from './settings.js';

const OFFERED_SCALES = [0.01, 0.03, 0.1, 0.25, 0.5, 1, 2, 4];

export class Choices {
  readonly backends: Tabs<Settings['backend']>;
  private readonly links = new Map<Settings['sample'], HTMLAnchorElement>();
  private readonly size = byId<HTMLSelectElement>('size');

  constructor(choose: (change: Partial<Settings>) => void) {
    for (const sample of Object.keys(SAMPLES) as Settings['sample'][]) {
      const onclick = (event: MouseEvent): void => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        choose({ sample });
      };
      this.links.set(sample, byId('samples').appendChild(element('a', { onclick }, SAMPLES[sample].title)));
    }
    this.backends = new Tabs(byId('backends'), BACKENDS, (backend) => choose({ backend }));
    this.size.onchange = () => choose({ scale: Number(this.size.value) || undefined });
  }

  show(settings: Settings): void {
    for (const [sample, link] of this.links) {
      link.href = addressOf({ ...settings, sample });
      link.ariaCurrent = sample === settings.sample ? 'page' : null;
    }
    this.backends.chosen = settings.backend;
    const scales = [...new Set([...OFFERED_SCALES, settings.scale ?? 1])].sort((a, b) => a - b);
    this.size.replaceChildren(
      new Option('Auto', ''),
      ...scales.map((scale) => new Option(`${Number((100 * scale).toPrecision(3))}%`, `${scale}`)),
    );
    this.size.value = `${settings.scale ?? ''}`;
    const { title, summary } = SAMPLES[settings.sample];
    byId('title').textContent = title;
    byId('summary').textContent = summary;
    document.title = `${title} · typekernel`;
  }
}
