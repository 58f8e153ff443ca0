// Starts and stops runs. Nothing runs until the user asks.
import { button, byId, element } from '../shell/dom.js';
import type { RunEvent, RunRequest } from './messages.js';
import { addLog, clearLogs, markOutdated, showOutcome } from './results.js';
import { BACKENDS, isSameWork, type Work } from './work.js';

/** After this long a kernel goes to the GPU, though its trial on the CPU has not ended. */
const TRIAL_MILLISECONDS = 5000;
const STILL_RUNS =
  'Stopped waiting, but the shader still runs: a page cannot end one. The page may freeze until it finishes, or the browser resets the GPU.';

type Program = Pick<RunRequest, 'script' | 'kernel'>;

const say = (text: string, ...more: HTMLElement[]): void => showOutcome(element('p', {}, text, ...more));
const isOnGpu = ({ backend }: Work): boolean => backend === 'webgpu' || backend === 'webgl2';

export class Runner {
  private program: Program | 'compiling' | undefined = 'compiling';
  /** A run was asked for while the source was compiling. */
  private isQueued = false;
  private underway?: { readonly worker: Worker; timer?: number; hasReachedGpu?: boolean };
  /** What the results in sight came from. */
  private ran?: Work;

  constructor(private readonly currentWork: () => Work) {
    byId('runner').onsubmit = (event) => {
      event.preventDefault();
      this.run();
    };
    byId('stop').onclick = () => this.stop();
  }

  /** Says what there is to run. */
  offer(program: Runner['program']): void {
    this.program = program;
    if (this.isQueued && program !== 'compiling') this.run();
    this.showButtons();
  }

  run(): void {
    const [{ program }, work] = [this, this.currentWork()];
    if (this.underway?.hasReachedGpu) return;
    if (typeof program === 'object')
      return this.start({ ...program, work, hasTrial: isOnGpu(work) && /\b(for|while)\b/.test(work.source) });
    this.reset();
    this.isQueued = program === 'compiling';
    say(this.isQueued ? 'Compiling…' : 'Not run: the source has errors, or no kernel.');
    this.showButtons();
  }

  /** Ends any run, and takes its results away. */
  reset(): void {
    this.end();
    this.ran = undefined;
    showOutcome();
    clearLogs();
    this.noteEdit();
  }

  noteEdit(): void {
    markOutdated(!!this.ran && !isSameWork(this.ran, this.currentWork()));
  }

  private start(request: RunRequest): void {
    this.reset();
    const worker = new Worker(new URL('./runner.worker.ts', import.meta.url), { type: 'module' });
    const take = (event: RunEvent): unknown => this.underway?.worker === worker && this.follow(event, request);
    worker.onmessage = ({ data }: MessageEvent<RunEvent>) => take(data);
    worker.onerror = ({ message }) => take({ kind: 'failed', reason: message ?? 'The runner did not load.' });
    worker.postMessage(request);
    [this.underway, this.ran] = [{ worker }, request.work];
    say('Running…');
    this.noteEdit();
    this.showButtons();
  }

  private follow(event: RunEvent, request: RunRequest): void {
    const underway = this.underway!;
    const backend = BACKENDS[request.work.backend];
    const skipTrial = (): void => this.start({ ...request, hasTrial: false });
    switch (event.kind) {
      case 'log':
        return addLog(event.line);
      case 'trial':
        underway.timer = window.setTimeout(skipTrial, TRIAL_MILLISECONDS);
        return say('Looking for an endless loop on the CPU first… ', button('Skip', skipTrial));
      case 'launch':
        clearTimeout(underway.timer);
        underway.hasReachedGpu = isOnGpu(request.work);
        return say(underway.hasReachedGpu ? `Running on ${backend}, where Stop cannot end a shader…` : 'Running…');
      case 'done':
        showOutcome(element('p', { className: 'fine' }, `Ran on ${backend}, with ${event.launch}.`), event.results);
        return this.end();
      case 'failed': {
        const reason = element('pre', { className: 'problem' }, event.reason);
        showOutcome(element('div', {}, reason, event.isEndless ? button(`Run on ${backend} anyway`, skipTrial) : ''));
        return this.end();
      }
    }
  }

  private stop(): void {
    if (this.underway || this.isQueued) say(this.underway?.hasReachedGpu ? STILL_RUNS : 'Stopped.');
    this.end();
  }

  private end(): void {
    this.underway?.worker.terminate();
    clearTimeout(this.underway?.timer);
    [this.underway, this.isQueued] = [undefined, false];
    this.showButtons();
  }

  /** A button that is `disabled` would lose the focus. */
  private showButtons(): void {
    const isBusy = this.isQueued || this.underway !== undefined;
    byId('run').ariaDisabled = `${!this.program}`;
    byId('stop').ariaDisabled = `${!isBusy}`;
  }
}
