export * from './maths.js';
export { default as triple, twice as double } from './maths.js';
