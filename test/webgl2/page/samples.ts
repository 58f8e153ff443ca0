import { createDevice } from 'typekernel';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SAMPLES } from '../../../samples/all.js';

export function sampleTests() {
  describe('samples', () => {
    // Each throws unless its results match plain JavaScript.
    test.each(Object.keys(SAMPLES))('%s runs unchanged', async (name: string) => {
      const device = await createDevice({ backend: 'webgl2' });
      onTestFinished(() => device.dispose());
      await expect(SAMPLES[name](device)).resolves.toMatch(/\d/);
    });
  });
}
