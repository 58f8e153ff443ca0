// What every layer of the compiler does with lists and maps.

export const upTo = (count: number): number[] => Array.from({ length: count }, (_, index) => index);

type Table<K, V> = { has(key: K): boolean; get(key: K): V | undefined; set(key: K, value: V): unknown };

/** The map's value for the key, which is made the first time. */
export function cached<K, V>(map: Table<K, V>, key: K, make: () => NoInfer<V>): V {
  const found = map.get(key);
  if (found !== undefined || map.has(key)) return found as V;
  const made = make();
  map.set(key, made);
  return made;
}

/** The same in a map of maps. */
export function cachedIn<O, K, V>(maps: Table<O, Map<K, V>>, owner: O, key: K, make: () => NoInfer<V>): V {
  const map = cached(maps, owner, () => new Map());
  return cached(map, key, make);
}

export const addTo = <K, V>(lists: Map<K, V[]>, key: K, item: V): unknown => cached(lists, key, () => []).push(item);

/** A filter that passes the first item of each key. */
export function firstOfEach<T>(keyOf: (item: T) => string): (item: T) => boolean {
  const seen = new Set<string>();
  return (item) => seen.size < seen.add(keyOf(item)).size;
}
