// Finds what would make a song sound other than its composer meant, in the real driver.
import { InputError } from '../core/errors.ts';
import type { Action, Command } from './commands.ts';
import { ENVELOPE_COUNT, hasSample, TRACED_F4G } from './drivers.ts';
import { type Cursor, LOOP_LEVELS } from './player/cursor.ts';
import { followTracks, type Outcomes } from './player/faults.ts';
import { isPreset } from './player/instruments.ts';
import { ECHO_FILTERS } from './player/mixer.ts';
import { HIGHEST_NOTE } from './player/pitch.ts';
import { VIBRATO_SPOILING_TRACK } from './player/sequencer.ts';
import { describeOversize, faultAt, type Song } from './song.ts';
import { envelopeOffsets } from './tables.ts';

const MOST_ADDED_ENVELOPES = 20;
const VIBRATO_SHAPES = [0, 2, 4];
const LOUDEST_MASTER = 129;
const NEEDED_BY_A_NOTE = ['volume', 'envelope', 'sample'] as const;
/** With sound effects loaded, as in the game, F4G-0 has this much less room. */
const SOUND_EFFECTS_SIZE = 0x200;

const TRAPS = {
  gate: 'a gate of 100 (DE 64) is 39% by a bug in the driver; 0 is the whole note',
  fifthLoop: 'a fifth loop level overwrites the loops of the next track in the driver',
  hiddenTie:
    'a tie lies behind this branch (F5), where the driver does not look, so the note is keyed off before it',
  unseenTie: "the driver's look-ahead does not find this tie, so the note is keyed off before it",
  range: 'this note is outside C in octave 0 to G# in octave 7, so its pitch wraps around',
  filter: `there are only the echo filters 0 to ${ECHO_FILTERS.length - 1}`,
  shape: 'a vibrato shape is 0, 2 or 4, with 1 to 8 stages',
  master: 'the master volume goes up to 129, where loud notes invert, and its ticks are 1 or 2',
  noSample: 'the driver has no sample of this number; FF4 and F4G-0 number theirs differently',
  noEnvelope: 'no tables (FE) define this envelope, and the driver has only 0 to 31',
  envelopes: `more than ${MOST_ADDED_ENVELOPES} added envelopes overwrite the start of the song in the driver`,
  lateTables:
    "the driver's look-ahead would read these tables (FE) as commands; put them before the track's first note and loop point",
  nestedCall: 'calls do not nest: this one makes the driver forget where the outer call returns to',
  stopped: 'a tempo of 0 stops the song for good',
  noTempo: 'no track sets a tempo, so the song plays at one beat a minute',
  noEcho: 'the echo is silent without both echo-setup and echo-volume',
  panFade: `a pan fade on track ${VIBRATO_SPOILING_TRACK} upsets every track's vibrato in F4G-0 20211122-0, and perhaps in later builds`,
  noAdsr: "the driver does not set this sample's ADSR for this song; give it one with tables (FE)",
  noAdsrInTraced:
    "F4G-0 20211122-0, and perhaps later builds, would not set this sample's ADSR for this song; give it one with tables (FE)",
};

/** What a track has done so far. */
class Progress {
  readonly met = new Set<Action>();
  octave = 0;
  transpose = 0;
  isLegato = false;
  /** Whether the driver keys off the sounding note at the end of the last note or tie. */
  keysOff = false;
  hasNote = false;
  /** The address of a branch that was taken since the last note, rest or tie. */
  takenBranch: number | undefined = undefined;
  /** The address of the last call, and whether the track has returned from it. */
  call: number | undefined = undefined;
  hasReturned = false;
}

class Linter {
  readonly warnings = new Map<string, InputError>();
  readonly #song: Song;
  /** Where each kind of command, each sample and each envelope was first met in any track. */
  readonly #first = new Map<Action, number>();
  readonly #sampleUses = new Map<number, number>();
  readonly #envelopeUses = new Map<number, number>();
  #definedSamples = 0;
  #addedEnvelopes = 0;
  #spoilingFade: number | undefined;

  constructor(song: Song) {
    this.#song = song;
    if (song.textWarning) this.warnings.set(song.textWarning.reason, song.textWarning);
    const outcomes = followTracks(song, (track) => {
      const progress = new Progress();
      return (command, cursor) => {
        if (!progress.met.has(command.action)) {
          this.#meetFirst(track, progress, command.action, cursor.address);
        }
        if (command.ticks > 0) this.#checkTimed(progress, command, cursor);
        else this.#checkCommand(track, progress, command, cursor);
      };
    });
    this.#checkSize();
    this.#checkSetUp();
    this.#checkPeriods(outcomes);
  }

  #meetFirst(track: number, { met }: Progress, action: Action, address: number): void {
    met.add(action);
    if (!this.#first.has(action)) this.#first.set(action, address);
    const missing = NEEDED_BY_A_NOTE.filter((needed) => !met.has(needed)).join(', ');
    if (action !== 'note' || !missing) return;
    this.#warn(address, `track ${track} plays before it sets its ${missing}, so it may be silent`);
  }

  #checkTimed(progress: Progress, { action, kind }: Command, cursor: Cursor): void {
    const { address } = cursor;
    if (action === 'tie' && progress.keysOff) {
      const branch = progress.takenBranch;
      this.#warn(branch ?? address, branch === undefined ? TRAPS.unseenTie : TRAPS.hiddenTie);
    }
    progress.takenBranch = undefined;
    if (action !== 'tie') progress.hasNote = action === 'note';
    if (action === 'rest') progress.isLegato = false;
    progress.keysOff = progress.hasNote && !cursor.holdsNote(progress.isLegato);
    const note = (12 * progress.octave + kind + progress.transpose) & 0xff;
    if (action === 'note' && note > HIGHEST_NOTE) this.#warn(address, TRAPS.range);
  }

  #checkCommand(
    track: number,
    progress: Progress,
    { action, size }: Command,
    cursor: Cursor,
  ): void {
    const { address, args, offset } = cursor;
    const { driver, bytes } = this.#song;
    const first = args[0]!;
    const second = args[1]!;
    switch (action) {
      case 'octave':
        progress.octave = first;
        break;
      case 'octave-up':
        progress.octave++;
        break;
      case 'octave-down':
        progress.octave--;
        break;
      case 'transpose':
        progress.transpose += first;
        break;
      case 'branch':
        if (cursor.next !== offset + size) progress.takenBranch = address;
        break;
      case 'call':
        progress.call = address;
        progress.hasReturned = false;
        break;
      case 'return':
        if (progress.hasReturned) this.#warn(progress.call, TRAPS.nestedCall);
        progress.hasReturned = true;
        break;
      case 'slur':
      case 'legato':
      case 'slur-off':
        progress.isLegato = action !== 'slur-off';
        break;
      case 'vibrato-shape':
        if (!VIBRATO_SHAPES.includes(first) || second < 1 || second > 8) {
          this.#warn(address, TRAPS.shape);
        }
        break;
      case 'master':
        if (first > LOUDEST_MASTER || second < 1 || second > 2) this.#warn(address, TRAPS.master);
        break;
      case 'envelope':
        if (!this.#envelopeUses.has(first)) this.#envelopeUses.set(first, address);
        break;
      case 'tempo':
        if (second === 0) this.#warn(address, TRAPS.stopped);
        break;
      case 'gate':
        if (first === 100) this.#warn(address, TRAPS.gate);
        break;
      case 'loop':
        if (cursor.depth > LOOP_LEVELS) this.#warn(address, TRAPS.fifthLoop);
        break;
      case 'echo-setup':
        if (second >= ECHO_FILTERS.length) this.#warn(address, TRAPS.filter);
        break;
      case 'pan':
        if (driver.isF4g && track === VIBRATO_SPOILING_TRACK && first > 0) {
          this.#spoilingFade ??= address;
        }
        break;
      case 'sample':
        progress.isLegato = false;
        if (!hasSample(driver, first)) this.#warn(address, TRAPS.noSample);
        else if (driver.isF4g && !this.#sampleUses.has(first)) this.#sampleUses.set(first, address);
        break;
      case 'tables':
        if (progress.met.has('note')) this.#warn(address, TRAPS.lateTables);
        this.#definedSamples = Math.max(this.#definedSamples, bytes[offset + 1]!);
        this.#addedEnvelopes = Math.max(
          this.#addedEnvelopes,
          envelopeOffsets(bytes, offset + 1).length - 1,
        );
        if (this.#addedEnvelopes > MOST_ADDED_ENVELOPES) this.#warn(address, TRAPS.envelopes);
    }
  }

  #checkSize(): void {
    const { driver, bytes } = this.#song;
    const oversize = describeOversize(this.#song);
    const roomInGame = driver.songLimit - SOUND_EFFECTS_SIZE;
    if (oversize) {
      this.#warn(driver.songAddress + driver.songLimit, oversize);
    } else if (driver.isF4g && bytes.length > roomInGame) {
      const reason = `the song is too large for the game: past ${roomInGame} bytes it overwrites the sound effects`;
      this.#warn(driver.songAddress + roomInGame, reason);
    }
  }

  #checkSetUp(): void {
    const first = this.#first;
    const hasEcho = first.has('echo-setup') && first.has('echo-volume');
    if (!first.has('tempo')) this.#warn(first.get('note'), TRAPS.noTempo);
    if (!hasEcho) this.#warn(first.get('echo-on'), TRAPS.noEcho);
    if (first.has('vibrato')) this.#warn(this.#spoilingFade, TRAPS.panFade);
    for (const [envelope, address] of this.#envelopeUses) {
      if (envelope >= ENVELOPE_COUNT + this.#addedEnvelopes) this.#warn(address, TRAPS.noEnvelope);
    }
    for (const [sample, address] of this.#sampleUses) {
      const isDefined = sample < this.#song.driver.firstSongSample + this.#definedSamples;
      if (isDefined || isPreset({ ...this.#song, driver: TRACED_F4G }, sample)) continue;
      this.#warn(address, isPreset(this.#song, sample) ? TRAPS.noAdsrInTraced : TRAPS.noAdsr);
    }
  }

  #checkPeriods(outcomes: Outcomes): void {
    const looping = [...outcomes].flatMap(([track, form]) =>
      'period' in form && form.period > 0 && form.period < Infinity ? { track, ...form } : [],
    );
    const longest = Math.max(...looping.map(({ period }) => period));
    if (looping.every(({ period }) => longest % period === 0)) return;
    const lengths = looping.map(({ track, period }) => `track ${track}: ${period}`).join(', ');
    const reason = `the tracks drift apart, because their loops differ in length (in ticks, ${lengths})`;
    this.warnings.set(reason, new InputError(reason));
  }

  /** Says each thing once, at the first place where it holds, if there is one. */
  #warn(address: number | undefined, reason: string): void {
    if (address === undefined || this.warnings.has(reason)) return;
    this.warnings.set(reason, faultAt(this.#song, address, reason));
  }
}

export const warningsFor = (song: Song): InputError[] => [...new Linter(song).warnings.values()];
