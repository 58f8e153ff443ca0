// Which variants tuning has chosen, and their stored form.
import type { Profile } from '../core/api.js';
import { assertVersion } from '../core/errors.js';
import type { CompiledKernel } from '../core/format.js';
import { memoize } from '../core/layout.js';
import { wrongArgument } from '../core/scalars.js';
import type { WebGpuBackend } from './backend.js';

export const PROFILE_FORMAT = 1;

export type Choice = Profile['choices'][number];

/** A choice holds for launches up to this many times larger or smaller than the one that was timed. */
const REACH = 4;

/** FNV-1a of all the variants' code. */
export const hashOf = memoize((kernel: CompiledKernel): number => {
  const text = (kernel.ungated ?? kernel).programs.wgsl!.variants.map(({ code }) => code).join();
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash >>> 0;
});

/** Firefox leaves the adapter's description blank, but names the GPU's family to WebGL. */
function rendererOfWebGl(): string {
  const gl =
    globalThis.OffscreenCanvas &&
    new OffscreenCanvas(1, 1).getContext('webgl2', { powerPreference: 'high-performance' });
  const name = gl?.getParameter(gl.RENDERER);
  gl?.getExtension('WEBGL_lose_context')?.loseContext();
  // Other browsers give their own name here.
  return name && !name.startsWith('WebKit') ? name : '';
}

/** Empty if nothing tells which GPU it is. */
const adapterOf = memoize(
  ({ raw: { adapterInfo: info } }: WebGpuBackend): string =>
    [info?.vendor, info?.architecture, info?.device].filter(Boolean).join(' ') ||
    info?.description ||
    rendererOfWebGl(),
);

/** A backend's choices, by the kernel's hash. */
const choicesOf = memoize((_: WebGpuBackend) => new Map<number, Choice[]>());

export function addChoice(backend: WebGpuBackend, choice: Choice): void {
  const byHash = choicesOf(backend);
  const others = byHash.get(choice.hash)?.filter(({ threads }) => threads !== choice.threads) ?? [];
  byHash.set(choice.hash, [...others, choice]);
  // A new function each time tells a graph that its runs may get other variants.
  backend.dispatcher.choose = (kernel, threads) => {
    let best: number | undefined;
    let nearest = REACH;
    for (const each of byHash.get(hashOf(kernel)) ?? []) {
      const distance = Math.max(each.threads / threads, threads / each.threads);
      if (distance <= nearest) [best, nearest] = [each.variant, distance];
    }
    return best;
  };
}

export function profileOf(backend: WebGpuBackend): Profile {
  const choices = structuredClone([...choicesOf(backend).values()].flat());
  return { format: PROFILE_FORMAT, adapter: adapterOf(backend), choices };
}

/** Checks a stored profile, and gives the function that puts it into effect. */
export function profileLoader(profile: Profile): (backend: WebGpuBackend) => void {
  const malformed = (): never => wrongArgument('profile', 'what device.tune gave', profile);
  assertVersion('The profile', Number.isInteger(profile.format) ? profile.format : malformed(), PROFILE_FORMAT);
  const isChoice = (choice: Choice): boolean =>
    [choice?.hash, choice?.threads, choice?.variant].every(Number.isInteger);
  if (!Array.isArray(profile.choices) || !profile.choices.every(isChoice)) malformed();
  const choices = structuredClone(profile.choices);
  return (backend) => {
    if (profile.adapter && profile.adapter === adapterOf(backend))
      for (const choice of choices) addChoice(backend, choice);
  };
}
