// A loop that is written out repeats its lines with other numbers, which gzip does badly on. So a pack gives each number as
// the step from the one in its place in the last such line: the lines then repeat exactly.

/** A whole number, or one that ends a name after an underscore. `@` is a step's minus sign. */
const NUMBER = /(?<![a-z\d.])@?(0|[1-9]\d{0,9})(?![\d.x])/gi;

function mapNumbers(text: string, map: (token: string, last: number) => [text: string, value: number]): string {
  const lastOf = new Map<string, number[]>();
  return text.replace(/.+/g, (line) => {
    const shape = line.replace(NUMBER, '#');
    const [last = [], values] = [lastOf.get(shape), [] as number[]];
    lastOf.set(shape, values);
    return line.replace(NUMBER, (token) => {
      const [mapped, value] = map(token, last[values.length] ?? 0);
      values.push(value);
      return mapped;
    });
  });
}

export const toSteps = (text: string): string =>
  mapNumbers(text, (number, last) => [`${+number - last}`.replace('-', '@'), +number]);

export const fromSteps = (text: string): string =>
  mapNumbers(text, (step, last) => {
    const value = last + +step.replace('@', '-');
    return [`${value}`, value];
  });
