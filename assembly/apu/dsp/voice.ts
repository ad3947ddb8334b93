// A voice's state, which its two ways of running share: voice-steps.ts and voice-span.ts.
//
// The work for one frame's sample is a "turn". It is spread over up to 32 clocks, and starts in the
// frame before. Each voice has its own copy of the DSP's latches, and so can keep its own time.
import { mode } from '../mode';
import { peekWord } from '../ram';
import { BUFFER_FRAMES, slice } from '../time';
import { BLOCK_GROUPS, BLOCK_SIZE } from './brr';
import { STEREO_SHIFT } from './lanes';
import { DSP_REGISTERS, Register, VoiceRegister, register, setRegister } from './registers';

export const VOICE_COUNT = 8;
export const ALL_VOICES = 0xff;
/** Of a sample's entry in the directory. */
export const ENTRY_SIZE = 4;

/** A position at or past this makes the voice decode a group. */
export const GROUP_SPAN = 0x4000;
export const LAST_POSITION = 0x7fff;

/** A key-on decodes three groups at once, and a voice may be at the end of its block. */
const SPARE_BLOCKS = 3;

export const enum Phase {
  Release,
  Attack,
  Decay,
  Sustain,
}

export const STEREO_BUFFER_SIZE = BUFFER_FRAMES << STEREO_SHIFT;
const MONO_BUFFER_SIZE = BUFFER_FRAMES << 1;
/** Each voice's frames after its volume, for the mixer and the echo. */
export const STEREO_OUTPUTS = memory.data(VOICE_COUNT * STEREO_BUFFER_SIZE, 16);
/** Each voice's samples before its volume, for OUTX and pitch modulation. */
const MONO_OUTPUTS = memory.data(VOICE_COUNT * MONO_BUFFER_SIZE, 16);


@unmanaged
export class Voice {
  /** The last three groups, oldest first. They lie together at the start of the object. */
  oldestGroup: u64;
  middleGroup: u64;
  newestGroup: u64;
  /** Where a single step decodes to. */
  incomingGroup: u64;
  /** The hardware keeps the groups in a ring of three. This is where the next one would go. */
  ringSlot: i32;

  index: i32;
  bit: i32;
  /** The turn in progress, and a bit for each of its steps that has run. */
  frame: i32;
  stepsDone: i32;

  block: i32;
  /** Of the next group's bytes within the block: 1, 3, 5 or 7. */
  blockOffset: i32;
  position: i32;

  phase: Phase;
  level: i32;
  /** The last level that was calculated, whether or not it was taken. */
  candidateLevel: i32;
  /** Counts five turns down from a key-on. */
  keyOnDelay: i32;

  // Latches, in the order in which a turn fills them.
  isModulated: bool;
  isNoise: bool;
  directory: i32;
  /** KON was written, and is still to be polled or cleared. */
  keyOnPending: bool;
  keyOn: bool;
  keyOff: bool;
  source: i32;
  nextBlock: i32;
  adsr1: i32;
  pitch: i32;
  header: i32;
  firstByte: i32;
  output: i32;
  outputLevel: i32;
  hasLooped: bool;
  endx: bool;
  outx: i32;
  envx: i32;

  /** The marks that watch.ts last made hold for any pitch up to this. */
  watchedPitch: i32;
  linesMarked: i32;
  /** What endx.ts last worked out. Zero makes it look again. */
  noEndUntil: i32;


  @inline get history(): usize {
    return changetype<usize>(this);
  }


  @inline get isMidTurn(): bool {
    return this.stepsDone != 0;
  }


  @inline register(offset: VoiceRegister): i32 {
    return register((this.index << 4) + offset);
  }


  @inline setRegister(offset: VoiceRegister, value: i32): void {
    setRegister((this.index << 4) + offset, value);
  }

  /** This voice's bit of a register that all share. */
  @inline flag(address: Register): bool {
    return (register(address) & this.bit) != 0;
  }

  /** Channel 0 is left, and 1 is right. */
  @inline volume(channel: i32): i32 {
    return mode.mutedVoices & this.bit ? 0 : load<i8>((this.index << 4) + channel, DSP_REGISTERS);
  }


  @inline get pitchRegister(): i32 {
    return load<u16>(this.index << 4, DSP_REGISTERS + VoiceRegister.PITCHL) & 0x3fff;
  }

  /** Voice 0 has no neighbour to be modulated by. */
  @inline get modulationFlag(): bool {
    return (register(Register.PMON) & this.bit & ~1) != 0;
  }

  /** Whether the next voice's pitch follows this one's output. */
  @inline get modulates(): bool {
    return (register(Register.PMON) & (this.bit << 1)) != 0;
  }


  @inline get isKeyingOn(): bool {
    return this.keyOnPending || this.keyOn || this.keyOnDelay > 0;
  }

  /** Only a key-on can make it sound again. */
  @inline get isReleased(): bool {
    return this.phase == Phase.Release && this.level == 0;
  }


  @inline monoAt(frame: i32): usize {
    return MONO_OUTPUTS + this.index * MONO_BUFFER_SIZE + (frame << 1);
  }

  /** The previous voice's sample. */
  @inline modulatorAt(frame: i32): i32 {
    return load<i16>(this.monoAt(frame) - MONO_BUFFER_SIZE);
  }


  @inline stereoAt(frame: i32): usize {
    return STEREO_OUTPUTS + this.index * STEREO_BUFFER_SIZE + (frame << STEREO_SHIFT);
  }

  /** Whether its latches agree with SRCN and DIR. */
  @inline get hasCurrentSource(): bool {
    return (
      this.source == this.register(VoiceRegister.SRCN) && this.directory == register(Register.DIR)
    );
  }


  @inline get followsNeighbour(): bool {
    return this.isModulated || this.modulationFlag;
  }

  /** The most that a turn can add to the position. Modulation can double a pitch. */
  @inline speedAt(pitch: i32): i32 {
    return min(pitch << i32(this.followsNeighbour), GROUP_SPAN);
  }

  /** The most blocks that it can touch before a frame, and the one after, are complete. */
  @inline blocksInReach(speed: i32, frame: i32): i32 {
    return (max(frame + 2 - this.frame, 0) * speed) / (GROUP_SPAN * BLOCK_GROUPS) + SPARE_BLOCKS;
  }

  /** The most bytes that it can pass before `frame`, from where it is or from a jump. */
  @inline bytesInReach(frame: i32): i32 {
    return this.blocksInReach(this.speedAt(this.highestPitch | 0xff), frame) * BLOCK_SIZE;
  }

  /** A turn in progress may have read an older pitch. */
  @inline get highestPitch(): i32 {
    return max(this.pitchRegister, this.isMidTurn ? this.pitch : 0);
  }
}

const VOICE_SHIFT = 8;
const VOICES = memory.data(VOICE_COUNT << VOICE_SHIFT, 16);


@inline
export function voiceAt(index: i32): Voice {
  return changetype<Voice>(VOICES + (index << VOICE_SHIFT));
}

/** The address of a sample's entry in the directory: its first block, then its loop block. */
@inline
export function entryOf(directory: i32, source: i32): i32 {
  return ((directory << 8) + source * ENTRY_SIZE) & 0xffff;
}


@inline
export function loopBlockOf(directory: i32, source: i32): i32 {
  return peekWord(entryOf(directory, source) + 2);
}


@inline
export function modulate(pitch: i32, modulator: i32): i32 {
  return pitch + (((modulator >> 5) * pitch) >> 10);
}

export function resetVoices(): void {
  memory.fill(VOICES, 0, VOICE_COUNT << VOICE_SHIFT);
  for (let index = 0; index < VOICE_COUNT; index++) {
    const voice = voiceAt(index);
    voice.index = index;
    voice.bit = 1 << index;
    voice.blockOffset = 1;
    voice.directory = register(Register.DIR);
    voice.keyOnPending = voice.flag(Register.KON);
    store<i32>(voice.stereoAt(0), 0);
  }
}

/** The turn that straddles the end of the slice has left part of its output beyond it. */
export function rebaseVoices(): void {
  for (let index = 0; index < VOICE_COUNT; index++) {
    const voice = voiceAt(index);
    store<i16>(voice.monoAt(0), load<i16>(voice.monoAt(slice.frames)));
    store<i32>(voice.stereoAt(0), load<i32>(voice.stereoAt(slice.frames)));
    voice.frame -= slice.frames;
  }
}

export function soundingVoices(): i32 {
  let sounding = 0;
  for (let index = 0; index < VOICE_COUNT; index++) {
    const voice = voiceAt(index);
    const hasVolume = (voice.volume(0) | voice.volume(1)) != 0;
    if (voice.isKeyingOn || (voice.level > 0 && hasVolume)) sounding |= voice.bit;
  }
  return sounding;
}
