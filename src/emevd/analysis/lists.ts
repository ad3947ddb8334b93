export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** The value for `key`, which is made the first time that it is asked for. */
export function remember<Key, Value>(
  known: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  make: (key: Key) => NoInfer<Value>,
): Value {
  let value = known.get(key);
  if (value === undefined) known.set(key, (value = make(key)));
  return value;
}

export function groupBy<Key, Item>(items: Iterable<Item>, keyOf: (item: Item) => Key) {
  const groups = new Map<Key, Item[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

/** For sorting, in an order that is the same in every locale. */
export const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);

const LONGEST_LIST = 10;

/** For a message: the first few that differ. */
export function listSome(items: Iterable<number | string | null>): string {
  const distinct = [...new Set(items)];
  const more = distinct.length - LONGEST_LIST;
  return distinct.slice(0, LONGEST_LIST).join(', ') + (more > 0 ? ` and ${more} more` : '');
}
