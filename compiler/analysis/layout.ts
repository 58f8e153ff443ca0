export { layoutOf, roundUp, strideOf } from '../memory/layout.js';
