// One track in time: it carries out commands, and decides when its voice is keyed on and off.
import type { Action, Command } from '../commands.ts';
import type { Song } from '../song.ts';
import { Cursor } from './cursor.ts';
import type { Instruments } from './instruments.ts';
import type { DspPort, Mixer } from './mixer.ts';
import { pitchOf } from './pitch.ts';
import { EXPONENTIAL_DECAY, Voice } from './voice.ts';

/** A gate of exactly 100% is left unscaled by mistake, and so means 100/256. */
function gateRatio(percent: number): number {
  if (percent > 100) return 0;
  return percent === 100 ? percent : Math.floor((256 * percent) / 100);
}

/** The other modes of GAIN hold a note or make it swell. */
const isFalling = (gain: number): boolean => gain >= 0x80 && gain < 0xc0;

export class Track {
  readonly index: number;
  readonly voice: Voice;
  readonly cursor: Cursor;
  isLive = true;
  /** The note, rest, tie or end that the last tick reached, if any. */
  begun: Command | undefined = undefined;
  /** From a note until a rest or the end. */
  hasNote = false;
  /** In semitones from C in octave 0. */
  note = 0;
  /** What has happened to the current note: a key-off, or a gate that makes it die away. */
  isKeyedOff = false;
  isGated = false;

  readonly #mixer: Mixer;
  readonly #instruments: Instruments;
  readonly #bit: number;
  readonly #isF4g: boolean;
  /** In the older F4G-0, only look-ahead ends a slur. */
  readonly #endsSlurAtOnce: boolean;
  #wait = 1;
  #octave = 0;
  #transpose = 0;
  #gateRatio = 0;
  #gateCounter = 0;
  #isSlurred = false;
  #isLegato = false;
  /** F4G-0 only. A rest makes the voice idle from the next frame on. */
  #isResting: boolean;
  #isIdle: boolean;

  constructor(song: Song, index: number, mixer: Mixer, instruments: Instruments, dsp: DspPort) {
    const { driver } = song;
    this.index = index;
    this.voice = new Voice(index, driver, mixer, dsp);
    this.cursor = new Cursor(song, index);
    this.#mixer = mixer;
    this.#instruments = instruments;
    this.#bit = 1 << index;
    this.#isF4g = this.#isResting = this.#isIdle = driver.isF4g;
    this.#endsSlurAtOnce = driver.isRevised;
  }

  /** The pitch that the current note has with its sample's own tuning. */
  get plainPitch(): number {
    const { coarse, fine } = this.#instruments.instrument(this.voice.sample);
    return pitchOf(this.note, coarse, fine);
  }

  tick(): void {
    this.begun = undefined;
    if (this.#isF4g) {
      if (!this.#isResting) this.#countGate();
      if (--this.#wait === 0) this.#proceed();
      else if (this.#wait === this.#mixer.keyOffLead && !this.#isResting) this.#planKeyOff();
    } else {
      if (--this.#wait === 0) this.#proceed();
      this.#countGate();
      if (this.#wait === 1) this.#planKeyOff();
    }
    this.voice.tick();
  }

  frame(vibratoZero: number): void {
    if (this.#isIdle) this.voice.idleFrame();
    else this.voice.frame(vibratoZero);
    this.#isIdle = this.#isResting;
  }

  #countGate(): void {
    if (this.#gateRatio === 0) return;
    this.#gateCounter = (this.#gateCounter - 1) & 0xffff;
    if (this.#gateCounter !== 0) return;
    this.voice.closeGate();
    if (isFalling(this.voice.gateGain)) this.isGated = true;
  }

  #planKeyOff(): void {
    const isHeld = this.cursor.holdsNote(this.#isLegato);
    if (this.cursor.passedSlurEnd) this.#isSlurred = this.#isLegato = false;
    if (isHeld) return;
    this.#mixer.keyOff |= this.#bit;
    this.isKeyedOff = true;
  }

  /** Carries out commands up to the next that takes time. */
  #proceed(): void {
    let isJoined = this.#isSlurred;
    let command = this.cursor.read();
    while (command.ticks === 0 && command.action !== 'end' && command.action !== 'halt') {
      this.#perform(command.action);
      isJoined &&= this.#isSlurred;
      command = this.cursor.read();
    }
    this.begun = command;
    if (command.action !== 'tie') this.hasNote = command.action === 'note';
    this.isLive = command.ticks > 0;
    if (this.isLive) this.#wait = this.cursor.ticks;
    if (command.action === 'note') this.#startNote(command.kind, isJoined);
    if (command.action === 'rest') {
      this.#isResting = this.#isF4g;
      this.#endSlur();
    }
  }

  #startNote(semitone: number, isJoined: boolean): void {
    if (this.#gateRatio !== 0) this.#gateCounter = (this.cursor.tiedTicks() * this.#gateRatio) >> 8;
    else if (this.#isF4g) this.#gateCounter |= 0xff00;
    else this.#gateCounter = this.cursor.tiedTicks();

    this.note = (12 * this.#octave + semitone + this.#transpose) & 0xff;
    this.voice.startNote(this.note);
    this.#isResting = this.#isIdle = false;
    this.isKeyedOff = this.isGated = false;
    if (isJoined) return;
    this.#mixer.keyOn |= this.#bit;
    this.voice.prepare();
  }

  #endSlur(): void {
    if (this.#endsSlurAtOnce) this.#isSlurred = this.#isLegato = false;
  }

  #selectSample(sample: number): void {
    const { voice } = this;
    const { coarse, fine, adsr1, adsr2 } = this.#instruments.instrument(sample);
    voice.sample = sample;
    voice.coarse = coarse;
    voice.fine = fine;
    voice.adsr1 = adsr1;
    voice.adsr2 = adsr2;
    this.#endSlur();
  }

  /** The cursor has already seen to the commands that steer. */
  #perform(action: Action): void {
    const { voice, cursor } = this;
    const mixer = this.#mixer;
    const x = cursor.args[0]!;
    const y = cursor.args[1]!;
    const z = cursor.args[2]!;
    // prettier-ignore
    switch (action) {
      case 'octave': this.#octave = x; break;
      case 'octave-up': this.#octave = (this.#octave + 1) & 0xff; break;
      case 'octave-down': this.#octave = (this.#octave - 1) & 0xff; break;
      case 'transpose': this.#transpose = (this.#transpose + x) & 0xff; break;
      case 'detune': voice.coarse = x & 0xff; voice.fine = y; break;

      case 'tempo': mixer.tempo.start(x, y); break;
      case 'volume': voice.volume.start(x, y); break;
      case 'pan': voice.pan.start(x, y); break;
      case 'master': mixer.masterVolume = x; mixer.keyOffLead = y; break;

      case 'sample': this.#selectSample(x); break;
      case 'tables': this.#instruments.define(cursor.offset); break;
      case 'envelope': voice.envelope = this.#instruments.envelope(x); break;
      case 'decay': voice.decay = EXPONENTIAL_DECAY + (x & 0x1f); break;
      case 'adsr1': voice.adsr1 = x; break;
      case 'adsr2': voice.adsr2 = x; break;
      case 'gate': this.#gateRatio = gateRatio(x); break;
      case 'gate-gain': if (x === 0) this.#gateRatio = 0; voice.gateGain = x; break;
      case 'slur': this.#isSlurred = this.#isLegato = true; break;
      case 'legato': this.#isLegato = true; break;
      case 'slur-off': this.#endSlur(); break;

      case 'slide': voice.slide.set(x, y, z); break;
      case 'vibrato': voice.vibrato.set(x, y, z); break;
      case 'vibrato-shape': voice.vibrato.shape = x; voice.vibrato.lastStage = y; break;
      case 'tremolo': voice.tremolo.setTremolo(x, y, z); break;
      case 'auto-pan': voice.autoPan.setAutoPan(x, y, z); break;
      case 'slide-off': voice.slide.isOn = false; break;
      case 'vibrato-off': voice.vibrato.isOn = false; break;
      case 'tremolo-off': voice.tremolo.isOn = false; break;
      case 'auto-pan-off': voice.autoPan.isOn = false; break;

      case 'echo-volume': mixer.setEchoVolume(x); break;
      case 'echo-setup': mixer.setUpEcho(x, y); break;
      case 'echo-on': mixer.setEcho(this.#bit, true); break;
      case 'echo-off': mixer.setEcho(this.#bit, false); break;
      case 'noise-clock': mixer.setNoiseClock(x); break;
      case 'noise-on': mixer.setNoise(this.#bit, true); break;
      case 'noise-off': mixer.setNoise(this.#bit, false); break;
      case 'pitch-mod-on': mixer.setPitchModulation(this.#bit, true); break;
      case 'pitch-mod-off': mixer.setPitchModulation(this.#bit, false); break;
    }
  }
}
