// Each pass from a track's `/` is to start in the octave of the first.
import { assemble, type Listing, sizeOf, type Statement } from '../listing.ts';
import { trackForm } from '../player/form.ts';
import { HEADER_SIZE } from '../recognise.ts';
import { caught, type Song } from '../song.ts';
import { actionOf, statementFor } from './defaults.ts';

/** A track's statements, its `/` among them, and the jump after them that leads back to it. */
export interface Return {
  readonly track: number;
  readonly body: readonly Statement[];
  readonly loopPoint: Statement;
  readonly jump: Statement;
}

/** The octave after the statements, if reading them straight through is enough to know it. */
function octaveAfter(statements: readonly Statement[]): number | undefined {
  let octave = NaN;
  const atLoopStart: number[] = [];
  for (const statement of statements) {
    const action = actionOf(statement);
    if (statement.kind === 'command' && action === 'octave') octave = statement.args[0] as number;
    if (action === 'octave-up') octave++;
    if (action === 'octave-down') octave--;
    if (action === 'loop') atLoopStart.push(octave);
    const leavesLoop = action === 'loop-end' || action === 'branch';
    if (leavesLoop && octave !== atLoopStart.at(-1)) {
      octave = NaN;
      // The last pass leaves at `j`, so no octave that is set after it can be relied on.
      atLoopStart.splice(-1, 1, NaN);
    }
    if (action === 'loop-end') atLoopStart.pop();
    if (action === 'call' || action === 'jump' || statement.kind === 'bytes') octave = NaN;
  }
  return octave >= 0 && octave <= 0xff ? octave : undefined;
}

/** Plays the track to learn its octave at `/`. Undefined if no pass would sound wrong without it. */
function playedOctave(listing: Listing, { track, loopPoint, jump }: Return): number | undefined {
  const { statements } = listing;
  const [start, end] = [loopPoint, jump].map((statement) =>
    statements
      .slice(0, statements.indexOf(statement))
      .reduce((offset, each) => offset + sizeOf(each), HEADER_SIZE),
  );
  let octave = 0;
  let atStart: number | undefined;
  let drifts = false;
  /** Whether the octave is still the one that the pass began with, or relative to it. */
  let isInherited = false;
  let matters = false;
  // A fault on the way is reported when the finished song is assembled or checked.
  caught(() =>
    trackForm(assemble(listing), track, ({ action }, { offset, args }) => {
      if (offset === start) atStart ??= octave;
      isInherited = (isInherited || offset === start) && action !== 'octave';
      matters ||= isInherited && action === 'note';
      if (offset === end) drifts ||= octave !== atStart;
      if (action === 'octave') octave = args[0]!;
      if (action === 'octave-up') octave = (octave + 1) & 0xff;
      if (action === 'octave-down') octave = (octave - 1) & 0xff;
    }),
  );
  return drifts && matters ? atStart : undefined;
}

function octaveToRestore(listing: Listing, back: Return): number | undefined {
  const { body, loopPoint } = back;
  const octave = octaveAfter(body.slice(0, body.indexOf(loopPoint)));
  if (octave === undefined) return playedOctave(listing, back);
  return octave === octaveAfter(body) ? undefined : octave;
}

/** The song, with an octave command before each jump that needs one. */
export function assembleWithReturns(listing: Listing, returns: readonly Return[]): Song {
  const statements = [...listing.statements];
  for (const back of returns) {
    const octave = octaveToRestore(listing, back);
    if (octave === undefined) continue;
    const restore = statementFor(listing.driver, ['octave', octave]);
    statements.splice(statements.indexOf(back.jump), 0, restore);
  }
  return assemble({ ...listing, statements });
}
