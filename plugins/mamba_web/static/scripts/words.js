// Numbers and lists as the page writes them.

const NUMBER_FORMAT = new Intl.NumberFormat("en");

export const number = (value) => NUMBER_FORMAT.format(value);

export const counted = (count, one, many = `${one}s`) =>
  `${number(count)} ${count === 1 ? one : many}`;

// The parts of "a, b and 3 more".
export function abridged(items, most, shown = String) {
  const parts = items.slice(0, most).flatMap((item) => [", ", shown(item)]);
  const rest = items.length > most ? [` and ${number(items.length - most)} more`] : [];
  return [...parts.slice(1), ...rest];
}

export function byteSize(bytes) {
  const [unit, size] = bytes < 1e6 ? ["KB", 1e3] : ["MB", 1e6];
  return `${number(Number((bytes / size).toFixed(1)))} ${unit}`;
}
