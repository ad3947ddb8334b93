import { hex, InputError, type Place } from '../core/errors.ts';
import type { Driver } from './drivers.ts';

export interface SongTags {
  readonly title?: string | null;
  readonly artist?: string | null;
  readonly game?: string | null;
}

/** A song as its driver loads it: a header, then commands that hold absolute addresses. */
export interface Song {
  readonly driver: Driver;
  readonly bytes: Uint8Array;
  readonly tags?: SongTags;
  /** Where in the text that it was assembled from an address comes from. */
  readonly locate?: (address: number) => Place | undefined;
  /** A warning about that text or those records, for which the bytes show no cause. */
  readonly textWarning?: InputError;
}

export interface NamedSong {
  /** Its name among the other songs of its file, if it has one. */
  readonly name: string | undefined;
  readonly song: Song;
}

export const MEMORY_SIZE = 0x10000;

export const formatAddress = (address: number): string => `$${hex(address, 4)}`;

export function describeOversize({ driver, bytes }: Song): string | undefined {
  if (bytes.length <= driver.songLimit) return undefined;
  return `the song is too large: it has ${bytes.length} bytes, and ${driver.name} has room for ${driver.songLimit}`;
}

/** Something wrong at an address, placed in the song's text if it has one. */
export function faultAt(song: Song, address: number, reason: string): InputError {
  const place = song.locate?.(address);
  return place
    ? new InputError(`${reason} (address ${formatAddress(address)})`, place)
    : new InputError(reason, { address });
}

/** Says which song a message is about, if its file has several. */
export function about(name: string | undefined, error: InputError): InputError {
  return name === undefined ? error : new InputError(`song ${name}: ${error.reason}`, error.place);
}

export type Fail = (error: InputError) => void;

/** The result of an action, or the InputError that it throws. */
export function caught<Result>(action: () => Result): Result | InputError {
  try {
    return action();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

/** Does something for one song of a file. Its fault goes to `fail` if there are others to do. */
export function attempt<Result>(
  name: string | undefined,
  fail: Fail,
  action: () => Result,
): Result | undefined {
  const outcome = caught(action);
  if (!(outcome instanceof InputError)) return outcome;
  if (name === undefined) throw outcome;
  fail(about(name, outcome));
  return undefined;
}
