/** Loop bodies over a range. Sequential code runs the whole range; Skua and the peers run pieces of it. */

const MANDELBROT_LIMIT = 255;

export function mandelbrotRows(lo: number, hi: number, pixels: Uint8Array, side: number): void {
  for (let row = lo; row < hi; row++) {
    for (let column = 0; column < side; column++) {
      pixels[row * side + column] = escapeTime((3 * column) / side - 2.2, (2.4 * row) / side - 1);
    }
  }
}

function escapeTime(real: number, imaginary: number): number {
  let x = 0;
  let y = 0;
  let steps = 0;
  for (; steps < MANDELBROT_LIMIT && x * x + y * y <= 4; steps++) {
    const nextX = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = nextX;
  }
  return steps;
}

export function productRows(
  lo: number,
  hi: number,
  left: Float64Array,
  right: Float64Array,
  product: Float64Array,
  side: number,
): void {
  for (let row = lo; row < hi; row++) {
    for (let inner = 0; inner < side; inner++) {
      const factor = left[row * side + inner]!;
      for (let column = 0; column < side; column++) {
        product[row * side + column]! += factor * right[inner * side + column]!;
      }
    }
  }
}

export function sumRange(lo: number, hi: number, values: Float64Array): number {
  let sum = 0;
  for (let index = lo; index < hi; index++) sum += values[index]!;
  return sum;
}

/** Some of the `steps` strips under a quarter circle of radius 2, whose area is π. */
export function circleStrips(lo: number, hi: number, steps: number): number {
  const width = 2 / steps;
  let area = 0;
  for (let strip = lo; strip < hi; strip++) {
    const x = (strip + 0.5) * width;
    area += Math.sqrt(4 - x * x) * width;
  }
  return area;
}

export function collatzSteps(start: number): number {
  let steps = 0;
  for (let value = start; value !== 1; steps++) {
    const half = value / 2;
    value = half === Math.floor(half) ? half : 3 * value + 1;
  }
  return steps;
}

/** The total steps of a hundred consecutive starts. */
export function collatzBlock(block: number): number {
  let steps = 0;
  for (let start = block * 100 + 1; start <= block * 100 + 100; start++) steps += collatzSteps(start);
  return steps;
}
