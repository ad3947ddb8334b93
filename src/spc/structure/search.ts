// Finds whether an .spc file loops or ends, by following its driver with the audio switched off.
import { type Structure, toFrames } from '../audio/length.ts';
import type { Loop } from '../audio/wav.ts';
import { Tracer } from '../engine/index.ts';
import { findSilence, type Rest } from './ending.ts';
import {
  isAlike,
  isIdentical,
  isSameKey,
  type Likeness,
  logChanges,
  logKeyOns,
  loudness,
  type Note,
  type NoteLog,
} from './notes.ts';
import { findRepetition, hasDrifted } from './repetition.ts';

const STEP = toFrames(4);
const SEARCH_LIMIT = toFrames(15 * 60);

/** A loop must hold this long, so that a phrase played many times is not taken for one. */
const LEAST_PROOF = toFrames(120);
/** And this far into its third pass, since some pieces play twice and then close. */
const THIRD_PASS = toFrames(8);
/** A pause of this length is an ending. */
const LONGEST_REST = toFrames(60);
/** A thousand notes a second are not music, and would make the search slow. */
const MOST_NOTES_PER_STEP = 4000;

const UNKNOWN = { kind: 'unknown' } as const;

const provenAt = ({ start, length }: Loop): number =>
  start + Math.max(2 * length + THIRD_PASS, LEAST_PROOF);

/** A loop once one is proven, and until then the frame at which to ask again. */
function judge(notes: readonly Note[], now: number, isLike: Likeness): Loop | number {
  const loop = findRepetition(notes, now, isLike);
  // A loop that has not begun to repeat yet needs this long at least.
  const later = now + LEAST_PROOF / 2;
  if (!loop) return later;
  if (now < provenAt(loop)) return Math.min(provenAt(loop), later);
  return hasDrifted(notes, loop, isLike) ? later : loop;
}

/** Passes that differ a little, and do so in a cycle of their own, make one longer loop. */
function fullLoop(notes: readonly Note[], now: number, loop: Loop): Structure {
  const exact = findRepetition(notes, now, isIdentical);
  const isLonger =
    exact && exact.length > 1.5 * loop.length && now - exact.start > 2 * exact.length;
  return { kind: 'loop', ...(isLonger && exact.start < loop.start + exact.length ? exact : loop) };
}

/** Follows a file until it loops, rests or outlasts the search. */
function* follow(
  file: Uint8Array,
  startLog: (dspRegisters: Uint8Array) => NoteLog,
): Generator<void, Structure | ({ kind: 'rest' } & Rest), void> {
  const tracer = new Tracer(file, 'changes');
  const { notes, write } = startLog(tracer.dspRegisters);
  let [counted, lastNote, lastOnset, sounding] = [0, 0, 0, 0];
  let nextCheck = LEAST_PROOF;
  try {
    while (tracer.frame < SEARCH_LIMIT) {
      tracer.trace(STEP, write);
      const now = tracer.frame;
      if (notes.length - counted > MOST_NOTES_PER_STEP) return UNKNOWN;
      for (; counted < notes.length; counted++) {
        if (loudness(notes[counted]!) > 0) lastNote = notes[counted]!.frame;
      }
      // A note may start silent and swell.
      lastOnset = tracer.soundingVoices & ~sounding ? now : Math.max(lastOnset, lastNote);
      sounding = tracer.soundingVoices;
      if (now - lastOnset > LONGEST_REST) {
        return { kind: 'rest', lastNote, from: lastOnset, to: now };
      }

      if (now >= nextCheck) {
        const verdict = judge(notes, now, isAlike);
        if (typeof verdict === 'number') nextCheck = verdict;
        else return fullLoop(notes, now, verdict);
      }
      yield;
    }
    const verdict = judge(notes, tracer.frame, isSameKey);
    return typeof verdict === 'number' ? UNKNOWN : { kind: 'loop', ...verdict };
  } finally {
    tracer.release();
  }
}

export function* findStructure(file: Uint8Array): Generator<void, Structure, void> {
  const byNotes = yield* follow(file, logKeyOns);
  if (byNotes.kind !== 'rest') return byNotes;
  const frames = yield* findSilence(file, byNotes);
  if (frames !== undefined) return { kind: 'end', frames };
  // Something is held, and may yet be played on.
  const byChanges = yield* follow(file, logChanges);
  return byChanges.kind === 'rest' ? UNKNOWN : byChanges;
}
