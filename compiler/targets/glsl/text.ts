export { braced, call } from '../text.js';

export const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);
