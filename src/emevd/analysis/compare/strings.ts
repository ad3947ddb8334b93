// The strings to which arguments point. The rest of a script's string block has no effect.
import { readArgument } from '../../layout.ts';
import type { Instruction } from '../../script.ts';
import type { Dialect } from '../dialect.ts';
import type { ScriptFile } from '../linking.ts';
import { readString } from '../utf16.ts';

export function stringOffsets(instruction: Instruction, dialect: Dialect): number[] {
  const slots = dialect.define(instruction)?.layout.slots ?? [];
  return slots
    .filter(({ type }) => type === 'string')
    .map((slot) => readArgument(instruction, slot));
}

export const stringAt = (file: ScriptFile | undefined, offset: number): string | undefined =>
  file?.script.strings && readString(file.script.strings, offset);

/** By offset. */
export function stringsInUse(file: ScriptFile): Map<number, string | undefined> {
  const events = file.script.strings ? file.script.events : [];
  const offsets = events
    .flatMap(({ instructions }) => instructions)
    .flatMap((instruction) => stringOffsets(instruction, file.dialect));
  return new Map(offsets.map((offset) => [offset, stringAt(file, offset)]));
}
