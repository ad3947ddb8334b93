// The contract between a format folder and the rest of the program. A format takes bytes and
// gives bytes, or throws an InputError. It knows neither the file system nor the pool.
import type { InputError, Place } from './errors.ts';
import type { InputRecord } from './fields.ts';

export type KernelName = 'apu' | 'emevd' | 'lz' | 'xref';
export type Awaitable<T> = T | Promise<T>;

/** The bytes of one input. */
export interface Source {
  /** The name that records carry: relative to the inputs' common folder, with `/`. */
  readonly file: string;
  readonly bytes: Uint8Array;
  /** Which of the file's pieces to render, from 0. Set only where `countPieces` gave a count. */
  readonly piece?: number;
}

export interface Context<Settings> {
  /** The same object for every input that a thread handles, so it can key a WeakMap cache. */
  readonly settings: Settings;
  /** Tells the user something about this input that is not a failure. */
  readonly notice: (message: string, place?: Place) => void;
}

/** For a job whose input may have several parts, of which some are sound. */
export interface PartsContext<Settings> extends Context<Settings> {
  /** Fails the input but keeps its output, which throwing would drop. */
  readonly fail: (error: InputError) => void;
}

export interface OutputContext<Settings> extends PartsContext<Settings> {
  /** Appends to the input's output. Bytes are copied at once, so a view of WASM memory will do. */
  readonly write: (data: Uint8Array | string) => void;
  /** One of the format's `companions` from the input's folder, whether or not it is an input. */
  readonly readBeside: (name: string) => Uint8Array | undefined;
}

/** Files made from one input in one pass, and streamed to disk. */
export interface Production<Facts extends object = object> {
  /** What follows the input's stem in each file's name: `.wav`, or `/echo.wav` for a folder. */
  readonly suffixes: readonly string[];
  /**
   * Does the costly work, and is not called when the files are skipped. Yields an index into
   * `suffixes` and that file's next bytes, which stay valid until the next step. Returns each
   * file's fields for its result record. A step should take no more than tens of milliseconds.
   */
  produce(): Generator<readonly [number, Uint8Array], readonly Facts[], void>;
}

/** A whole file that `build` writes. */
export interface BuiltFile {
  /** Relative to the output folder, with `/`. The writer refuses one that would leave it. */
  readonly path: string;
  readonly bytes: Uint8Array;
}

/** Takes the consecutive records of one `file`. After it throws, it is not called again. */
export interface Builder {
  /** An InputError with no place gets `line` as its place. */
  add(record: InputRecord, line: number): void;
  /** Throws if the records are incomplete, as those of a dump that was cut off are. */
  finish(): Awaitable<readonly BuiltFile[]>;
}

/** The jobs that a format can do. It leaves out those that mean nothing for it. */
export interface Codec<Settings> {
  /** Writes NDJSON. The first record of each type has every key of that type. */
  dump?(source: Source, context: OutputContext<Settings>): Awaitable<void>;
  show?(source: Source, context: OutputContext<Settings>): Awaitable<void>;
  /** Starts on the records that name `file`. */
  buildRecords?(file: string, context: Context<Settings>): Builder;
  /** Builds from something other than records, such as MML. */
  buildSource?(source: Source, context: PartsContext<Settings>): Awaitable<readonly BuiltFile[]>;
  /** For a file with several pieces of music, their count, so that the pool can share them. */
  countPieces?(source: Source, context: Context<Settings>): number | undefined;
  render?(source: Source, context: PartsContext<Settings>): Production;
  samples?(source: Source, context: PartsContext<Settings>): Production;
  /** Yields NDJSON. Each chunk is the caller's to keep. */
  trace?(source: Source, context: PartsContext<Settings>): Iterable<Uint8Array>;
}

export type Job = Exclude<keyof Codec<never>, 'countPieces'>;

/** What the registry knows of a format without loading its code. */
export interface Format<Settings> {
  /** For messages: "an EMEVD script". */
  readonly description: string;
  /** For each job that reads files, the lower-case endings by which a folder is searched. */
  readonly endings: Partial<Record<Job, readonly string[]>>;
  /** The record types that `buildRecords` takes. */
  readonly buildsFrom?: readonly string[];
  /** The values of `--to` that only this format can make, beside each command's default. */
  readonly targets?: readonly string[];
  /** The lower-case names of the files that it may ask for with `readBeside`. */
  readonly companions?: readonly string[];
  /** The kernels that the main thread compiles once for all workers. */
  readonly kernels: readonly KernelName[];
  /**
   * Whether this format answers for the input: by signature, or by ending where there is none.
   * It also claims what it can refuse by name, and any file with an ending that is its alone.
   * It is cheap, and never throws.
   */
  claims(source: Source, settings: Settings): boolean;
  load(): Promise<Codec<Settings>>;
}

/** Whether `file` ends in one of the lower-case `endings`, in any letter case. */
export function hasEnding(file: string, endings: readonly string[]): boolean {
  const name = file.toLowerCase();
  return endings.some((ending) => name.endsWith(ending));
}
