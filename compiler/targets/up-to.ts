export { upTo } from '../ir/collections.js';
