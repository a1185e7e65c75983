import jsQR from 'jsqr';
import { PNG } from 'pngjs';

export function readQr(png: Buffer): { width: number; text?: string } {
  const { data, width, height } = PNG.sync.read(png);
  return { width, text: jsQR(new Uint8ClampedArray(data), width, height)?.data };
}
