/** How many of a kernel's specialisations are kept that nothing else holds. */
export const MAX_SPECIALISATIONS = 64;

/** Keeps the values that were used last, and finds any other for as long as a graph or the program holds it. */
export class RecentCache<T extends object> {
  readonly #recent = new Set<T>();
  readonly #all = new Map<string, WeakRef<T>>();
  readonly #collected = new FinalizationRegistry<string>((key) => this.#all.get(key)?.deref() ?? this.#all.delete(key));

  get(key: string, make: () => T): T {
    let value = this.#all.get(key)?.deref();
    if (!value) {
      this.#all.set(key, new WeakRef((value = make())));
      this.#collected.register(value, key);
    }
    this.#recent.delete(value);
    this.#recent.add(value);
    if (this.#recent.size > MAX_SPECIALISATIONS) this.#recent.delete(this.#recent.values().next().value!);
    return value;
  }
}
