// Reads the fields of a record that a user may have edited. An edit takes effect or is refused.
import { InputError } from './errors.ts';

/** A parsed line of NDJSON, of which only `type` and `file` have been checked. */
export interface InputRecord {
  readonly type: string;
  readonly file: string;
  readonly [key: string]: unknown;
}

const LONGEST_QUOTE = 40;

const markBigInts = (_: string, value: unknown) =>
  typeof value === 'bigint' ? `${value}n` : value;

/** A value for a message, in a form that shows its type. */
export function quote(value: unknown): string {
  const text = typeof value === 'number' ? String(value) : `${JSON.stringify(value, markBigInts)}`;
  return text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}...` : text;
}

/** The error for a field that does not hold what it should. */
export function wrongField(name: string, expected: string, value: unknown): InputError {
  if (value === undefined) return new InputError(`${name} is missing; it must be ${expected}`);
  return new InputError(`${name} must be ${expected}, not ${quote(value)}`);
}

/** Null counts as absent, because DuckDB and pandas write every column into every row. */
export const isAbsent = (value: unknown): value is null | undefined =>
  value === undefined || value === null;

/** Also refuses integers beyond 2^53, which parsing may have rounded. */
export function asInteger(value: unknown, name: string, min: number, max: number): number {
  if (typeof value === 'number' && Number.isSafeInteger(value) && value >= min && value <= max) {
    return value;
  }
  throw wrongField(name, `a whole number from ${min} to ${max}`, value);
}

export function asString(value: unknown, name: string): string {
  if (typeof value === 'string') return value;
  throw wrongField(name, 'a string', value);
}

export function asBoolean(value: unknown, name: string): boolean {
  if (typeof value === 'boolean') return value;
  throw wrongField(name, 'true or false', value);
}

export function asArray(value: unknown, name: string): readonly unknown[] {
  if (Array.isArray(value)) return value;
  throw wrongField(name, 'an array', value);
}

export function asObject(value: unknown, name: string): Readonly<Record<string, unknown>> {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) {
    return value as Record<string, unknown>;
  }
  throw wrongField(name, 'an object', value);
}

export function asChoice<T extends string>(value: unknown, name: string, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  throw wrongField(name, `one of ${choices.join(', ')}`, value);
}

/** Raw bytes stand in records as hexadecimal digits; `toHex` in bytes.ts writes them. */
export function asHexBytes(value: unknown, name: string): Uint8Array {
  if (typeof value === 'string') {
    const bytes = Buffer.from(value, 'hex');
    if (bytes.length * 2 === value.length) return bytes;
  }
  throw wrongField(name, 'pairs of hexadecimal digits', value);
}

/** Refuses a format version above `newest`, which is the one that this release writes. */
export function checkVersion(value: unknown, newest: number): void {
  const version = asInteger(value, 'version', 1, 2 ** 31 - 1);
  if (version > newest) throw new InputError(`format version ${version} needs a newer unspool`);
}

/** A misspelt key would otherwise be an edit with no effect. */
export function refuseUnknownKeys(
  fields: Readonly<Record<string, unknown>>,
  known: ReadonlySet<string>,
): void {
  for (const key in fields) {
    if (!known.has(key) && !isAbsent(fields[key])) throw new InputError(`unknown field "${key}"`);
  }
}
