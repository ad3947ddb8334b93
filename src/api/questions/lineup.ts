// Reads a base and its mods, and lines up their versions of each script.
import type { Input } from '../../batch/input.ts';
import type { Contribution, Subject } from '../../emevd/analysis/compare/changes.ts';
import type { Versions } from '../../emevd/analysis/compare/renumbering.ts';
import { folderOf, isCompressed, scriptName } from '../../emevd/analysis/linking.ts';
import type { ScriptFile } from '../../emevd/analysis/linking.ts';
import { compareText, groupBy } from '../../emevd/analysis/lists.ts';
import { areOfTwoGames, byInstall, pairShelves, undoAmong } from './counterparts.ts';
import type { Inquiry } from './inquiry.ts';
import type { Shelf } from './shelf.ts';

export interface Mod {
  readonly name: string;
  readonly shelf: Shelf;
}

/** Where one of a mod's files belongs. */
interface Placed {
  readonly mod: Mod;
  readonly input: Input;
  readonly counterpart: Input | undefined;
  /** In the base, with its closing slash. */
  readonly folder: string;
}

interface Draft {
  file: string;
  base: ScriptFile | undefined;
  readonly contributions: Contribution[];
}

export class Lineup {
  readonly #inquiry: Inquiry;
  readonly #base: Shelf;
  readonly #mods: readonly Mod[];
  readonly #drafts = new Map<string, Draft>();
  /** The keys of scripts for which some version could not be read or placed. */
  readonly #spoilt = new Set<string>();

  constructor(inquiry: Inquiry, base: Shelf, mods: readonly Mod[]) {
    this.#inquiry = inquiry;
    this.#base = base;
    this.#mods = mods;
  }

  /** The scripts that can be merged, in an order that does not depend on that of the mods. */
  async *installs(): AsyncIterable<Subject[]> {
    const all = this.#mods.flatMap((mod) => this.#place(mod));
    all.sort((a, b) => compareText(a.folder, b.folder));
    for (const install of byInstall(this.#base, all, ({ folder }) => folder)) {
      for (const [mod, placed] of groupBy(install, ({ mod }) => mod)) await this.#add(mod, placed);
      yield this.#takeSubjects();
      for (const shelf of [this.#base, ...this.#mods.map(({ shelf }) => shelf)]) shelf.releaseAll();
    }
  }

  #takeSubjects(): Subject[] {
    const drafts = [...this.#drafts].flatMap(([key, draft]) =>
      this.#spoilt.has(key) ? [] : draft,
    );
    this.#drafts.clear();
    for (const { contributions } of drafts) {
      contributions.sort(
        (a, b) =>
          Buffer.compare(a.file.script.plain, b.file.script.plain) ||
          Buffer.compare(a.file.script.stored, b.file.script.stored) ||
          compareText(a.file.file, b.file.file),
      );
    }
    return drafts.sort((a, b) => compareText(a.file, b.file));
  }

  async #add({ name, shelf }: Mod, placed: readonly Placed[]): Promise<void> {
    const versions: Versions[] = [];
    for (const { input, counterpart } of placed) {
      const before = counterpart && (await this.#base.load(counterpart));
      versions.push({ before, after: await shelf.load(input, before?.games) });
    }
    // Only another mod can call its events as the base numbers their parameters.
    const renumbered = this.#mods.length > 1 ? versions : [];
    const undo = () => undoAmong(renumbered, () => this.#loadUnreplaced(placed));
    const undone = await this.#inquiry.attempt({ path: name }, undo);
    for (const [at, place] of placed.entries()) {
      const { before, after } = versions[at]!;
      const isRead = after && undone && (before || !place.counterpart);
      if (!isRead || (await this.#isForAnotherGame(place, before, after))) {
        this.#spoilt.add(keyOf(place));
        continue;
      }
      const events = after.script.events.map((event) => undone.get(event) ?? event);
      this.#draftFor(place, before).contributions.push({ mod: name, file: after, events });
    }
  }

  /** Reports it too. A script that nothing else has a version of is held to its new neighbours. */
  async #isForAnotherGame(place: Placed, before: ScriptFile | undefined, after: ScriptFile) {
    const { report } = this.#inquiry;
    const rival = before ?? this.#drafts.get(keyOf(place))?.contributions[0]?.file;
    if (rival) return areOfTwoGames(rival, after, place.input, report);
    const games = await this.#base.otherGamesIn(place.folder, after);
    return (
      games.length > 0 && areOfTwoGames({ file: 'the base', games }, after, place.input, report)
    );
  }

  /** The base's other scripts in the folders that a mod touches. */
  async #loadUnreplaced(placed: readonly Placed[]): Promise<Versions[]> {
    const replaced = new Set(placed.map(({ counterpart }) => counterpart));
    const versions: Versions[] = [];
    for (const folder of new Set(placed.map(({ folder }) => folder))) {
      for (const input of this.#base.folders.get(folder) ?? []) {
        if (!replaced.has(input)) versions.push({ before: await this.#base.load(input) });
      }
    }
    return versions;
  }

  /** A script that the base lacks goes where its neighbours went, or into the base's one folder. */
  #place(mod: Mod): Placed[] {
    const { shelf } = mod;
    const { report } = this.#inquiry;
    const { counterparts, doubtful } = pairShelves(this.#base, shelf, report);
    const homes = new Map(
      [...counterparts].map(([ours, theirs]) => [folderOf(ours.file), folderOf(theirs.file)]),
    );
    const [first, second] = this.#base.folders.keys();
    const onlyFolder = second === undefined ? first : undefined;

    const places = new Map<string, Placed>();
    // Those with a counterpart come first, so that it is the spare copy that is refused.
    const inputs = new Set([...counterparts.keys(), ...shelf.inputs]);
    for (const input of inputs) {
      const counterpart = counterparts.get(input);
      const own = folderOf(input.file);
      const folder = counterpart
        ? folderOf(counterpart.file)
        : (homes.get(own) ?? onlyFolder ?? own);
      const place = { mod, input, counterpart, folder };
      const twin = places.get(keyOf(place));
      if (twin && !doubtful.has(input)) {
        const message = `its mod also has ${twin.input.file}; name the one that is meant with a glob`;
        report.fail({ path: input.path, message });
      }
      if (twin || doubtful.has(input)) this.#spoil(place, doubtful.get(input));
      else places.set(keyOf(place), place);
    }
    const placed = [...places.values()];
    this.#base.expect(placed.flatMap(({ counterpart }) => counterpart ?? []));
    shelf.expect(placed.map(({ input }) => input));
    for (const { input, folder } of placed) shelf.homes.set(input, { shelf: this.#base, folder });
    return placed;
  }

  /** A file that could not be placed spoils every script of which it may be a version. */
  #spoil(place: Placed, candidates: readonly Input[] = []): void {
    this.#spoilt.add(keyOf(place));
    for (const { file } of candidates) this.#spoilt.add(folderOf(file) + scriptName(file));
  }

  #draftFor(place: Placed, base: ScriptFile | undefined): Draft {
    const { input, counterpart, folder } = place;
    const file = counterpart?.file ?? folder + input.file.slice(folderOf(input.file).length);
    const draft = this.#drafts.get(keyOf(place)) ?? { file, base, contributions: [] };
    this.#drafts.set(keyOf(place), draft);
    // Mods may spell a new script's name differently, and the games read the compressed one.
    const lead = Number(isCompressed(file)) - Number(isCompressed(draft.file));
    if ((lead || compareText(file, draft.file)) > 0) Object.assign(draft, { file, base });
    return draft;
  }
}

const keyOf = ({ input, counterpart, folder }: Placed) =>
  folder + scriptName((counterpart ?? input).file);
