// What a song plays, as notes and curves, found by watching the sequencer. For MIDI and pictures.
import { InputError } from '../../core/errors.ts';
import type { Bank } from '../bank/bank.ts';
import { type Mixer, USUAL_MASTER_VOLUME } from '../player/mixer.ts';
import { Sequencer } from '../player/sequencer.ts';
import type { Track } from '../player/track.ts';
import type { Song } from '../song.ts';

/** Times are in tenths of a tick, since vibrato moves between ticks. */
export const STEPS_PER_TICK = 10;

/** The driver's octave 4 is the one of middle C. */
const KEY_OF_NOTE_0 = 12;
const HIGHEST_KEY = 127;
const FULL_VOLUME = 255 * USUAL_MASTER_VOLUME;
const MOST_EVENTS = 1_000_000;

export interface Note {
  readonly start: number;
  /** As written, with its ties, unless the driver lets go of it sooner. */
  end: number;
  /** As MIDI numbers them. */
  readonly key: number;
  readonly sample: number;
}

/** A value at each time that it changes. */
export class Curve {
  // A list of pairs would keep the garbage collector busy.
  readonly times: number[] = [];
  readonly values: number[] = [];
  #last = NaN;

  /** The greatest distance from 0. */
  get peak(): number {
    return this.values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  }

  /** Returns how many points that added. */
  set(time: number, value: number): number {
    if (value === this.#last) return 0;
    this.times.push(time);
    this.values.push((this.#last = value));
    return 1;
  }
}

export class Part {
  readonly track: number;
  readonly notes: Note[] = [];
  /** In semitones: slides, vibrato and detuning. */
  readonly bend = new Curve();
  /** From 0 to 1, or more where the song raises the master volume. */
  readonly volume = new Curve();
  /** These are from 0 to 1. */
  readonly swell = new Curve();
  readonly pan = new Curve();
  readonly echo = new Curve();
  #sounding: Note | undefined;
  #plainPitch = 0;
  #pitch = 0;

  constructor(track: number) {
    this.track = track;
  }

  /** Returns how many events that added. */
  observe(track: Track, mixer: Mixer, time: number, isTick: boolean): number {
    const { voice } = track;
    const action = isTick ? track.begun?.action : undefined;
    if (action && (action !== 'tie' || track.isKeyedOff)) this.endNote(time);
    if (action === 'note') {
      const key = Math.min(track.note + KEY_OF_NOTE_0, HIGHEST_KEY);
      this.notes.push((this.#sounding = { start: time, end: time, key, sample: voice.sample }));
      this.#plainPitch = track.plainPitch;
    } else if (track.isGated) {
      this.endNote(time);
    }
    if (!this.#sounding) return 0;

    let added = Number(action === 'note');
    if (added || voice.bentPitch !== this.#pitch) {
      const ratio = (this.#pitch = voice.bentPitch) / this.#plainPitch;
      added += this.bend.set(time, ratio > 0 && ratio < Infinity ? 12 * Math.log2(ratio) : 0);
    }
    // Once a tick is smooth enough for the rest.
    if (!isTick) return added;
    const hasEcho = (mixer.echoVoices >> track.index) & 1;
    return (
      added +
      this.volume.set(time, (voice.volume.level * mixer.masterVolume) / FULL_VOLUME) +
      this.swell.set(time, voice.swell / 256) +
      this.pan.set(time, voice.position / 255) +
      this.echo.set(time, (hasEcho * mixer.echoVolume) / 255)
    );
  }

  endNote(time: number): void {
    if (this.#sounding) this.#sounding.end = time;
    this.#sounding = undefined;
  }
}

export interface Score {
  readonly parts: readonly Part[];
  /** As the driver counts it. */
  readonly tempo: Curve;
  readonly end: number;
}

/** Plays up to a tick or a frame of the driver, whichever comes first. */
export function scoreOf(song: Song, bank: Bank, ticks: number, frames: number): Score {
  const sequencer = new Sequencer(song, bank);
  const { mixer, tracks } = sequencer;
  const parts = tracks.map(({ index }) => new Part(index));
  const tempo = new Curve();
  let events = 0;
  let time: number;
  for (;;) {
    const isTick = sequencer.playFrame();
    time = sequencer.tick * STEPS_PER_TICK + (isTick ? 0 : (sequencer.phase * STEPS_PER_TICK) >> 8);
    if (sequencer.tick >= ticks || sequencer.frame >= frames || sequencer.isStopped) break;
    events += tempo.set(time, mixer.tempo.level);
    for (let n = 0; n < parts.length; n++) {
      events += parts[n]!.observe(tracks[n]!, mixer, time, isTick);
    }
    if (events > MOST_EVENTS) {
      throw new InputError(
        `the song has more than ${MOST_EVENTS} notes and changes; ask for fewer loops or seconds`,
      );
    }
  }
  for (const part of parts) part.endNote(time);
  return { parts, tempo, end: time };
}
