// Tells whether what was built earlier is still up to date.
import { createHash } from 'node:crypto';
import { globSync } from 'tinyglobby';
import { disk, packageDirectory } from '../compiler/tools/disk.js';

export const hashOf = (parts: readonly string[]): string =>
  parts.reduce((hash, part) => hash.update(`${part}\0`), createHash('sha1')).digest('hex');

export const hashOfFiles = (paths: readonly string[]): string =>
  hashOf(paths.flatMap((path) => [path, disk.readFile(path) ?? '']));

/** Of all that the compiler and the package are made from. */
export const hashOfSources = (): string =>
  hashOfFiles(
    globSync(['{compiler,runtime,scripts}/**', '{package,tsconfig}*.json'], {
      cwd: packageDirectory,
      absolute: true,
    }).sort(),
  );
