import { readdirSync, readFileSync } from 'node:fs';
import { read as readMidi } from 'midifile-ts';
import { describe, expect, it } from 'vitest';
import { corpus } from '../support/cli.js';
import { channelsOf, produce, recorded, songOf, wavChunk, writesOf } from './support.js';

const RATE = 32_000;
const wav = (mml, settings?) => produce('a.mml', mml, settings)[0];
const sound = (mml, settings?) => channelsOf(wav(mml, settings).bytes);
const during = (samples, from, to) => samples.subarray(from * RATE, to * RATE);
const rms = (samples) =>
  Math.sqrt(samples.reduce((sum, value) => sum + value * value, 0) / samples.length);

/** How strong a frequency is, under a Hann window. */
function strength(samples, hertz) {
  let [real, imaginary] = [0, 0];
  samples.forEach((value, n) => {
    const weighted = value * Math.sin((Math.PI * n) / samples.length) ** 2;
    real += weighted * Math.cos((2 * Math.PI * hertz * n) / RATE);
    imaginary += weighted * Math.sin((2 * Math.PI * hertz * n) / RATE);
  });
  return Math.hypot(real, imaginary);
}

/** The strongest of some pitches, in cents from A at 440 Hz. */
function strongestCents(samples, candidates) {
  const strengths = candidates.map((cents) => strength(samples, 440 * 2 ** (cents / 1200)));
  return candidates[strengths.indexOf(Math.max(...strengths))];
}
const AROUND_A = [-2400, -1200, -100, -40, -4, 0, 4, 40, 100, 700, 1200, 1902];

describe('rendered audio', () => {
  it.each(Array.from({ length: 16 }, (_, n) => n))('has @%i within 2 cents of A at 440 Hz', (n) => {
    const held = during(sound(`@${n} a2`)[0], 0.4, 0.9);
    expect(strongestCents(held, AROUND_A)).toBe(0);
    expect(rms(held)).toBeGreaterThan(500);
  });

  it.each(['f4g-0', 'ff4'])('has a sound for every sample number of %s', (driver) => {
    const notes = Array.from({ length: 256 }, (_, sample) => `%sample ${sample} a16`);
    const [left] = sound(`#driver ${driver} t139 ${notes.join(' ')}`);
    const levels = notes.map((_, n) => rms(during(left, 0.108 * n + 0.03, 0.108 * n + 0.09)));
    expect(Math.min(...levels)).toBeGreaterThan(200);
  });

  it('plays a bare line of notes in the middle, for as long as its tempo says', () => {
    const [left, right] = sound('t120 c d e f g a b > c');
    expect(rms(left) / rms(right)).toBeCloseTo(1, 1);
    expect(left.length / RATE).toBeCloseTo(4, 1);
    expect(rms(during(left, 3.8, 3.9))).toBeGreaterThan(500);
    expect(left.at(-1)).toBe(0);
  });

  it('pans from left to right', () => {
    const [left, right] = sound('t120 p0 a2 p255 a2');
    expect([rms(during(right, 0, 0.95)), rms(during(left, 1.05, 2))]).toEqual([0, 0]);
    expect(rms(during(left, 0.5, 0.9))).toBeCloseTo(rms(during(right, 1.5, 1.9)), -2);
  });

  it('echoes 80 ms later, and lets the echo die away at the end', () => {
    const files = produce('a.mml', '%echo-volume 128 %echo-setup 64,0 %echo-on @15 a32', {
      stems: true,
    });
    const stem = (suffix) => channelsOf(files.find((file) => file.suffix === suffix).bytes)[0];
    const [dry, echo] = [stem('/voice0.wav'), stem('/echo.wav')];
    const onset = (samples) => samples.findIndex((value) => Math.abs(value) > 100);
    expect((onset(echo) - onset(dry)) / RATE).toBeCloseTo(0.08, 3);
    expect(rms(during(echo, 0.16, 0.24)) / rms(during(echo, 0.08, 0.16))).toBeCloseTo(0.5, 1);
    expect(rms(echo.subarray(-800))).toBeLessThan(5);
  });

  it('plays the intro, the loops and the fade, and marks the loop', () => {
    // At this tempo a tick is exactly two frames of 144 samples.
    const [intro, loop] = [48 * 288, 96 * 288];
    const mml = 't139 c / d e';
    expect(wav(mml).facts).toMatchObject({
      frames: intro + 2 * loop + 10 * RATE,
      lengthFrom: 'loop',
    });
    const { bytes } = wav(mml, { loops: 3, fade: 0 });
    const smpl = wavChunk(bytes, 'smpl');
    expect([smpl.readUInt32LE(44), smpl.readUInt32LE(48)]).toEqual([intro, intro + loop - 1]);
    const [left] = channelsOf(bytes);
    expect(left.length).toBe(intro + 3 * loop);
    expect(left.subarray(intro + loop + 400, intro + 2 * loop)).toEqual(
      left.subarray(intro + 2 * loop + 400),
    );
  });

  it('keeps to the voices that are asked for', () => {
    expect(sound('#0 c #1 e', { voices: [1] })).toEqual(sound('#0 r #1 e'));
  });

  it("takes a snapshot's instruments, whichever driver it holds", () => {
    const withInstruments = (driver, family) =>
      wav(`#driver ${driver} @1 %envelope 2 %echo-on a`, {
        instruments: { file: 'i.spc', bytes: recorded(`instruments-${family}.spc`) },
      }).bytes;
    expect(withInstruments('f4g-0', 'ff4').equals(withInstruments('f4g-0', 'f4g'))).toBe(true);
    expect(withInstruments('ff4', 'f4g').equals(withInstruments('ff4', 'ff4'))).toBe(true);
    // The sample has a cycle of 32 frames, so at 440 Hz's pitch it is 500 Hz, and its tuning is $2A.
    const cents = 1200 * Math.log2((500 / 440) * (1 + 0x2a / 256));
    const held = during(channelsOf(withInstruments('ff4', 'ff4'))[0], 0.1, 0.4);
    expect(strongestCents(held, [0, cents - 20, cents, cents + 20])).toBe(cents);
  });

  it.each(readdirSync(corpus('sequence')))(
    'of %s loops or ends, unclipped and with no warning',
    (name) => {
      const { bytes, facts, notices } = wav(readFileSync(corpus('sequence', name)), { seconds: 8 });
      const peak = channelsOf(bytes)[0].reduce((most, value) => Math.max(most, Math.abs(value)), 0);
      expect(notices).toEqual([]);
      expect(facts.structure).not.toBe('unknown');
      expect(peak).toBeGreaterThan(4000);
      expect(peak).toBeLessThan(30_000);
    },
  );
});

describe('MIDI, as another parser reads it', () => {
  function midi(mml, settings = {}) {
    const { header, tracks } = readMidi([...wav(mml, { to: 'midi', ...settings }).bytes]);
    const events = tracks.flatMap((track) => {
      let time = 0;
      return track.map((event) => ({
        ...event,
        beat: (time += event.deltaTime) / header.ticksPerBeat,
      }));
    });
    const of = (subtype) => events.filter((event) => event.subtype === subtype);
    const controller = (type) =>
      of('controller').filter(({ controllerType }) => controllerType === type);
    const ends = of('noteOff');
    const notes = of('noteOn').map(({ channel, noteNumber, beat }, n) => [
      channel,
      noteNumber,
      beat,
      ends[n].beat,
    ]);
    return { of, controller, notes };
  }

  it('has the notes as written', () => {
    expect(midi('#0 c d8^8 r > e2 #5 o2 r8 a8 a8 %gate 50 a').notes).toEqual([
      [0, 60, 0, 1],
      [0, 62, 1, 2],
      [0, 76, 3, 5],
      [5, 45, 0.5, 1],
      [5, 45, 1, 1.5],
      [5, 45, 1.5, 2],
    ]);
  });

  it('starts each note when the sequencer keys it on, through tempo changes', () => {
    const mml = readFileSync(corpus('sequence', 'ode-to-joy.mml'), 'utf8');
    const { of, notes } = midi(mml);
    const tempos = of('setTempo');
    const secondsAt = (beat) =>
      tempos.reduce((sum, { beat: from, microsecondsPerBeat }, n) => {
        const beats = Math.min(beat, tempos[n + 1]?.beat ?? beat) - from;
        return sum + (Math.max(beats, 0) * microsecondsPerBeat) / 1e6;
      }, 0);
    const keyOns = writesOf(songOf(mml), 9000).flatMap((writes, frame) =>
      writes[1][1] & 1 ? frame - 1 : [],
    );
    const starts = notes.filter(([channel]) => channel === 0).map(([, , beat]) => secondsAt(beat));
    expect(tempos.length).toBeGreaterThan(20);
    expect(starts).toHaveLength(keyOns.length);
    starts.forEach((seconds, n) => expect(Math.abs(seconds / 0.0045 - keyOns[n])).toBeLessThan(3));
  });

  it('has volume, pan, echo and instrument', () => {
    const { controller, of } = midi('v255 p0 c @1 v64 p255 %echo-volume 255 %echo-on c');
    expect([7, 10, 91].map((type) => controller(type).map(({ value }) => value))).toEqual([
      [127, 64],
      [0, 127],
      [0, 127],
    ]);
    expect(of('programChange').map(({ value }) => value)).toEqual([0, 48]);
  });

  it('follows the master volume, and leaves room for one above the usual', () => {
    const volumes = (mml) =>
      midi(mml)
        .controller(7)
        .map(({ value }) => value);
    expect(volumes('v255 c %master 18,1 c')).toEqual([127, 64]);
    expect(volumes('v255 %master 32,1 c %master 128,1 c')).toEqual([64, 127]);
  });

  it("bends for a detuning, by how far it lies from the sample's own", () => {
    const cents = (mml, settings?) =>
      midi(mml, settings)
        .of('pitchBend')
        .map(({ value }) => Math.round(((value - 8192) / 8192) * 200));
    expect(cents('c %detune 15,0 c %detune -14,0 c @0 c')).toEqual([0, 98, -98, 0]);
    const instruments = { file: 'i.spc', bytes: recorded('instruments-f4g.spc') };
    expect(cents('@1 c %detune $2A,0 c %detune 60,0 c', { instruments })).toEqual([0, 102]);
  });

  it('marks the loop, and plays it as often as asked', () => {
    const { of, notes } = midi('c / d e', { loops: 3 });
    expect(of('marker').map(({ text, beat }) => [text, beat])).toEqual([
      ['loopStart', 1],
      ['loopEnd', 3],
    ]);
    expect(notes.map(([, key]) => key)).toEqual([60, 62, 64, 62, 64, 62, 64]);
    expect(midi('t120 / c', { seconds: 1.9 }).notes).toHaveLength(4);
  });

  it('bends for slides and vibrato', () => {
    function semitones(mml) {
      const { of, controller } = midi(mml);
      return of('pitchBend').map(({ value }) => ((value - 8192) / 8192) * controller(6)[0].value);
    }
    const slide = semitones('%slide 0,24,-7 c');
    expect(slide).toHaveLength(25);
    expect(slide.at(-1)).toBeCloseTo(-7, 1);
    const vibrato = semitones('%vibrato-shape 4,8 %vibrato 0,16,184 c1');
    expect(Math.max(...vibrato)).toBeCloseTo(1, 1);
    expect(Math.min(...vibrato)).toBeCloseTo(-1, 0);
  });
});
