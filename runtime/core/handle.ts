// Apps hold objects through proxies, freeze them, and hand them to another copy of this package. So a public method
// works on the originals, internal state is out of a walker's sight, and kinds are told by their members.

const SELF = Symbol.for('typekernel');
const UNCLONEABLE = Symbol('It stays on its device: send its data');

/** What a proxy stands for, or any other value as it is. */
export const original = <T>(value: T): T => (value as { [SELF]?(): T } | undefined)?.[SELF]?.() ?? value;

/** A device, or something that lives on one. */
export class Handle {
  /** `structuredClone` and `postMessage` refuse this, and quote it. */
  readonly clone = UNCLONEABLE;
  /** A function, since a proxy wraps the objects that are read through it, but not those that a call returns. */
  readonly [SELF] = (): this => this;

  /** Vue leaves alone what has a tag of its own. */
  get [Symbol.toStringTag](): string {
    return 'typekernel';
  }
}

/** Has each method take originals, but for those such as `rangeFor`, which only the runtime calls. */
export function unwrapCalls(methods: object): void {
  for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(methods))) {
    if (!value || /For$|^constructor|^issue/.test(name)) continue;
    (methods as Record<string, unknown>)[name] = function (this: unknown, ...args: unknown[]) {
      return value.apply(original(this), args.map(original));
    };
  }
}
