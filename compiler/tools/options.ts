import { assertOptions } from '../../runtime/core/options.js';
import { wrongArgument } from '../../runtime/core/scalars.js';

const LISTS = ['targets', 'require', 'inputs'];
/** One object of options may serve both `compile` and a plugin. */
const NAMES = [...LISTS, 'optimize', 'checkable', 'warningsAsErrors', 'omit', 'fragments', 'files', 'root'];

const isText = (value: unknown): boolean => typeof value === 'string';

/** Throws an `argument` error unless these can be the options of `compile` or of a bundler plugin. */
export function assertToolOptions(options: object): void {
  assertOptions(options, NAMES);
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined || value === null) continue;
    if (LISTS.includes(name) && !(Array.isArray(value) && value.every(isText)))
      wrongArgument(name, 'an array of strings', value);
    if (name === 'root' && !isText(value)) wrongArgument(name, 'a path', value);
    if (name === 'files' && !(typeof value === 'object' && Object.values(value).every(isText)))
      wrongArgument(name, 'an object of source texts', value);
  }
}
