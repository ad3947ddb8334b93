// The scripts under some PATHs, for the commands that look across scripts. It reads only those
// that are asked for.
import { readSource } from '../../batch/input.ts';
import type { Input } from '../../batch/input.ts';
import { folderOf, ScriptFile, scriptName } from '../../emevd/analysis/linking.ts';
import { groupBy, remember } from '../../emevd/analysis/lists.ts';
import type { Game } from '../../emevd/format.ts';
import { readScript } from '../../emevd/read.ts';
import { loadSchema } from '../../emevd/schema.ts';
import type { Inquiry } from './inquiry.ts';
import { Linker } from './linker.ts';

/** The folder of the base in which a mod's script is to stand. */
export interface Home {
  readonly shelf: Shelf;
  readonly folder: string;
}

export class Shelf {
  readonly inputs: readonly Input[];
  readonly folders: ReadonlyMap<string, readonly Input[]>;
  /** Whether every PATH could be searched. */
  readonly isWhole: boolean;
  /** For a mod. There its scripts find those that it does not replace. */
  readonly homes = new Map<Input, Home>();

  readonly #inquiry: Inquiry;
  readonly #linker: Linker;
  readonly #byName: ReadonlyMap<string, Input[]>;
  readonly #byFolderAndName: ReadonlyMap<string, Input[]>;
  readonly #kept = new Map<Input, ScriptFile>();
  readonly #pinned = new Set<Input>();
  readonly #states = new Map<Input, 'expected' | 'converted' | 'failed'>();
  readonly #gamesByInput = new Map<Input, Promise<readonly Game[]>>();
  readonly #gamesByFolder = new Map<string, readonly Game[]>();

  constructor(inquiry: Inquiry, inputs: readonly Input[], isWhole: boolean) {
    this.inputs = inputs;
    this.folders = groupBy(inputs, ({ file }) => folderOf(file));
    this.isWhole = isWhole;
    this.#inquiry = inquiry;
    this.#linker = new Linker(this, inquiry);
    this.#byName = groupBy(inputs, ({ file }) => scriptName(file));
    this.#byFolderAndName = groupBy(inputs, ({ file }) => folderOf(file) + scriptName(file));
  }

  named(name: string): readonly Input[] {
    return this.#byName.get(name) ?? [];
  }

  namedIn(folder: string, name: string): readonly Input[] {
    return this.#byFolderAndName.get(folder + name) ?? [];
  }

  /** Tells the report of scripts that are going to be read. */
  expect(inputs: readonly Input[]): void {
    const fresh = inputs.filter((input) => !this.#states.has(input));
    for (const input of fresh) this.#states.set(input, 'expected');
    this.#inquiry.report.expect(fresh.length);
  }

  /**
   * The script without its links, or undefined if it cannot be read, which is reported once.
   * Where it leaves its game open, `likely` and then its neighbours narrow that.
   */
  async read(input: Input, likely: readonly Game[] = []): Promise<ScriptFile | undefined> {
    const state = this.#states.get(input);
    if (state === 'failed' || this.#kept.has(input)) return this.#kept.get(input);
    if (!state) this.expect([input]);
    const file = await this.#inquiry.attempt(input, () => this.#open(input, likely));
    const ending = file ? 'converted' : 'failed';
    this.#states.set(input, ending);
    if (state !== 'converted') this.#inquiry.report.advance([ending]);
    if (file) this.#kept.set(input, file);
    return file;
  }

  /** The same with its links. */
  async load(input: Input, likely?: readonly Game[]): Promise<ScriptFile | undefined> {
    const file = await this.read(input, likely);
    if (file) await this.#linker.link(file, input);
    return file;
  }

  /** Gives the script only if it is wanted, and then never releases it. */
  async readAndPin(input: Input, likely: readonly Game[], isWanted: (file: ScriptFile) => boolean) {
    const wasKept = this.#kept.has(input);
    const file = await this.read(input, likely);
    if (file && isWanted(file)) this.#pinned.add(input);
    if (!wasKept) this.release(input);
    return this.#pinned.has(input) ? file : undefined;
  }

  /** A script that is asked for after this is read anew. */
  release(input: Input): void {
    if (!this.#pinned.has(input)) this.#kept.delete(input);
  }

  /** Also lets go of the scripts that others link. */
  releaseAll(): void {
    for (const input of this.#kept.keys()) this.release(input);
    this.#linker.release();
  }

  /** The games of a folder, if they are known and `file` is for none of them. */
  async otherGamesIn(folder: string, file: ScriptFile): Promise<readonly Game[]> {
    // One script nearly always settles it, which saves reading the rest.
    const [first] = this.folders.get(folder) ?? [];
    if (!first || file.sharesGame({ games: await this.#gamesOf(first) })) return [];
    const games = await this.#gamesIn(folder);
    return file.sharesGame({ games }) ? [] : games;
  }

  async #open(input: Input, likely: readonly Game[]): Promise<ScriptFile> {
    const { game, emedf } = this.#inquiry.settings;
    let script = await readScript(readSource(input).bytes, game);
    if (script.games.length > 1) {
      script = { ...script, games: await this.#narrow(script.games, input, likely) };
    }
    return new ScriptFile(input.file, script, await loadSchema(script.games, emedf));
  }

  async #narrow(games: readonly Game[], input: Input, likely: readonly Game[]) {
    games = narrowed(games, likely);
    for (const home of [{ shelf: this, folder: folderOf(input.file) }, this.homes.get(input)]) {
      if (home && games.length > 1) games = narrowed(games, await home.shelf.#gamesIn(home.folder));
    }
    return games;
  }

  /** The games that some script there is known to be for. */
  async #gamesIn(folder: string): Promise<readonly Game[]> {
    if (!this.#gamesByFolder.has(folder)) {
      const decided = new Set<Game>();
      for (const input of this.folders.get(folder) ?? []) {
        const games = await this.#gamesOf(input);
        if (games.length === 1) decided.add(games[0]!);
      }
      this.#gamesByFolder.set(folder, [...decided]);
    }
    return this.#gamesByFolder.get(folder)!;
  }

  /** A script that cannot be read tells nothing. */
  #gamesOf(input: Input): Promise<readonly Game[]> {
    const { game } = this.#inquiry.settings;
    const read = async () => (await readScript(readSource(input).bytes, game)).games;
    return remember(this.#gamesByInput, input, () => read().catch(() => []));
  }
}

function narrowed(games: readonly Game[], likely: readonly Game[]): readonly Game[] {
  const both = games.filter((game) => likely.includes(game));
  return both.length > 0 ? both : games;
}
