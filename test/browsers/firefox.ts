// The system's Firefox, on a display of its own: without one it has no WebGL2.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'pathe';
import { reportMissing, useSwiftShader } from '../support/backends.js';

const FIREFOX = process.env.FIREFOX ?? ['/usr/bin/firefox-esr', '/usr/bin/firefox'].find((path) => existsSync(path));
const XVFB = '/usr/bin/Xvfb';

export function lacksFirefox(): boolean {
  if (FIREFOX && existsSync(XVFB)) return false;
  reportMissing('Firefox', 'Install it and Xvfb (apt-get install firefox-esr xvfb), or name it in FIREFOX');
  return true;
}

const preferences = (port: number) => ({
  'dom.webgpu.enabled': true,
  'gfx.webgpu.ignore-blocklist': true,
  'webgl.force-enabled': true,
  'dom.max_script_run_time': 0,
  'browser.aboutwelcome.enabled': false,
  'browser.preonboarding.enabled': false,
  'browser.newtabpage.enabled': false,
  'browser.shell.checkDefaultBrowser': false,
  'browser.startup.homepage_override.mstone': 'ignore',
  'datareporting.policy.dataSubmissionEnabled': false,
  // Whatever else Firefox would fetch goes to the test's own server, and so nowhere.
  'network.proxy.type': 1,
  'network.proxy.http': '127.0.0.1',
  'network.proxy.http_port': port,
  'network.proxy.ssl': '127.0.0.1',
  'network.proxy.ssl_port': port,
  'network.proxy.failover_direct': false,
  'network.proxy.allow_bypass': false,
  'network.dns.disabled': true,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
});

async function end(child: ChildProcess): Promise<void> {
  if (child.exitCode === null && child.kill()) await once(child, 'exit');
}

/** Shows that path of a server on 127.0.0.1 until `until` settles. Rejects if Firefox ends first. */
export async function showInFirefox(port: number, path: string, until: Promise<unknown>): Promise<void> {
  useSwiftShader();
  const profile = mkdtempSync(join(tmpdir(), 'firefox-'));
  const lines = Object.entries(preferences(port)).map((pair) => `user_pref(${JSON.stringify(pair).slice(1, -1)});`);
  writeFileSync(join(profile, 'user.js'), lines.join('\n'));
  const display = spawn(XVFB, ['-displayfd', '1', '-screen', '0', '320x240x24', '-nolisten', 'tcp'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [number] = await once(display.stdout, 'data');
  const firefox = spawn(FIREFOX!, ['--no-remote', '--profile', profile, `http://127.0.0.1:${port}${path}`], {
    env: { ...process.env, DISPLAY: `:${parseInt(number)}`, HOME: profile, MOZ_CRASHREPORTER_DISABLE: '1' },
    stdio: 'ignore',
  });
  try {
    await Promise.race([
      until,
      once(firefox, 'exit').then((how) => Promise.reject(new Error(`Firefox ended: ${how}`))),
    ]);
  } finally {
    await end(firefox);
    await end(display);
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  }
}
