// A song as MIDI: a track for the tempo and the loop, then a channel for each of the song's tracks.
import { UsageError } from '../../core/errors.ts';
import type { Production } from '../../core/format.ts';
import { checkLengthSettings, chooseLength } from '../../spc/audio/length.ts';
import type { RenderFacts } from '../../spc/audio/render.ts';
import { SAMPLE_RATE } from '../../spc/engine/index.ts';
import type { SpcSettings } from '../../spc/format.ts';
import type { Bank } from '../bank/bank.ts';
import { timbreOf } from '../bank/timbres.ts';
import { TICKS_PER_BEAT } from '../commands.ts';
import type { Driver } from '../drivers.ts';
import type { Form } from '../player/form.ts';
import { BPM_PER_TEMPO, SAMPLES_PER_FRAME } from '../player/sequencer.ts';
import { timeSong } from '../player/timing.ts';
import type { Song } from '../song.ts';
import { Curve, type Part, type Score, scoreOf, STEPS_PER_TICK } from './score.ts';
import { bigEndian, Meta, SmfTrack, Status, writeSmf } from './smf.ts';

const Controller = {
  data: 6,
  volume: 7,
  pan: 10,
  expression: 11,
  reverb: 91,
  parameterLow: 100,
  parameterHigh: 101,
};
const VELOCITY = 100;
const FULL = 127;
const NO_BEND = 0x2000;
const USUAL_BEND_RANGE = 2;
const SLOWEST_BEAT = 0xff_ffff;

/** General MIDI squares its volumes. */
const loudness = (value: number): number => FULL * Math.sqrt(value);
const linear = (value: number): number => FULL * value;

/** `loudest` is the volume that becomes MIDI's greatest. */
function channelOf(part: Part, driver: Driver, loudest: number): SmfTrack {
  const track = new SmfTrack();
  function follow(
    { times, values }: Curve,
    scale: (value: number) => number,
    emit: (time: number, value: number) => void,
  ): void {
    for (let index = 0, last = NaN; index < times.length; index++) {
      const value = Math.round(scale(values[index]!));
      if (value !== last) emit(times[index]!, (last = value));
    }
  }
  const add = (time: number, status: number, first: number, second?: number) =>
    track.add(time, status | part.track, first, second);
  const control = (controller: number) => (time: number, value: number) =>
    add(time, Status.controller, controller, value);

  // Events of one moment must come in this order: note-offs, settings, note-ons.
  track.addMeta(0, Meta.name, `Track ${part.track}`);
  const notes = part.notes.filter(({ start, end }) => end > start);
  const samples = new Curve();
  for (const { start, end, key, sample } of notes) {
    samples.set(start, sample);
    add(end, Status.noteOff, key, 0);
  }
  follow(
    samples,
    (sample) => timbreOf(sample, driver).program,
    (time, program) => add(time, Status.program, program),
  );
  follow(part.volume, (volume) => loudness(volume / loudest), control(Controller.volume));
  follow(part.swell, loudness, control(Controller.expression));
  follow(part.pan, linear, control(Controller.pan));
  follow(part.echo, linear, control(Controller.reverb));

  // Registered parameter 0 is the range of a bend, in semitones.
  const range = Math.min(Math.max(Math.ceil(part.bend.peak), USUAL_BEND_RANGE), FULL);
  control(Controller.parameterHigh)(0, 0);
  control(Controller.parameterLow)(0, 0);
  control(Controller.data)(0, range);
  follow(
    part.bend,
    (bend) => NO_BEND + (NO_BEND - 1) * Math.max(-1, Math.min(bend / range, 1)),
    (time, value) => add(time, Status.bend, value & FULL, value >> 7),
  );

  for (const { start, key } of notes) add(start, Status.noteOn, key, VELOCITY);
  return track;
}

function conductorOf(
  { tempo, end }: Score,
  { intro, period }: Form,
  title: string | null,
): SmfTrack {
  const track = new SmfTrack();
  if (title) track.addMeta(0, Meta.name, title);
  for (const [index, value] of tempo.values.entries()) {
    const microseconds = Math.min(Math.round(60e6 / (value * BPM_PER_TEMPO)), SLOWEST_BEAT);
    track.addMeta(tempo.times[index]!, Meta.tempo, bigEndian(microseconds, 3));
  }
  const loopEnd = (intro + period) * STEPS_PER_TICK;
  if (period > 0 && loopEnd <= end) {
    track.addMeta(intro * STEPS_PER_TICK, Meta.marker, 'loopStart');
    track.addMeta(loopEnd, Meta.marker, 'loopEnd');
  }
  return track;
}

/** As long as the WAV would be without its fade. */
export function midiFile(song: Song, bank: Bank, settings: SpcSettings): Production<RenderFacts> {
  if (settings.stems) {
    throw new UsageError('--stems is for audio; a MIDI file has a track for each voice already');
  }
  checkLengthSettings(settings);
  const { ticks, structure } = timeSong(song);
  const loop = structure.kind === 'loop' ? structure : undefined;
  const { body, from } = chooseLength({ ...settings, fade: 0 }, {}, structure);
  const { intro, period } = ticks;
  const title = song.tags?.title ?? null;
  return {
    suffixes: ['.mid'],
    *produce() {
      // Whole loops are counted in ticks, since their length in frames is rounded.
      const score =
        loop && from === 'loop'
          ? scoreOf(song, bank, intro + (period * (body - loop.start)) / loop.length, Infinity)
          : scoreOf(song, bank, period === 0 ? intro : Infinity, body / SAMPLES_PER_FRAME);
      const heard = score.parts.filter(({ track }) => settings.voices?.includes(track) ?? true);
      const loudest = Math.max(1, ...score.parts.map(({ volume }) => volume.peak));
      const tracks = [
        conductorOf(score, ticks, title),
        ...heard.map((part) => channelOf(part, song.driver, loudest)),
      ];
      yield [0, writeSmf(tracks, TICKS_PER_BEAT * STEPS_PER_TICK, score.end)];
      return [
        {
          title,
          stem: null,
          seconds: body / SAMPLE_RATE,
          frames: body,
          fadeFrames: 0,
          lengthFrom: from,
          structure: structure.kind,
          loopStart: loop?.start ?? null,
          loopLength: loop?.length ?? null,
        },
      ];
    },
  };
}
