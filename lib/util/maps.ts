interface MapLike<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** The value under `key`, which is created and stored first if there is none. */
export function getOrCreate<Key, Value>(
  map: MapLike<Key, Value>,
  key: Key,
  create: () => NoInfer<Value>,
): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = create()));
  return value;
}
