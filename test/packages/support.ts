import { join, relative } from 'pathe';
import { packageDirectory } from '../../compiler/tools/disk.js';

/** Puts a source's files where they find the repository's own packages. */
export const besidePackages = (files: Record<string, string>) =>
  Object.fromEntries(
    Object.entries(files).map(([name, text]) => [
      relative('/project', join(packageDirectory, 'test/packages', name)),
      text,
    ]),
  );
