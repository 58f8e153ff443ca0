// The runtime's behaviour, which is the same on every backend. Nothing here needs Node, so it also runs in a browser.
import { arenaTests } from './arena.js';
import { bufferTests } from './buffers.js';
import { columnTests } from './columns.js';
import { constantTests } from './constants.js';
import { errorTests } from './errors.js';
import { graphTests } from './graphs.js';
import type { Open } from './helpers.js';
import { imageTests } from './images.js';
import { imageCommandTests } from './image-commands.js';
import { launchTests } from './launches.js';
import { memoryKindTests } from './memory-kinds.js';
import { narrowTests } from './narrow.js';
import { orderTests } from './order.js';
import { randomTests } from './random.js';
import { samplerTests } from './samplers.js';
import { throwTests } from './throws.js';
import { wrongArgumentTests } from './wrong-arguments.js';
import { objectTests } from './objects.js';
import { unionTests } from './unions.js';

export function runtimeTests(open: Open) {
  for (const suite of [
    bufferTests,
    narrowTests,
    columnTests,
    unionTests,
    objectTests,
    arenaTests,
    constantTests,
    memoryKindTests,
    wrongArgumentTests,
    orderTests,
    launchTests,
    errorTests,
    imageTests,
    imageCommandTests,
    samplerTests,
    graphTests,
    randomTests,
    throwTests,
  ])
    suite(open);
}
