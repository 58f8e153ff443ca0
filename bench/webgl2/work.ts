export interface Contender<T> {
  step(frame: number): void;
  /** Waits for every step so far, where the version has a context that it was not given. */
  finish?(): unknown;
  read(): Promise<T> | T;
}

/** Each version gets a context of its own. */
export type Start<T> = (gl: WebGL2RenderingContext, initial: T) => Promise<Contender<T>> | Contender<T>;

export interface Work<T> {
  initial(): T;
  /** Throws unless some hundreds of the elements are what that many steps make them. */
  check(before: T, after: T, steps: number): void;
  /** The names of the hand-written ones start with `hand-written`. */
  readonly versions: Readonly<Record<string, Start<T>>>;
}
