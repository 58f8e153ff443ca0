import { existsSync } from 'node:fs';
import { chromium, type Browser } from 'playwright-core';

const PLACES = [
  '/usr/bin/chromium',
  '/usr/bin/chromium-browser',
  '/usr/bin/google-chrome',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
];

/** `CHROMIUM` in the environment, or the system's. */
export const chromiumPath: string | undefined = process.env.CHROMIUM ?? PLACES.find((path) => existsSync(path));

export const SOFTWARE_RENDERING = [
  '--enable-unsafe-swiftshader',
  '--use-angle=swiftshader',
  '--use-vulkan=swiftshader',
  '--enable-features=Vulkan',
  '--use-webgpu-adapter=swiftshader',
];

/** For `describe.skipIf`. Without Chromium it says so, or throws under `CI=true`. */
export function lacksChromium(): boolean {
  if (chromiumPath) return false;
  const message = 'Chromium was not found: install it (apt-get install chromium), or name it in CHROMIUM';
  if (process.env.CI === 'true') throw new Error(message);
  console.warn(`SKIPPING THE BROWSER TESTS. ${message}`);
  return true;
}

/** Headless, with WebGL2 and WebGPU on SwiftShader unless `hardware` is set. */
export function launchChromium({ hardware = false } = {}): Promise<Browser> {
  return chromium.launch({
    executablePath: chromiumPath,
    args: ['--enable-unsafe-webgpu', ...(hardware ? ['--enable-gpu'] : SOFTWARE_RENDERING)],
  });
}
