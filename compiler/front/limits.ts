/** Source past one of these is refused. docs/language.md lists them. */
export const LIMITS = {
  /** Expressions, statements and calls inside one another, which keeps the compiler's own stack safe. */
  syntaxDepth: 400,
  /** Branches and loops inside one another, inlined helpers included. WGSL allows 127 braces, and passes add some. */
  blockDepth: 32,
  callDepth: 48,
  /** Expressions and statements evaluated for one kernel or constant. */
  steps: 200_000,
  /** More of those for each element of the longest array that build-time code makes. */
  stepsPerElement: 50,
  /** WGSL guarantees no more. */
  typeDepth: 14,
  arrayLength: 65_535,
  /** WGSL guarantees no more elements in an array constructor. A longer constant table is a buffer. */
  tableLength: 2047,
  typeBytes: 1 << 20,
  localBytes: 32_768,
  /** The smallest uniform block that WebGL2 and WebGPU's compatibility mode allow. */
  uniformBytes: 16_384,
  workgroupThreads: 1024,
} as const;
