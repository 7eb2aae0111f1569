// Numbers as the page writes them.

const NUMBER_FORMAT = new Intl.NumberFormat("en");

export const number = (value) => NUMBER_FORMAT.format(value);

export const counted = (count, one, many = `${one}s`) =>
  `${number(count)} ${count === 1 ? one : many}`;

export function byteSize(bytes) {
  const [unit, size] = bytes < 1e6 ? ["KB", 1e3] : ["MB", 1e6];
  return `${number(Number((bytes / size).toFixed(1)))} ${unit}`;
}
