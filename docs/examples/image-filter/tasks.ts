import { parallelFor, sharedArray } from 'skua';

/** One byte of grey per pixel, row by row. */
export interface Image {
  width: number;
  height: number;
  pixels: Uint8Array;
}

/** Replaces each pixel with the mean of the square around it. Neither image is ever copied. */
export function blur(source: Image, radius: number): Image {
  const pixels = sharedArray(Uint8Array, source.pixels.length);
  parallelFor(0, source.height, blurRows, source, radius, pixels);
  return { ...source, pixels };
}

export function blurRows(
  first: number,
  end: number,
  source: Image,
  radius: number,
  target: Uint8Array,
): void {
  const { width, height, pixels } = source;
  for (let y = first; y < end; y++) {
    const top = Math.max(0, y - radius);
    const bottom = Math.min(height, y + radius + 1);
    for (let x = 0; x < width; x++) {
      const left = Math.max(0, x - radius);
      const right = Math.min(width, x + radius + 1);
      let sum = 0;
      for (let row = top; row < bottom; row++) {
        for (let column = left; column < right; column++) sum += pixels[row * width + column]!;
      }
      target[y * width + x] = Math.round(sum / ((bottom - top) * (right - left)));
    }
  }
}
