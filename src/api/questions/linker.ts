// Finds on a shelf the scripts that a script links.
import { readBeside } from '../../batch/beside.ts';
import type { Input } from '../../batch/input.ts';
import { folderOf, isCompressed, scriptName } from '../../emevd/analysis/linking.ts';
import type { ScriptFile } from '../../emevd/analysis/linking.ts';
import { COMMON_SCRIPTS, SCRIPT_ENDINGS } from '../../emevd/format.ts';
import type { Inquiry } from './inquiry.ts';
import type { Shelf } from './shelf.ts';

interface Shelved {
  readonly shelf: Shelf;
  readonly input: Input;
}

/** One of the versions of a script that the PATHs hold. */
interface Lender extends Shelved {
  readonly file: ScriptFile;
}

export class Linker {
  readonly #shelf: Shelf;
  readonly #inquiry: Inquiry;
  /** By the folder, container and game of the script that asks, and the name that it asks for. */
  readonly #found = new Map<string, ScriptFile | undefined>();
  readonly #lenders = new Map<string, readonly Lender[]>();
  readonly #linked = new WeakSet<ScriptFile>();

  constructor(shelf: Shelf, inquiry: Inquiry) {
    this.#shelf = shelf;
    this.#inquiry = inquiry;
  }

  async link(file: ScriptFile, input: Input): Promise<void> {
    if (this.#linked.has(file)) return;
    this.#linked.add(file);
    const asker = `${folderOf(input.file)}\n${isCompressed(input.file)}\n${file.games.join()}\n`;
    for (const name of file.linkNames) {
      const key = asker + name;
      if (!this.#found.has(key)) {
        const found = this.#nearby(name, input) ?? (await this.#borrow(name, file, input));
        // It is noted before its own links are sought, since they may lead back here.
        this.#found.set(key, await found?.shelf.read(found.input, file.games));
        await found?.shelf.load(found.input);
      }
      const linked = this.#found.get(key);
      if (linked?.sharesGame(file)) file.links.push(linked);
    }
  }

  release(): void {
    this.#found.clear();
  }

  /** In the asker's folder. A mod's script also looks where it is to stand, in the mod and the base. */
  #nearby(name: string, asker: Input): Shelved | undefined {
    const shelf = this.#shelf;
    const choose = (shelf: Shelf, inputs: readonly Input[]) => {
      const alike = inputs.find(({ file }) => isCompressed(file) === isCompressed(asker.file));
      return inputs[0] && { shelf, input: alike ?? inputs[0] };
    };
    const home = shelf.homes.get(asker);
    const isBoundForHome = (input: Input) => shelf.homes.get(input)?.folder === home?.folder;
    return (
      choose(shelf, shelf.namedIn(folderOf(asker.file), name)) ??
      (home && choose(shelf, shelf.named(name).filter(isBoundForHome))) ??
      (home && choose(home.shelf, home.shelf.namedIn(home.folder, name))) ??
      choose(shelf, besideOnDisk(name, asker))
    );
  }

  /** From any folder, if the PATHs hold only one version for the asker's game. */
  async #borrow(name: string, asker: ScriptFile, { path }: Input): Promise<Shelved | undefined> {
    if (!this.#lenders.has(name)) this.#lenders.set(name, await this.#findLenders(name, asker));
    const [only, other] = this.#lenders.get(name)!.filter(({ file }) => file.sharesGame(asker));
    if (!other) return only;
    const message = `${name} is not in its folder, and the PATHs hold several versions of it`;
    this.#inquiry.noticeOnce({ path, message });
    return undefined;
  }

  /** Two for a game are enough to tell that it has several. */
  async #findLenders(name: string, { games }: ScriptFile): Promise<Lender[]> {
    const shelf = this.#shelf;
    const lenders: Lender[] = [];
    for (const input of shelf.named(name)) {
      const file = await shelf.readAndPin(input, games, (file) => {
        const rivals = lenders.filter((lender) => lender.file.dialect === file.dialect);
        return rivals.length < 2 && !lenders.some((lender) => lender.file.hasSameBytes(file));
      });
      if (file) lenders.push({ shelf, input, file });
    }
    return lenders;
  }
}

/** A file that the user names still finds the common scripts of its folder. */
function besideOnDisk(name: string, of: Input): Input[] {
  if (!COMMON_SCRIPTS.some((common) => scriptName(common) === name)) return [];
  for (const ending of isCompressed(of.file) ? SCRIPT_ENDINGS.toReversed() : SCRIPT_ENDINGS) {
    const bytes = readBeside(of, name + ending);
    const file = folderOf(of.file) + name + ending;
    if (bytes) return [{ file, path: file, named: false, bytes }];
  }
  return [];
}
