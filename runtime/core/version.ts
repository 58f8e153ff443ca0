import { fail } from './errors.js';

export function assertVersion(what: string, version: number, newest: number): void {
  if (!(version <= newest)) {
    fail('version', `${what} has format ${version}, and this typekernel reads up to ${newest}: update typekernel`);
  }
}
