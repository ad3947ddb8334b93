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

/** DarkScript3 leaves a note in the block of every script, even where nothing can point to it. */
export const mayUseStrings = ({ script, dialect }: ScriptFile): boolean =>
  script.strings !== undefined && dialect.hasStrings;

/** By offset. */
export function stringsInUse(file: ScriptFile): Map<number, string | undefined> {
  const inUse = new Map<number, string | undefined>();
  for (const { instructions } of mayUseStrings(file) ? file.script.events : []) {
    for (const instruction of instructions) {
      for (const offset of stringOffsets(instruction, file.dialect))
        inUse.set(offset, stringAt(file, offset));
    }
  }
  return inUse;
}
