/** A key of an object literal. `__proto__` is computed, since as a plain key it would set the prototype. */
export function propertyKey(name: string): string {
  if (name === '__proto__') return '["__proto__"]';
  return /^[A-Za-z_$][\w$]*$/.test(name) ? name : literal(name);
}

/** JavaScript source for plain data. Unlike JSON it keeps -0, infinities and NaN. */
export function literal(value: unknown): string {
  if (value === undefined) return 'void 0';
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value === 'number') {
    if (Number.isFinite(value)) return Object.is(value, -0) ? '-0' : String(value);
    return `${Math.sign(value) || 0} / 0`;
  }
  if (Array.isArray(value)) return `[${value.map(literal).join(', ')}]`;
  if (typeof value === 'object' && value !== null) return `{ ${properties(value)} }`;
  return JSON.stringify(value);
}

/** The inside of an object literal, without the properties that are undefined. */
export function properties(value: object): string {
  return Object.entries(value)
    .filter(([, field]) => field !== undefined)
    .map(([name, field]) => `${propertyKey(name)}: ${literal(field)}`)
    .join(', ');
}
