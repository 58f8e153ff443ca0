// Times WebGL2's backend on the driver's own OpenGL ES, for a machine that has a GPU and no browser.
import { createWebgl2 } from '../../test/native/webgl2.js';
import { createContest } from './page.js';
import { report } from './report.js';

await report(createContest(createWebgl2));
