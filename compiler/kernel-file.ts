/** The ending of the files that hold kernels. */
export const KERNEL_FILE = /\.kernel\.m?ts$/;
