// A track's way through its song: reading, loops, jumps and calls, and the driver's look-ahead.
import { type Command, readOperands } from '../commands.ts';
import { HEADER_SIZE, trackPointers } from '../recognise.ts';
import { faultAt, formatAddress, type Song } from '../song.ts';
import { tablesEnd } from '../tables.ts';

export const LOOP_LEVELS = 4;
/** A deeper loop damages the next track in the driver. We play it as written, to this depth. */
const DEEPEST_LOOP = 8;

// A level of the loop stack. Level 0 is no loop, but F5 counts its passes there all the same.
const START = 0;
const COUNTER = 1;
const PASSES = 2;
const LEVEL_SIZE = 3;

// A track may read only so many commands for the time that it takes, so that no song can hang us.
// The sound CPU manages a few dozen in a tick.
const MOST_CREDIT = 65_536;
const CREDIT_PER_TICK = 256;

const NO_TIME = 'this loop takes no time: it has no note, rest or tie';
const ENDLESS_TIES = 'a note is followed by an endless loop of ties, which hangs the driver';

export class Cursor {
  /** The operands of the command last read. */
  readonly args = new Int32Array(3);
  /** The offset in the song of the command last read, and of the next. */
  offset = 0;
  next = 0;
  /** The length of the last note, rest or tie. */
  ticks = 0;
  depth = 0;
  /** Whether the last look-ahead met a rest or a command that ends a slur. */
  passedSlurEnd = false;

  readonly #song: Song;
  readonly #bytes: Uint8Array;
  readonly #commands: readonly Command[];
  readonly #base: number;
  readonly #loops = new Int32Array((DEEPEST_LOOP + 1) * LEVEL_SIZE);
  #returnOffset = -1;
  #nextLength = 0;
  #credit = MOST_CREDIT;
  #scan = 0;

  constructor(song: Song, track: number) {
    this.#song = song;
    this.#bytes = song.bytes;
    this.#commands = song.driver.commands.byOpcode;
    this.#base = song.driver.songAddress;
    this.offset = 2 * track;
    this.next = this.#checked(trackPointers(song.bytes)[track]!, `track ${track} starts at`);
  }

  get address(): number {
    return this.#base + this.offset;
  }

  /** Equal for two moments from which the track goes on alike. */
  get state(): string {
    const loops = this.#loops.subarray(0, (this.depth + 1) * LEVEL_SIZE).join();
    return `${this.next} ${this.#returnOffset} ${this.#nextLength} ${loops}`;
  }

  /** Reads a command, and carries it out if it only steers the track. */
  read(): Command {
    const bytes = this.#bytes;
    if (this.next >= bytes.length) this.#fail('the track runs off the end of the song');
    const offset = (this.offset = this.next++);
    const command = this.#commands[bytes[offset]!]!;
    if (command.ticks > 0) {
      this.ticks = this.#nextLength || command.ticks;
      this.#nextLength = 0;
      this.#credit = Math.min(this.#credit + CREDIT_PER_TICK * this.ticks, MOST_CREDIT);
      return command;
    }
    this.next = command.action === 'tables' ? tablesEnd(bytes, this.next) : offset + command.size;
    if (this.next > bytes.length) {
      this.#fail(`the song ends inside the operands of ${command.name}`);
    }
    this.#credit -= this.next - offset;
    readOperands(command, bytes, offset, this.args);
    this.#steer(command);
    return command;
  }

  /** Looks ahead as the driver does, to learn whether the note goes on without a key-off. */
  holdsNote(isLegato: boolean): boolean {
    this.#scan = this.next;
    this.passedSlurEnd = false;
    const next = this.#scanOn(false, NO_TIME)?.action;
    this.passedSlurEnd ||= next === 'rest';
    return next === 'tie' || (next === 'note' && isLegato && !this.passedSlurEnd);
  }

  /** The length of the note last read, with the ties that the driver sees after it. */
  tiedTicks(): number {
    let ticks = this.ticks;
    this.#scan = this.next;
    for (;;) {
      const found = this.#scanOn(true, ticks > this.ticks ? ENDLESS_TIES : NO_TIME);
      if (found?.action !== 'tie') return ticks & 0xffff;
      ticks += found.ticks;
    }
  }

  #steer({ action }: Command): void {
    const loops = this.#loops;
    const level = this.depth * LEVEL_SIZE;
    const first = this.args[0]!;
    switch (action) {
      case 'length':
        this.#nextLength = first;
        return;
      case 'loop':
        return this.#enterLoop(first);
      case 'loop-end':
        if (this.depth === 0) this.#fail('a loop ends that never began');
        if (!this.#countPass()) this.#moveTo(loops[level + START]!);
        return;
      case 'branch':
        loops[level + PASSES] = (loops[level + PASSES]! + 1) & 0xff;
        if (loops[level + PASSES] !== first) return;
        this.#countPass();
        return this.#moveTo(this.#checked(this.args[1]!, 'a branch leads to'));
      case 'jump':
        return this.#moveTo(this.#checked(first, 'a jump leads to'));
      case 'call':
        this.#returnOffset = this.next;
        return this.#moveTo(this.#checked(first, 'a call leads to'));
      case 'return':
        if (this.#returnOffset < 0) this.#fail('a return comes before any call');
        return this.#moveTo(this.#returnOffset);
      case 'invalid':
        this.#fail('F6 crashes the ff4 driver; it is a call only in F4G-0');
    }
  }

  #enterLoop(repeats: number): void {
    const loops = this.#loops;
    if (this.depth < DEEPEST_LOOP) this.depth++;
    else loops.copyWithin(LEVEL_SIZE, 2 * LEVEL_SIZE);
    const level = this.depth * LEVEL_SIZE;
    loops[level + START] = this.next;
    loops[level + COUNTER] = repeats && (repeats + 1) & 0xff;
    loops[level + PASSES] = 0;
  }

  /** Whether that was the innermost loop's last pass. A counter of 0 is endless. */
  #countPass(): boolean {
    const counter = this.depth * LEVEL_SIZE + COUNTER;
    if (this.#loops[counter] === 0 || --this.#loops[counter]! > 0) return false;
    this.depth--;
    return true;
  }

  #moveTo(offset: number): void {
    if (this.#credit < 0) this.#fail(NO_TIME);
    this.next = offset;
  }

  /**
   * The driver's scan never takes a branch, and judges every loop end by the loop that is
   * innermost now. Where it would wander out of the song, it finds nothing.
   */
  #scanOn(isSummingTies: boolean, whyEndless: string): Command | undefined {
    const bytes = this.#bytes;
    const level = this.depth * LEVEL_SIZE;
    while (this.#scan >= HEADER_SIZE && this.#scan < bytes.length) {
      const offset = this.#scan;
      const command = this.#commands[bytes[offset]!]!;
      this.#scan += command.size;
      this.#credit--;
      if (command.ticks > 0) return command;
      switch (command.action) {
        case 'end':
          return undefined;
        case 'sample':
        case 'slur-off':
          this.passedSlurEnd = true;
          continue;
        case 'length':
          // A bug in F4G-0: the operand is read as a command.
          if (isSummingTies) this.#scan--;
          continue;
        case 'jump':
        case 'call':
          this.#scan = (bytes[offset + 1]! | (bytes[offset + 2]! << 8)) - this.#base;
          break;
        case 'return':
          this.#scan = this.#returnOffset;
          break;
        case 'loop-end':
          if (this.#loops[level + COUNTER] !== 1) this.#scan = this.#loops[level + START]!;
          break;
        default:
          continue;
      }
      if (this.#credit < 0) throw faultAt(this.#song, this.#base + offset, whyEndless);
    }
    return undefined;
  }

  /** The offset of an address that must lie among the song's commands. */
  #checked(address: number, subject: string): number {
    const offset = address - this.#base;
    if (offset >= HEADER_SIZE && offset < this.#bytes.length) return offset;
    const size = this.#bytes.length;
    const range = `${formatAddress(this.#base + HEADER_SIZE)} to ${formatAddress(this.#base + size - 1)}`;
    return this.#fail(`${subject} ${formatAddress(address)}, outside the song (${range})`);
  }

  #fail(reason: string): never {
    throw faultAt(this.#song, this.address, reason);
  }
}
