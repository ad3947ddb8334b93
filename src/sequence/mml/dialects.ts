// What users of mfvitools and AddmusicK type from habit, and what to write for it here.
import { InputError } from '../../core/errors.ts';
import type { Scanner } from './scanner.ts';

const HABITS: readonly (readonly [pattern: RegExp, advice: string])[] = [
  [/\{\d\}/y, 'tracks start with #0 to #7'],
  [/\$(?![\da-f])/iy, 'the loop point is /, and $ starts a byte in hexadecimal'],
  [/\/[/*]/y, 'a comment starts with ;'],
  [/\d{1,3}/y, 'a length or count follows its note or ] with no space, and @ chooses a sample'],
  [/x[\da-f]{2}/iy, 'a number in hexadecimal starts with $'],
  [/n[\da-f]{2}/iy, 'write %noise-clock and %noise-on'],
  [/:/y, 'j leaves a loop on its last pass'],
  [/\(\d{1,3}\)|\*/y, 'to use a phrase again, #define a macro or %call a label'],
  [/["']/y, 'a macro is made with #define name, and used as (name)'],
  [/y\d{1,3}/iy, 'pan is p, from 0 (left) to 255'],
  [/w\d{1,3}/iy, 'the volume of all tracks is %master'],
  [/q[\da-f]{2}/iy, 'notes are shortened with %gate'],
  [/h-?\d{1,3}|%k-?\d{1,3}/iy, 'notes are transposed with %transpose'],
  [/k-?\d{1,3}/iy, 'notes are detuned with %detune'],
  [/m-?\d{1,3}/iy, 'write %transpose, %slide or %vibrato'],
  [/%e[01]/iy, 'write %echo-on or %echo-off'],
  [/%n[01]/iy, 'write %noise-on or %noise-off'],
  [/%l[01]/iy, 'write %slur or %slur-off'],
  [/%v\d{1,3}/iy, 'write %echo-volume'],
];
const ANY_HABIT = new RegExp(HABITS.map(([{ source }]) => source).join('|'), 'iy');

/** Refuses a token of another dialect, with advice. None of them means anything in this one. */
export function refuseOtherDialects(scanner: Scanner): void {
  if (!scanner.sees(ANY_HABIT)) return;
  const [pattern, advice] = HABITS.find(([each]) => scanner.sees(each))!;
  throw new InputError(`"${scanner.take(pattern)}" is from another kind of MML; here, ${advice}`);
}
