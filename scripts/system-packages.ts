import { spawnSync } from 'node:child_process';

/** The Debian packages that let every target run without a GPU, and the tests that need them. */
const NEEDS = [
  { tests: 'WebGPU on SwiftShader, and WebGL2 and WebGPU in a browser', packages: ['chromium', 'libvulkan1'] },
  { tests: 'WebGL2 and WebGPU in Firefox', packages: ['firefox-esr', 'xvfb'] },
  { tests: 'GLSL validation', packages: ['glslang-tools'] },
  {
    tests: 'OpenGL, OpenGL ES and WebGPU compatibility mode',
    packages: ['libegl1', 'libegl-mesa0', 'libgl1-mesa-dri', 'libgles2', 'libopengl0'],
  },
];

function isInstalled(name: string): boolean {
  const { stdout } = spawnSync('dpkg-query', ['--show', '--showformat=${db:Status-Status}', name], {
    encoding: 'utf8',
  });
  return stdout?.startsWith('installed') ?? false;
}

const missingPackages = (): string[] => NEEDS.flatMap(({ packages }) => packages).filter((name) => !isInstalled(name));

const installCommand = (packages: readonly string[]): string =>
  `apt-get install -y --no-install-recommends ${packages.join(' ')}`;

/** Installs what is missing, as root on Debian. Anywhere else it does nothing. */
export function installSystemPackages(): void {
  const missing = missingPackages();
  const hasApt = spawnSync('apt-get', ['--version']).status === 0;
  if (missing.length === 0 || !hasApt || process.getuid?.() !== 0) return;
  const command = `apt-get update && ${installCommand(missing)}`;
  console.log(command);
  spawnSync(command, { shell: true, stdio: 'inherit', env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } });
}

/** Says which tests may lack a backend, and how to get it. Gives nothing if all is there. */
export function missingPackagesNotice(): string | undefined {
  const missing = missingPackages();
  if (missing.length === 0) return undefined;
  const affected = NEEDS.filter(({ packages }) => packages.some((name) => missing.includes(name)));
  return [
    'These tests need system packages that were not found, and are skipped unless this system has their like:',
    ...affected.map(({ tests }) => `  - ${tests}`),
    'On Debian, install them with:',
    `  sudo ${installCommand(missing)}`,
  ].join('\n');
}
