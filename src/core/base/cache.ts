import { LRUCache } from "lru-cache";

/** What `LRUCache` can hold: anything but null and undefined. */
type Storable = object | string | number | boolean;

/** A cache of at most `entries` answers. `max` would reserve room for them all at once, and most caches stay small. */
export function createCache<Key extends Storable, Value extends Storable>(entries: number): LRUCache<Key, Value> {
  return new LRUCache<Key, Value>({ maxSize: entries, sizeCalculation: () => 1 });
}

/** For answers about single words, where tracking which was used last costs more than it saves. It empties when full. */
export class WordCache<Value> extends Map<string, Value> {
  constructor(private readonly entriesKept: number) {
    super();
  }

  override set(word: string, value: Value): this {
    if (this.size >= this.entriesKept) this.clear();
    return super.set(word, value);
  }
}

/** The answer that a cache or map has for a key, computed and stored first if it has none. */
export function cached<Key, Value extends Storable>(
  cache: { get(key: Key): Value | undefined; set(key: Key, value: NoInfer<Value>): unknown },
  key: Key,
  compute: () => NoInfer<Value>,
): Value {
  const known = cache.get(key);
  if (known !== undefined) return known;
  const value = compute();
  cache.set(key, value);
  return value;
}

/** Answers that hold for one version of something, such as the store or the working tree, and are freed with it. */
export class VersionedCache<Key extends Storable, Value extends Storable> {
  private readonly caches = new WeakMap<object, LRUCache<Key, Value>>();

  constructor(private readonly entries: number) {}

  get(version: object, key: Key, compute: () => Value): Value {
    return cached(
      cached(this.caches, version, () => createCache<Key, Value>(this.entries)),
      key,
      compute,
    );
  }
}
