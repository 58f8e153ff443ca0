// Steers one kernel's checked code, and judges what it reports.
import { assertWithin } from '../../core/errors.js';
import { LAUNCH_OFFSETS, type CompiledKernel, type Layout, type Triple } from '../../core/format.js';
import type { LogLine } from '../../core/options.js';
import { SCALARS } from '../../core/scalar-table.js';
import { WRAP_USES, type CheckedProgram, type Checker, type CpuImage, type CpuRun } from '../program.js';
import type { Finding, FindingSite } from './error.js';
import type { CheckOptions } from './options.js';
import { eachOnce, shuffle, type RandomWords } from './order.js';
import { pathInArray, pathTo, placeName, siteLine, VERBS, type Report, type Tally } from './report.js';
import { ACCESS_KINDS, Shadow, type Actor } from './shadow.js';

const MAX_CHECKED_THREADS = 2 ** 30;

const MEMORIES = ['shared', 'buffer', 'image'] as const;
const BARRIERS = ['workgroupBarrier', 'storageBarrier', 'textureBarrier'];

/** Thrown through the kernel to end a run. */
class OutOfSteps extends Error {}

const coordinates = (number: number, [width, height]: Triple): Triple => [
  number % width,
  Math.floor(number / width) % height,
  Math.floor(number / width / height),
];

/** Threads race only on the same number, so a cell is as small as the smallest. */
function cellBitsOf(layout: Layout): number {
  if (layout.kind === 'struct') return Math.min(...layout.fields.map((field) => cellBitsOf(field.layout)));
  return layout.kind === 'array' ? cellBitsOf(layout.element) : Math.min(Math.log2(SCALARS[layout.scalar].size), 2);
}

export class KernelChecker implements Checker {
  readonly workgroup = new Int32Array(3);
  thread = 0;

  private readonly sides: Triple;
  private readonly threads: Int32Array;
  private readonly steps: Float64Array;
  /** By site: its index into ACCESS_KINDS. */
  private readonly kinds: readonly number[];
  /** By memory: its index into MEMORIES, and how many bits of an offset lie within one cell. */
  private readonly spaces: readonly number[];
  private readonly cellBits: readonly number[];
  private readonly epochs = new Uint32Array(MEMORIES.length);
  private readonly actor: Actor = { site: 0, kind: 0, thread: 0, epoch: 0, groupStart: 0, groupEnd: 0 };
  private readonly runKernel: (run: CpuRun) => void;

  /** A place is warned of once, however many frames a program runs. */
  private readonly warned = new Set<number>();

  // These last for one run.
  private resources: CpuRun['resources'] = [];
  private workgroups: Triple = [0, 0, 0];
  private nextGroup = (): number => -1;
  private shadows: Shadow[] = [];
  private readonly found = new Map<string, Tally>();

  constructor(
    private readonly kernel: CompiledKernel,
    private readonly program: CheckedProgram,
    private readonly options: CheckOptions,
    private readonly report: Report,
    private readonly log: (line: LogLine) => void,
    private readonly random?: RandomWords,
  ) {
    this.sides = kernel.wholeWorkgroups ? kernel.workgroupSize! : [1, 1, 1];
    this.threads = Int32Array.from({ length: this.sides[0] * this.sides[1] * this.sides[2] }, (_, index) => index);
    this.steps = new Float64Array(this.threads.length);
    this.kinds = program.sites.map(({ access }) => ACCESS_KINDS.indexOf(access));
    const memories = [...kernel.parameters.map(({ kind }) => kind), ...program.shared.map(() => 'shared')];
    this.spaces = memories.map((memory) => MEMORIES.findIndex((space) => space === memory));
    this.cellBits = [...kernel.parameters, ...program.shared].map((memory) =>
      'element' in memory ? cellBitsOf(memory.element) : 'layout' in memory ? cellBitsOf(memory.layout) : 0,
    );
    this.runKernel = program.load(this);
  }

  check(run: CpuRun): void {
    const [x, y, z] = run.uniforms.subarray(LAUNCH_OFFSETS.workgroups / 4);
    assertWithin('The number of threads', x * y * z * this.threads.length, 'maxCheckedThreads', MAX_CHECKED_THREADS);
    this.workgroups = [x, y, z];
    this.nextGroup = eachOnce(x * y * z, this.random);
    this.resources = run.resources;
    this.shadows = this.spaces.map((space) => new Shadow(MEMORIES[space] === 'shared'));
    try {
      this.runKernel(run);
    } catch (error) {
      if (!(error instanceof OutOfSteps)) throw error;
    } finally {
      this.resources = [];
      this.shadows = [];
      this.found.clear();
    }
  }

  nextWorkgroup(): boolean {
    const group = this.nextGroup();
    if (group < 0) return false;
    const [width, height] = this.workgroups;
    const row = (group / width) | 0;
    this.workgroup[0] = group - row * width;
    this.workgroup[1] = row % height;
    this.workgroup[2] = row / height;
    this.actor.groupStart = group * this.threads.length;
    this.actor.groupEnd = this.actor.groupStart + this.threads.length;
    if (this.options.maxSteps !== undefined) this.steps.fill(0);
    return true;
  }

  order(): Int32Array {
    if (this.random) shuffle(this.threads, this.random);
    return this.threads;
  }

  touch(site: number, offset: number, size: number): void {
    if (this.options.races === false) return;
    const { actor } = this;
    const memory = this.program.sites[site].memory!;
    const shadow = this.shadows[memory];
    const bits = this.cellBits[memory];
    actor.site = site;
    actor.kind = this.kinds[site];
    actor.thread = actor.groupStart + this.thread;
    actor.epoch = this.epochs[this.spaces[memory]];
    let rivalSite = -1;
    for (let cell = offset >> bits; cell < (offset + size) >> bits; cell++) {
      if (!shadow.touch(cell, actor) || shadow.rivalSite === rivalSite) continue;
      rivalSite = shadow.rivalSite;
      this.race(memory, cell << bits, shadow);
    }
  }

  private race(memory: number, offset: number, { rivalSite, rivalThread }: Shadow): void {
    const { site, groupStart, groupEnd } = this.actor;
    this.find('race', `${Math.min(site, rivalSite)} ${Math.max(site, rivalSite)}`, () => {
      const name = this.program.sites[site].name!;
      const { place, index } = this.locate(memory, name, offset);
      const sites = [this.siteOf(rivalSite, rivalThread), this.siteOf(site)];
      const lines = sites.map((access) => siteLine(access, VERBS[access.access!])).join('');
      const inOneGroup = rivalThread >= groupStart && rivalThread < groupEnd;
      const advice = inOneGroup
        ? `Put a ${BARRIERS[this.spaces[memory]]}() between them, or use an atomic.`
        : 'Nothing orders these threads. Use an atomic, give each thread its own element, or split the work into two runs.';
      return { message: `data race on ${place}${lines}\n  ${advice}`, sites, name, index };
    });
  }

  private locate(memory: number, name: string, offset: number): { place: string; index: number[] } {
    const { parameters } = this.kernel;
    const parameter = parameters.at(memory);
    if (parameter?.kind === 'image') {
      const index = coordinates(offset, (this.resources[memory] as CpuImage).size).slice(0, parameter.dimensions);
      return { place: `${name} at (${index.join(', ')})`, index };
    }
    const path =
      parameter?.kind === 'buffer'
        ? pathInArray(parameter, offset)
        : pathTo(this.program.shared[memory - parameters.length].layout, offset);
    return { place: placeName(name, path), index: path.filter((step) => typeof step === 'number') };
  }

  outOfRange(site: number, index: number[], lengths: number[]): void {
    if (this.options.outOfRange === false) return;
    this.find('out-of-range', site, () => {
      const { name, path, access } = this.program.sites[site];
      const indices = [...index];
      const steps = path?.map((field) => field ?? indices.shift()!);
      const length = lengths.find((limit, k) => index[k] < 0 || index[k] >= limit);
      const what = steps
        ? `${placeName(name!, steps)} is out of range: the length is ${length}`
        : `${name} at (${index.join(', ')}) is out of range: the size is ${lengths.join(' × ')}`;
      return { ...this.here(site, what, VERBS[access!]), name, index };
    });
  }

  barrier(site: number, memory: (typeof MEMORIES)[number], waiting?: Int32Array): void {
    const present = waiting ? waiting.indexOf(0) : 0;
    if (present < 0) return;
    this.epochs[MEMORIES.indexOf(memory)]++;
    const absent = waiting ? waiting.findIndex((ticket) => ticket !== 0) : -1;
    if (absent < 0) return;
    this.find('divergent-barrier', site, () => {
      const sites = [present, absent].map((thread) => this.siteOf(site, this.actor.groupStart + thread));
      const reaching = waiting!.filter((ticket) => ticket === 0).length;
      const lines = siteLine(sites[0], 'reaches it') + siteLine(sites[1], 'does not');
      return { message: `only ${reaching} of ${this.threads.length} threads reach a barrier${lines}`, sites };
    });
  }

  notFinite(site: number, result: number, ...operands: (number | boolean)[]): void {
    if (!this.options.notFinite) return;
    const isNew = Number.isNaN(result) ? !operands.some(Number.isNaN) : operands.every((x) => Number.isFinite(+x));
    if (!isNew) return;
    this.find('not-finite', '', () => this.here(site, 'the first value that is not finite', `makes ${result}`));
  }

  zeroDivisor(site: number): void {
    const { zeroDivisor } = this.options;
    if (zeroDivisor) this.find('zero-divisor', site, () => this.here(site, 'integer division by zero', 'divides'));
    else if (zeroDivisor === undefined)
      this.warn(site, () => 'integer division by zero gives 0, where JavaScript has an infinity or NaN.');
  }

  wrapped(site: number, use: number, value: number, carry: number): void {
    this.integerDiffers(site, 'If that is meant, write >>> 0 or | 0.', () => {
      const whole = Math.abs(carry) < 2 ** 21 ? value + carry * 2 ** 32 : `about ${(carry * 2 ** 32).toPrecision(4)}`;
      return `an integer that is ${whole} in JavaScript has wrapped to ${value}, and is then ${WRAP_USES[use]}`;
    });
  }

  hugeBigint(site: number, size: number): void {
    this.integerDiffers(
      site,
      'If that is meant, write BigInt.asUintN(64, x).',
      () => `a bigint that is about ${size.toPrecision(4)} in JavaScript has wrapped at 128 bits`,
    );
  }

  lostDigits(site: number, value: number): void {
    this.integerDiffers(
      site,
      'Work it out in integers, or write f32() if rounding is meant.',
      () => `the last digits of ${value} are used, but an f32 past 16,777,216 lacks those that JavaScript has`,
    );
  }

  orderedNaN(site: number): void {
    if (this.options.notFinite === false) return;
    this.warn(site, () => 'min, max or clamp meets a NaN, which a GPU may skip. Test for it with isNaN() first.');
  }

  private integerDiffers(site: number, advice: string, describe: () => string): void {
    const { wraps } = this.options;
    if (wraps) this.find('wrap', site, () => this.here(site, describe(), 'uses it'));
    else if (wraps === undefined) this.warn(site, () => `${describe()}. ${advice}`);
  }

  private warn(site: number, describe: () => string): void {
    if (this.warned.has(site)) return;
    this.warned.add(site);
    const { thread, file, line, column } = this.siteOf(site);
    this.log({ level: 'warning', kernel: this.kernel.name, source: { file, line, column }, thread, text: describe() });
  }

  step(site: number): void {
    const { maxSteps } = this.options;
    if (maxSteps === undefined || ++this.steps[this.thread] <= maxSteps) return;
    this.find('step-budget', site, () =>
      this.here(site, `a loop is past the budget of ${maxSteps} steps`, 'is still in it'),
    );
    throw new OutOfSteps();
  }

  /** Counts a fault, and describes it if it is the first with that key. */
  private find(
    kind: Finding['kind'],
    key: string | number,
    describe: () => Omit<Finding, 'kind' | 'kernel' | 'count'>,
  ): void {
    const known = this.found.get(kind + key);
    if (known) {
      known.count++;
      return;
    }
    const finding = { kind, kernel: this.kernel.name, ...describe(), count: 1 };
    this.found.set(kind + key, finding);
    this.report.add(finding);
  }

  private here(site: number, what: string, deed: string): Pick<Finding, 'message' | 'sites'> {
    const sites = [this.siteOf(site)];
    return { message: what + siteLine(sites[0], deed), sites };
  }

  private siteOf(site: number, thread = this.actor.groupStart + this.thread): FindingSite {
    const { file, line, column, access } = this.program.sites[site];
    const { sides } = this;
    const group = coordinates(Math.floor(thread / this.threads.length), this.workgroups);
    const local = coordinates(thread % this.threads.length, sides);
    const [x, y, z] = local.map((id, axis) => group[axis] * sides[axis] + id);
    const workgroup = this.kernel.wholeWorkgroups && { workgroup: group };
    return { file, line, column, thread: [x, y, z], ...workgroup, ...(access && { access }) };
  }
}
