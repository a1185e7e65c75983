export interface ListedAddress {
  /** The text that it came from, to give back if it is refused. */
  line: string;
  url: string;
  title?: string;
}

const WEB_ADDRESS = /^https?:\/\//i;
const BULLET = /^\s*(?:[-*•]|\d+[.)])\s+/;

function addressesOn(line: string): ListedAddress[] {
  const cells = line
    .replace(BULLET, '')
    .split('\t')
    .map((cell) => cell.trim())
    .filter(Boolean);
  const urls = cells.flatMap((cell) => cell.split(/[,;]?\s+(?=https?:\/\/)/i));
  if (urls.length > 1 && urls.every((url) => WEB_ADDRESS.test(url)))
    return urls.map((url) => ({ line: url, url }));

  const url =
    urls.find((text) => WEB_ADDRESS.test(text)) ?? urls.find((text) => /^\S+\.\S+$/.test(text)) ?? urls[0];
  return url ? [{ line: line.trim(), url, title: urls.find((text) => text !== url) }] : [];
}

/** Reads pasted text: an address a line, or two spreadsheet columns of addresses and titles in either order. */
export function readAddressList(text: string): ListedAddress[] {
  return text.split(/[\r\n]+/).flatMap(addressesOn);
}
