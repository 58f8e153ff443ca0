import { fileURLToPath } from 'node:url';
import { join } from 'pathe';
import type { BuildOptions } from '../../compiler.js';
import { KERNEL_FILE, packageDirectory } from '../disk.js';
import { assertToolOptions } from '../options.js';

interface JestConfig {
  preset?: string | null;
  resolver?: string | null;
  transform?: Record<string, unknown>;
  transformIgnorePatterns?: readonly string[];
}

const JEST_DEFAULTS = {
  transform: { '\\.[jt]sx?$': 'babel-jest' },
  transformIgnorePatterns: ['/node_modules/', '\\.pnp\\.[^\\/]+$'],
};

const escaped = (text: string): string => text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
const beside = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

/** Kernel files, and the ES modules that a CommonJS test needs to run them. */
const OUR_FILES = [
  KERNEL_FILE.source,
  `^${escaped(join(packageDirectory, 'dist/runtime'))}/.*\\.js$`,
  '/node_modules/webgpu/index\\.js$',
].join('|');

/** Adds to a Jest config what compiles the *.kernel.ts files that its tests import. */
export default function typekernel<Config extends object>(config?: Config, options: BuildOptions = {}): Config {
  assertToolOptions(options);
  const {
    preset,
    resolver = beside('resolver.js'),
    transform = preset ? {} : JEST_DEFAULTS.transform,
    transformIgnorePatterns = JEST_DEFAULTS.transformIgnorePatterns,
  }: JestConfig = config ?? {};
  return {
    ...config,
    resolver,
    // The first pattern that matches wins.
    transform: { [OUR_FILES]: [beside('transformer.js'), options], ...transform },
    transformIgnorePatterns: transformIgnorePatterns.map((pattern) => `^(?!.*(?:${OUR_FILES})).*(?:${pattern})`),
  } as Config;
}
