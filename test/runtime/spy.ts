import { onTestFinished } from 'vitest';

/** Counts the calls of a real device's methods, and the buffers and textures that it made and that are still alive. */
export function spyOn(device: GPUDevice) {
  const calls: Record<string, number> = {};
  const alive = new Set<unknown>();
  const undo: (() => void)[] = [];
  const watch = (owner: any, name: string, after?: (result: any) => void, lasting = false) => {
    const original = owner[name];
    const value = (...args: unknown[]) => {
      calls[name] = (calls[name] ?? 0) + 1;
      const result = original.apply(owner, args);
      after?.(result);
      return result;
    };
    Object.defineProperty(owner, name, { value, configurable: true });
    if (lasting) undo.push(() => delete owner[name]);
  };
  const follow = (object: unknown) => {
    alive.add(object);
    watch(object, 'destroy', () => alive.delete(object));
  };
  const followers: Record<string, (result: any) => void> = {
    createBuffer: follow,
    createTexture: follow,
    createCommandEncoder: (encoder) => watch(encoder, 'beginComputePass'),
  };
  for (const name in device) if (name.startsWith('create')) watch(device, name, followers[name], true);
  watch(device.queue, 'submit', undefined, true);
  onTestFinished(() => undo.forEach((restore) => restore()));

  /** The calls since the last time that this was asked. */
  const take = () => {
    const taken = { ...calls };
    for (const name in calls) delete calls[name];
    return taken;
  };
  return { take, alive };
}
