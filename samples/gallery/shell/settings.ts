import type { BackendName } from 'typekernel';
import { SAMPLES } from '../samples.js';

export const BACKENDS: Record<BackendName | 'auto', string> = {
  auto: 'Auto',
  webgpu: 'WebGPU',
  webgl2: 'WebGL2',
  cpu: 'CPU',
};

export const SCALES = { least: 0.005, most: 4 };

/** What the page's address asks for. */
export interface Settings {
  readonly sample: keyof typeof SAMPLES;
  readonly backend: keyof typeof BACKENDS;
  /** The part of a sample's full size to run. By default it suits the backend. */
  readonly scale?: number;
  /** Seconds to simulate before the first frame is drawn. */
  readonly skip?: number;
}

/** Letter case does not matter. A wrong parameter gets its default, and a line among the problems. */
export function readSettings(search: string): { settings: Settings; problems: string[] } {
  const query = new Map([...new URLSearchParams(search)].map(([name, value]) => [name.toLowerCase(), value.trim()]));
  const problems: string[] = [];
  function read<T>(name: string, wanted: string, parse: (text: string) => T | undefined): T | undefined {
    const text = query.get(name);
    const value = text ? parse(text.toLowerCase()) : undefined;
    if (text && value === undefined)
      problems.push(`In the address, ${name} must be ${wanted}, not "${text}". The default is used.`);
    return value;
  }
  function choice<Key extends string>(name: string, choices: Record<Key, unknown>): Key {
    const keys = Object.keys(choices) as Key[];
    return read(name, `one of ${keys.join(', ')}`, (text) => keys.find((key) => key === text)) ?? keys[0];
  }
  const number = (name: string, least: number, most: number): number | undefined =>
    read(name, `a number from ${least} to ${most}`, (text) => (+text >= least && +text <= most ? +text : undefined));
  const settings = {
    sample: choice('sample', SAMPLES),
    backend: choice('backend', BACKENDS),
    scale: number('scale', SCALES.least, SCALES.most),
    skip: number('skip', 0, 30),
  };
  return { settings, problems };
}

/** Equal settings have the same address. */
export function addressOf({ sample, backend, scale, skip }: Settings): string {
  const given = Object.entries({ sample, backend: backend === 'auto' ? undefined : backend, scale, skip });
  return `?${new URLSearchParams(given.flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]])))}`;
}
