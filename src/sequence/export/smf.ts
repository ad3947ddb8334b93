// Writes standard MIDI files. (The midi-file package copies a track for each long pause in it,
// so that its time grows with the square of the length.)
//
//   MThd  length, format, tracks, steps in a beat
//   MTrk  length, then events, each after the steps since the last as a variable-length number

export const Status = { noteOff: 0x80, noteOn: 0x90, controller: 0xb0, program: 0xc0, bend: 0xe0 };
export const Meta = { name: 0x03, marker: 0x06, end: 0x2f, tempo: 0x51 };

const META = 0xff;
const SIMULTANEOUS_TRACKS = 1;
/** An event's time and its index make one number to sort by. A track has fewer events than this. */
const INDEX_RANGE = 2 ** 22;
const LONGEST_PAUSE_SIZE = 4;

export function bigEndian(value: number, size: number): Uint8Array {
  const bytes = Buffer.allocUnsafe(size);
  bytes.writeUIntBE(value, 0, size);
  return bytes;
}

/** Seven bits to a byte, with the top bit set in all but the last. Returns where it ends. */
function putVariableLength(
  bytes: Uint8Array | number[],
  at: number,
  value: number,
  more = 0,
): number {
  if (value > 0x7f) at = putVariableLength(bytes, at, value >> 7, 0x80);
  bytes[at] = (value & 0x7f) | more;
  return at + 1;
}

/** Takes events in any order, with times from the song's start. Those of one moment keep theirs. */
export class SmfTrack {
  readonly #keys: number[] = [];
  /** The bytes of all events, and where each starts. */
  readonly #bytes: number[] = [];
  readonly #starts: number[] = [];

  add(time: number, status: number, first: number, second?: number): void {
    this.#keys.push(time * INDEX_RANGE + this.#starts.length);
    this.#starts.push(this.#bytes.length);
    this.#bytes.push(status, first);
    if (second !== undefined) this.#bytes.push(second);
  }

  addMeta(time: number, type: number, data: string | Uint8Array): void {
    const contents = typeof data === 'string' ? Buffer.from(data) : data;
    this.add(time, META, type);
    putVariableLength(this.#bytes, this.#bytes.length, contents.length);
    for (const byte of contents) this.#bytes.push(byte);
  }

  finish(end: number): Uint8Array {
    this.addMeta(end, Meta.end, '');
    const [events, starts] = [this.#bytes, this.#starts];
    const track = new Uint8Array(events.length + LONGEST_PAUSE_SIZE * starts.length);
    starts.push(events.length);
    let size = 0;
    let now = 0;
    for (const key of new Float64Array(this.#keys).sort()) {
      const time = Math.floor(key / INDEX_RANGE);
      const index = key - time * INDEX_RANGE;
      size = putVariableLength(track, size, time - now);
      for (let at = starts[index]!; at < starts[index + 1]!; at++) track[size++] = events[at]!;
      now = time;
    }
    return track.subarray(0, size);
  }
}

const chunk = (name: string, bytes: Uint8Array): Uint8Array[] => [
  Buffer.from(name),
  bigEndian(bytes.length, 4),
  bytes,
];

export function writeSmf(
  tracks: readonly SmfTrack[],
  stepsPerBeat: number,
  end: number,
): Uint8Array {
  const header = [SIMULTANEOUS_TRACKS, tracks.length, stepsPerBeat].map((word) =>
    bigEndian(word, 2),
  );
  return Buffer.concat([
    ...chunk('MThd', Buffer.concat(header)),
    ...tracks.flatMap((track) => chunk('MTrk', track.finish(end))),
  ]);
}
