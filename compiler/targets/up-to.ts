export const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);
