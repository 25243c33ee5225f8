/** Map.groupBy, which Node 20 lacks. */
export function groupBy<T>(
  items: readonly T[],
  keyOf: (item: T, position: number) => string,
): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const [position, item] of items.entries()) {
    const key = keyOf(item, position);
    (groups.get(key) ?? groups.set(key, []).get(key)!).push(item);
  }
  return groups;
}
