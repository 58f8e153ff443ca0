/** What the checked CPU backend looks for, and how it runs threads. It always reports a divergent barrier. */
export interface CheckOptions {
  /** Report data races. Default: true. */
  races?: boolean;
  /** Report reads and writes out of range. Default: true. */
  outOfRange?: boolean;
  /** Report the first NaN or infinity that a run makes. Default: only log a NaN that meets `min` or `max`. */
  notFinite?: boolean;
  /** Report integer division, and remainder, by zero. Default: only through `log`. */
  zeroDivisor?: boolean;
  /** Report a use of an integer that has wrapped, or lost digits in a float. Default: only through `log`. */
  wraps?: boolean;
  /** End a run, and report the loop, when one thread's loops have taken more iterations than this. Default: no limit. */
  maxSteps?: number;
  /** Run workgroups, and the threads in them, in an order drawn from this whole number. Default: in order. */
  seed?: number;
  /** A power of two from 4 to 128. Default: 32. */
  subgroupSize?: number;
  /** Leave each subgroup partly filled, with only this many threads, as WGSL allows. Default: `subgroupSize`. */
  subgroupThreads?: number;
}
