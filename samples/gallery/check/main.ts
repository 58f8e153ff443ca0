// Runs the conformance suite on the visitor's GPU. `?topics=a,b` in the address narrows it.
import { createDevice, type Device } from 'typekernel';
import manifest from '../../../package.json' with { type: 'json' };
import { loadTopic, TOPICS } from '../../../test/conformance/all-cases.js';
import { verdictOf } from '../../../test/conformance/verdict.js';
import { byId, messageOf } from '../shell/dom.js';
import { factsOf, having, reportText, type Section } from './report.js';

const STORED = 'typekernel-check';
const [run, stop, copy] = ['run', 'stop', 'copy'].map((id) => byId<HTMLButtonElement>(id));
const [status, progress, report] = [
  byId('status'),
  byId<HTMLProgressElement>('progress'),
  byId<HTMLTextAreaElement>('report'),
];

const asked = new URLSearchParams(location.search).get('topics')?.split(',');
const topics = asked ?? TOPICS;
const heading = [`typekernel ${manifest.version}`, navigator.userAgent, `Topics: ${asked?.join(', ') ?? 'all'}`];

/** A report outlives a page that the GPU takes down with it. Storage may be forbidden, which costs only that. */
function remembered(text?: string): string {
  try {
    if (text) sessionStorage.setItem(STORED, text);
    return sessionStorage.getItem(STORED) ?? '';
  } catch {
    return text ?? '';
  }
}

async function check(section: Section, show: () => void): Promise<void> {
  let device: Device | undefined;
  async function open(): Promise<Device> {
    const opened = await createDevice({ backend: section.backend as 'webgpu' | 'webgl2', log() {} });
    // The cases after one that loses the device get a new one.
    void opened.lost.then(() => device === opened && (device = undefined));
    return opened;
  }
  try {
    // On a device of its own: asking for `raw` changes how a device works.
    const described = await open();
    section.facts.push(...factsOf(described));
    described.dispose();
    for (const topic of topics) {
      section.current = topic;
      show();
      for (const item of await loadTopic(topic)) {
        if (stop.disabled) return;
        section.current = item.id;
        show();
        section.verdicts.set(item.id, await verdictOf((device ??= await open()), item));
      }
      progress.value++;
    }
    section.current = undefined;
  } catch (error) {
    section.facts.push(`Could not run: ${messageOf(error)}`);
  } finally {
    device?.dispose();
  }
}

function summaryOf(sections: Section[]): string {
  const [passed, failed] = (['passed', 'failed'] as const).map(
    (each) => sections.flatMap((section) => having(section, each)).length,
  );
  if (passed + failed === 0) return 'Nothing could be run';
  return `${sections.some(({ current }) => current) ? 'Stopped' : 'Done'}: ${passed} passed, ${failed} failed`;
}

run.onclick = async () => {
  const backends = byId<HTMLSelectElement>('backend').value.split(',');
  const sections: Section[] = [];
  const show = (): void => {
    report.value = remembered(reportText(heading, sections));
    status.textContent = `${sections.at(-1)!.backend}: ${sections.at(-1)!.current}`;
  };
  [run.disabled, stop.disabled, progress.max, progress.value] = [true, false, backends.length * topics.length, 0];
  for (const backend of backends) {
    if (stop.disabled) break;
    sections.push({ backend, facts: [], verdicts: new Map() });
    await check(sections.at(-1)!, show);
    progress.value = sections.length * topics.length;
    show();
  }
  status.textContent = summaryOf(sections);
  [run.disabled, stop.disabled] = [false, true];
};

stop.onclick = () => void (stop.disabled = true);

copy.onclick = async () => {
  // A page that is not served securely has no clipboard, so the text is selected as well.
  report.select();
  await navigator.clipboard?.writeText(report.value);
};

report.value = remembered();
run.disabled = false;
