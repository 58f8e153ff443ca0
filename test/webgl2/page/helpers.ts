import { createDevice } from 'typekernel';
import { onTestFinished } from 'vitest';
import { release, watchedContext } from './watched-context.js';

/** A device on a watched context, both of which end with the test. */
export async function watchedDevice(options?: Parameters<typeof watchedContext>[0]) {
  const watched = watchedContext(options);
  const device = await createDevice({ context: watched.gl });
  onTestFinished(() => {
    device.dispose();
    release(watched.gl);
  });
  return { ...watched, device };
}

export const count = (calls: string[], name: RegExp) => calls.filter((call) => name.test(call)).length;
