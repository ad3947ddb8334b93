// Checks on options, made here so that the command and the library refuse the same calls.
import { UsageError } from '../core/errors.ts';
import { quote } from '../core/fields.ts';

export function checkWholeNumber(
  name: string,
  value: number | undefined,
  min: number,
  max: number,
) {
  if (value === undefined || (Number.isInteger(value) && value >= min && value <= max)) return;
  throw new UsageError(`${name} must be a whole number from ${min} to ${max}, not ${quote(value)}`);
}

export function checkDuration(name: string, seconds: number | undefined): void {
  if (seconds === undefined || (Number.isFinite(seconds) && seconds >= 0)) return;
  throw new UsageError(`${name} must be a number of seconds, not ${quote(seconds)}`);
}

export function checkChoice(name: string, value: string | undefined, choices: readonly string[]) {
  if (value === undefined || choices.includes(value)) return;
  throw new UsageError(`${name} must be one of ${choices.join(', ')}, not ${quote(value)}`);
}
