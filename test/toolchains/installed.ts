import { mkdirSync } from 'node:fs';
import { join } from 'pathe';
import { TOOLS } from '../../scripts/toolchains.js';
import { Project } from '../support/project.js';

export const tool = (path: string) => join(TOOLS, 'node_modules', path);

/**
 * A project with a copy of the package, since these tools treat a linked one as the project's own code. It finds the
 * tools, and the package's dependencies, in the folders above it.
 */
export function installed(files: Record<string, string>, name = 'größe '): Project {
  const parent = join(TOOLS, 'out');
  mkdirSync(parent, { recursive: true });
  const project = new Project({ 'tsconfig.json': '{}', ...files }, [], join(parent, name));
  project.copyPackage();
  return project;
}
