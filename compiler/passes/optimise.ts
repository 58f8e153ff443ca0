import type { Pass } from './run.js';
import { removeDeadCode } from './dead-code.js';

/** The passes that only make code faster, and that help on every target. They take the front end's kernel. */
export const OPTIMISE: readonly Pass[] = [removeDeadCode];
