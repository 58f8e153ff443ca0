// Code that few programs need. Whatever needs a part loads it, and puts it here.
import type { dispatchAsFragments } from './fragments/index.js';
import type { watchLogs } from './logs.js';
import type { Orderer } from './ordered.js';

export const added: {
  Orderer?: typeof Orderer;
  watchLogs?: typeof watchLogs;
  dispatchAsFragments?: typeof dispatchAsFragments;
} = {};
