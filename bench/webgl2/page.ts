import { byHand } from './by-hand.js';
import { ours } from './ours.js';
import { check, initialParticles, type Contender, type Start, type WorkName } from './work.js';

const CHECKED_STEPS = 3;
const contenders = new Map<string, Contender>();

export function renderer(): string {
  const gl = document.createElement('canvas').getContext('webgl2')!;
  return gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')!.UNMASKED_RENDERER_WEBGL);
}

/** Starts and checks each version that can do the work, and gives their names. */
export async function start(work: WorkName, peers: Record<string, Start>): Promise<string[]> {
  const starts = { 'by hand': byHand, typekernel: ours(false), 'typekernel, drawn from': ours(true), ...peers };
  const initial = initialParticles();
  contenders.clear();
  for (const [name, begin] of Object.entries(starts)) {
    const contender = await begin(work, initial);
    if (!contender) continue;
    for (let frame = 0; frame < CHECKED_STEPS; frame++) contender.step(frame);
    check(name, work, initial, await contender.read(), CHECKED_STEPS);
    await contender.finish();
    contenders.set(name, contender);
  }
  return [...contenders.keys()];
}

/** The milliseconds that a round of steps takes. */
export async function time(name: string, round: number, steps: number): Promise<number> {
  const contender = contenders.get(name)!;
  const began = performance.now();
  for (let k = 0; k < steps; k++) contender.step(CHECKED_STEPS + steps * round + k);
  await contender.finish();
  return performance.now() - began;
}
