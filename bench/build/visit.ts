// What Chromium fetches of a site, as visitors with different machines would.
import type { ModulePage } from '../../test/support/browser/page.js';

const saying = (type: string, name: string, value: unknown): string =>
  `Object.defineProperty(${type}.prototype, '${name}', { get: () => ${value} });`;
const HARDWARE = saying('GPUAdapterInfo', 'isFallbackAdapter', false);
const NO_WEBGPU = 'navigator.gpu.requestAdapter = async () => null;';

/** Scripts that make a browser with a software GPU pass for another. Such a browser may not compute as that one does. */
const VISITORS = {
  WebGPU: HARDWARE,
  'WebGPU, least limits': HARDWARE + saying('GPUSupportedLimits', 'maxComputeWorkgroupStorageSize', 16384),
  'WebGPU in software': '',
  WebGL2: NO_WEBGPU,
  CPU: `${NO_WEBGPU} HTMLCanvasElement.prototype.getContext = () => null;`,
};

export type Visitor = keyof typeof VISITORS;
export const ALL_VISITORS = Object.keys(VISITORS) as Visitor[];

/** Takes seconds off a visit that is only measured: a software GPU is slow to compile what is meant for a real one. */
const NO_WORK = `const { createShaderModule } = GPUDevice.prototype;
  GPUDevice.prototype.createShaderModule = function () {
    return createShaderModule.call(this, { code: '@compute @workgroup_size(1) fn main() {}' });
  };
  GPUComputePassEncoder.prototype.dispatchWorkgroups = () => {};`;

export interface Visit {
  /** The first line that the page logs. */
  readonly printed: string;
  /** The scripts that it has fetched by then. */
  readonly fetched: readonly string[];
}

export async function visit(
  browser: ModulePage,
  site: ReadonlyMap<string, string>,
  visitor: Visitor,
  { computes = true, hash = '' } = {},
): Promise<Visit> {
  for (const [path, text] of site) browser.files.set(path, text);
  const page = await browser.page.context().browser()!.newPage();
  try {
    const paths = new Set<string>();
    page.on('request', (request) => paths.add(new URL(request.url()).pathname));
    const printed = new Promise<string>((resolve, reject) => {
      page.on('pageerror', reject);
      page.on('console', (message) => {
        if (message.type() === 'log') resolve(message.text());
        else if (message.type() === 'error') reject(new Error(message.text()));
      });
    });
    await page.addInitScript(VISITORS[visitor] + (computes ? '' : NO_WORK));
    const [line] = await Promise.all([printed, page.goto(new URL(`/app${hash}`, browser.page.url()).href)]);
    return { printed: line, fetched: [...paths].flatMap((path) => (path.endsWith('.js') ? site.get(path)! : [])) };
  } finally {
    await page.close();
  }
}
