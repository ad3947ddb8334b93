// Finds what stops a song from being played, without letting one track's fault hide another's.
import { InputError } from '../../core/errors.ts';
import { caught, type Song } from '../song.ts';
import { type Form, trackForm, usedTracks, type Visitor } from './form.ts';

export type Outcomes = ReadonlyMap<number, Form | InputError>;

/** The form of each track, or the fault that it meets. */
export function followTracks(song: Song, visitorFor: (track: number) => Visitor): Outcomes {
  return new Map(
    usedTracks(song).map((track) => [
      track,
      caught(() => trackForm(song, track, visitorFor(track))),
    ]),
  );
}

/** What stops the song from being played, once for each place. */
export function faultsOf(song: Song): InputError[] {
  // The driver looks ahead from a note, the original past all its ties, and may never finish.
  const lookAhead: Visitor = ({ action }, cursor) => {
    if (action !== 'note') return;
    if (song.driver.isF4g) cursor.holdsNote(false);
    else cursor.tiedTicks();
  };
  const outcomes = followTracks(song, () => lookAhead);
  const faults = [...outcomes.values()].filter((outcome) => outcome instanceof InputError);
  return [...new Map(faults.map((fault) => [fault.message, fault])).values()];
}
