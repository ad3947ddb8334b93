// The analyses look at an instruction again and again, so each look must stay cheap.
import { InputError } from '../../core/errors.ts';
import type { StoredScript } from '../read.ts';
import { INSTRUCTION, SUBSTITUTION } from '../scan.ts';

// Real instructions have under 300 bytes, and few substitutions.
const MOST_BYTES = 4096;
const MOST_SUBSTITUTIONS = 256;

export function checkInstructionSizes({ events, tables }: StoredScript): void {
  const { instructions, substitutions } = tables;
  for (const { id, first, end } of events) {
    for (let index = first; index < end; index++) {
      const at = index * INSTRUCTION.words;
      let count = 0;
      for (let link = instructions[at + INSTRUCTION.substitution]!; link >= 0; count++) {
        link = substitutions[link * SUBSTITUTION.words + SUBSTITUTION.next]!;
      }
      if (instructions[at + INSTRUCTION.size]! <= MOST_BYTES && count <= MOST_SUBSTITUTIONS)
        continue;
      throw new InputError(
        `event ${id} #${index - first} is beyond the limit of ${MOST_BYTES} bytes or ${MOST_SUBSTITUTIONS} substitutions`,
      );
    }
  }
}
