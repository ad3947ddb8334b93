// What the host hands in and gets back. src/emevd/analysis/xref/kernel.ts writes and reads these
// by word, so the two change together.
import { Instruction, Substitution } from '../emevd/tables';

/** An argument: its offset times 256, plus its size. 0 is one that the instruction lacks. */
export type Operand = u32;

/** How a reference's operands make up what it names. */
export enum Reading {
  /** A flag or an entity, where 0 and -1 mean none. */
  Single,
  /** The first flag and the last. */
  Range,
  /** The first flag and a count. */
  Run,
  /** A slot and an event, whose sum is a flag. */
  Completion,
  /** An event or a map: any number, with a byte from each operand if there are several. */
  Number,
}


@unmanaged
export class Reference {
  reading: Reading;
  /** What a flag is counted from: 0 nothing, 1 the event's ID, 2 that plus its slot. */
  origin: Operand;
  first: Operand;
  second: Operand;
  third: Operand;
  fourth: Operand;
}

/** What the search needs to know of one kind of instruction. Its references follow it. */
@unmanaged
export class Kind {
  /** The event that it calls, if it is a call. */
  target: Operand;
  slot: Operand;
  parametersAt: usize;
  isLinked: u32;
  referenceCount: usize;


  @inline
  reference(index: usize): Reference {
    const references = changetype<usize>(this) + offsetof<Kind>();
    return changetype<Reference>(references + index * offsetof<Reference>());
  }
}

/** An event, with the addresses of its own instructions and kinds and of its script's data. */
@unmanaged
export class Event {
  id: u32;
  /** Whether the game starts it, in slot 0. */
  isEntry: u32;
  instructionCount: usize;
  instructions: usize;
  kinds: usize;
  substitutions: usize;
  script: usize;


  @inline
  instruction(index: usize): Instruction {
    return changetype<Instruction>(this.instructions + index * offsetof<Instruction>());
  }

  /** Null for an instruction that does not matter to the search. */
  @inline
  kind(index: usize): Kind | null {
    return load<Kind | null>(this.kinds + index * sizeof<usize>());
  }


  @inline
  substitution(index: i32): Substitution {
    return changetype<Substitution>(this.substitutions + index * offsetof<Substitution>());
  }
}

/** A use, or a call that supplies the uses after it. */
@unmanaged
export class Found {
  event: Event;
  index: usize;
  /** Which of the instruction's references it is, or NONE for a call. */
  reference: i32;
  /** How many calls lead to it. */
  depth: usize;
  first: u32;
  last: u32;
}
