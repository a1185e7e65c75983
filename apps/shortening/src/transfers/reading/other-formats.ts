import { filetypename } from 'magic-bytes.js';
import { badFile } from './refusals';

const SAVE_AS_CSV = 'Save the sheet as CSV and import that';
const UNPACK = 'Unpack it and import the CSV file inside';
const EXPORT_AS_CSV = 'Export the links as CSV and import that';

type Format = [name: string, advice: string];

// Only formats whose signature no line of text begins with.
const binaryFormats: Record<string, Format> = {
  xlsx: ['an Excel workbook (xlsx) or another ZIP archive', `${SAVE_AS_CSV}, or unpack the archive`],
  xls: ['an Excel workbook (xls) or another Office file', SAVE_AS_CSV],
  gz: ['a gzip archive', UNPACK],
  '7z': ['a 7z archive', UNPACK],
  rar: ['a RAR archive', UNPACK],
  pdf: ['a PDF document', EXPORT_AS_CSV],
  sqlite: ['an SQLite database', EXPORT_AS_CSV],
  png: ['a PNG image', EXPORT_AS_CSV],
  jpg: ['a JPEG image', EXPORT_AS_CSV],
  gif: ['a GIF image', EXPORT_AS_CSV],
  webp: ['a WebP image', EXPORT_AS_CSV],
};

const textFormats: [start: RegExp, format: Format][] = [
  [/^\s*(\{\s*["}]|\[\s*["{[\]])/, ['JSON', EXPORT_AS_CSV]],
  [/^\s*<(!doctype|html|\?xml|table)/i, ['HTML or XML', EXPORT_AS_CSV]],
  [
    /^--\S+\r\ncontent-/i,
    ['a multipart form', 'Send the file itself as the body, as curl --data-binary does'],
  ],
];

/** Refuses a file by the name of its format, if its first bytes give one away. */
export function refuseOtherFormats(head: Buffer, headText: string): void {
  const format =
    filetypename(head)
      .map((type) => binaryFormats[type])
      .find(Boolean) ?? textFormats.find(([start]) => start.test(headText))?.[1];
  if (format) throw badFile(`is ${format[0]}, not CSV. ${format[1]}.`);
}
