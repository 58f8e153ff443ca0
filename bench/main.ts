import { runSuites } from './run.js';
import { SUITES } from './suites.js';

await runSuites(SUITES);
