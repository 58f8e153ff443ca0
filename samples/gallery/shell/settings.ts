import type { BackendName } from 'typekernel';
import { SAMPLES } from '../samples.js';

export const BACKENDS: Record<BackendName | 'auto', string> = {
  auto: 'Auto',
  webgpu: 'WebGPU',
  webgl2: 'WebGL2',
  cpu: 'CPU',
};

/** What the page's address asks for. */
export interface Settings {
  readonly sample: keyof typeof SAMPLES;
  readonly backend: keyof typeof BACKENDS;
  /** The part of a sample's full size to run. By default it suits the backend. */
  readonly scale?: number;
  /** Seconds to simulate before the first frame is drawn. */
  readonly skip: number;
}

export function readSettings(search: string): Settings {
  const query = new URLSearchParams(search);
  function choice<Key extends string>(name: string, choices: Record<Key, unknown>): Key {
    const keys = Object.keys(choices);
    const value = query.get(name) ?? keys[0];
    if (keys.includes(value)) return value as Key;
    throw new RangeError(`${name} must be one of ${keys.join(', ')}, not "${value}".`);
  }
  function number(name: string, least: number, most: number): number | undefined {
    const value = query.get(name);
    if (value === null) return undefined;
    if (Number(value) >= least && Number(value) <= most) return Number(value);
    throw new RangeError(`${name} must be a number from ${least} to ${most}, not "${value}".`);
  }
  return {
    sample: choice('sample', SAMPLES),
    backend: choice('backend', BACKENDS),
    scale: number('scale', 0.005, 4),
    skip: number('skip', 0, 30) ?? 0,
  };
}
