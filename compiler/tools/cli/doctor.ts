import { createDevice, i32, type BackendName } from '../../../runtime/index.js';
import { EXIT } from './flags.js';
import { square } from './probe.kernel.js';

const ADVICE: Record<BackendName, string[]> = {
  webgpu: [
    'In Node, run `npm install webgpu`. It needs a Vulkan, Metal or Direct3D 12 driver.',
    'With no GPU, install Chromium and set VK_ICD_FILENAMES to its vk_swiftshader_icd.json.',
    'In a browser, it needs nothing but a page from https or localhost.',
  ],
  webgl2: ['It runs in browsers only. To test it, run vitest in browser mode.'],
  cpu: ['It should work wherever JavaScript does. Please report this.'],
};

/** Runs a kernel, and tells what the device offers. */
async function probe(backend: BackendName): Promise<string> {
  const device = await createDevice({ backend });
  try {
    const values = device.buffer(i32, [2, 3, -4]);
    device.run(square, { threads: values.length }, values);
    const result = (await values.read()).join();
    if (result !== '4,9,16') throw new Error(`A test kernel gave ${result} instead of 4,9,16.`);
    const adapter = backend === 'webgpu' ? (device.raw as GPUDevice).adapterInfo : undefined;
    const name = adapter ? ` on ${adapter.device || adapter.description || adapter.vendor}` : '';
    return `works${name}; features: ${device.features.join(', ') || 'none'}`;
  } finally {
    device.dispose();
  }
}

export async function doctor(): Promise<number> {
  console.log(`Node ${process.versions.node} on ${process.platform} ${process.arch}`);
  const working: BackendName[] = [];
  for (const [backend, advice] of Object.entries(ADVICE) as [BackendName, string[]][]) {
    try {
      console.log(`${backend}: ${await probe(backend)}`);
      working.push(backend);
    } catch (error) {
      const reason = (error as Error).message.split(`${backend}: `).at(-1);
      console.log([`${backend}: not available (${reason})`, ...advice].join('\n  '));
    }
  }
  if (working.length === 0) return EXIT.errors;
  console.log(`createDevice() picks ${working[0]} here.`);
  return EXIT.success;
}
