import { fieldProblem } from '@shorthop/contracts';
import { encode } from 'fast-png';
import qr from 'qrcode';

const QUIET_ZONE_MODULES = 4;

export function drawSvg(text: string, size: number): Promise<string> {
  return qr.toString(text, { type: 'svg', width: size, margin: QUIET_ZONE_MODULES });
}

/** One bit a pixel: the QR library's own full-colour renderer holds the thread for seconds at print size. */
export async function drawPng(text: string, size: number): Promise<Uint8Array> {
  const { modules } = qr.create(text);
  const fewestPixels = modules.size + 2 * QUIET_ZONE_MODULES;
  if (size < fewestPixels)
    throw fieldProblem('invalid_request', 'size', `must be at least ${fewestPixels} for this link`);

  // Whole pixels a module keep the edges sharp; the margin takes what is left over.
  const scale = Math.floor(size / fewestPixels);
  const offset = Math.floor((size - scale * modules.size) / 2);
  const rowBytes = Math.ceil(size / 8);
  const data = new Uint8Array(rowBytes * size).fill(0xff);
  for (let row = 0; row < modules.size; row++) {
    const line = new Uint8Array(rowBytes).fill(0xff);
    for (let x = 0; x < scale * modules.size; x++) {
      const pixel = offset + x;
      if (modules.get(row, Math.floor(x / scale)))
        line[pixel >> 3] = (line[pixel >> 3] ?? 0) & ~(0x80 >> (pixel & 7));
    }
    for (let y = 0; y < scale; y++) data.set(line, (offset + row * scale + y) * rowBytes);
  }
  return encode({ width: size, height: size, data, depth: 1, channels: 1 });
}
