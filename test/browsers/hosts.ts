// Each runs the bundle of page.ts, and gathers its results until it ends or falls silent.
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { text } from 'node:stream/consumers';
import { join } from 'pathe';
import { spawnDeno } from './deno.js';
import { showInFirefox } from './firefox.js';
import type { Backend, Result } from './page.js';

const MOST_SILENCE = 180_000;

/** The last message is `true`, or why the module threw. */
const scriptFor = (backend: Backend, send: string): string => `
  const send = (message) => ${send}(JSON.stringify(message));
  await send(await import('./page.js').then(({ run }) => run('${backend}', send)).then(() => true, String));`;

function gatherer() {
  const results: Result[] = [];
  let receive!: (message: string) => void;
  const ended = new Promise<void>((resolve) => {
    const end = (failure: string) => (clearTimeout(silence), results.push(['runs to the end', failure, 0]), resolve());
    const silence = setTimeout(() => end(`It hangs after ${results.at(-1)?.[0]}`), MOST_SILENCE).unref();
    receive = (message) => {
      const parsed = JSON.parse(message);
      silence.refresh();
      if (Array.isArray(parsed)) results.push(parsed as Result);
      else end(parsed === true ? '' : parsed);
    };
  });
  return { results, receive, ended };
}

export async function inDeno(code: string): Promise<Result[]> {
  const { results, receive, ended } = gatherer();
  const directory = mkdtempSync(join(tmpdir(), 'deno-'));
  writeFileSync(join(directory, 'page.js'), code);
  writeFileSync(join(directory, 'main.js'), scriptFor('webgpu', 'console.log'));
  const deno = spawnDeno(join(directory, 'main.js'));
  deno.lines.on('line', receive);
  await Promise.race([ended, once(deno.lines, 'close').then(() => receive('"Deno ended"'))]);
  deno.lines.removeAllListeners();
  deno.process.kill();
  rmSync(directory, { recursive: true });
  return results;
}

export async function inFirefox(code: string, backend: Backend): Promise<Result[]> {
  const { results, receive, ended } = gatherer();
  const script = scriptFor(backend, `((body) => fetch('/results', { method: 'POST', body }))`);
  const server = createServer(async (request, response) => {
    if (request.url === '/results') receive(await text(request));
    if (request.url === '/page.js') response.setHeader('content-type', 'text/javascript; charset=utf-8').write(code);
    if (request.url === '/')
      response.setHeader('content-type', 'text/html').write(`<script type="module">${script}</script>`);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    await showInFirefox((server.address() as AddressInfo).port, '/', ended);
  } finally {
    server.closeAllConnections();
    server.close();
  }
  return results;
}
