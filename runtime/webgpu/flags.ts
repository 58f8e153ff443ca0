// WebGPU's constants, which Node does not have as globals.
export const MAP_READ = 0x1;
export const COPY_SRC = 0x4;
export const COPY_DST = 0x8;
export const INDEX = 0x10;
export const VERTEX = 0x20;
export const UNIFORM = 0x40;
export const STORAGE = 0x80;
export const INDIRECT = 0x100;
export const QUERY_RESOLVE = 0x200;

export const COMPUTE_STAGE = 0x4;
