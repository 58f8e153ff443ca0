import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** What glslangValidator says against these compute shaders, by name. Each is held to its own `#version`. */
export function glslangErrors(shaders: readonly (readonly [name: string, text: string])[]): string[] {
  if (shaders.length === 0) throw new Error('There are no shaders to validate');
  const directory = mkdtempSync(join(tmpdir(), 'typekernel-glslang-'));
  try {
    const files = shaders.map((_, index) => `${index}.comp`);
    shaders.forEach(([, text], index) => writeFileSync(join(directory, files[index]), text));
    const { status, stdout, error } = spawnSync('glslangValidator', files, { cwd: directory, encoding: 'utf8' });
    if (error) throw error;
    if (status === 0) return [];
    // It prints each file's name, and then that file's errors.
    const reports = stdout.split(/^(?=\d+\.comp$)/m).filter((report) => report.includes('ERROR'));
    if (reports.length === 0) throw new Error(`glslangValidator ended with status ${status}:\n${stdout}`);
    return reports.map((report) => report.trim().replace(/^(\d+)\.comp/, (_, index) => shaders[index][0]));
  } finally {
    rmSync(directory, { recursive: true });
  }
}
