// The uses in a script. The search itself is assembly/xref.
import type { Definition } from '../dialect.ts';
import type { Callee, ScriptFile } from '../linking.ts';
import { remember } from '../lists.ts';
import { mapsAgree, type MapNumbers } from '../numbering.ts';
import { hasOffsetFlags } from '../semantics.ts';
import { FOUND, SearchKernel } from './kernel.ts';
import { mapOf, Place, Via, type Use } from './records.ts';
import { referencesOf, type Access, type Reference, type Subject } from './references.ts';

/** What it leaves out may be anything. */
export interface Query {
  readonly subject?: Subject | undefined;
  readonly access?: Access | undefined;
  readonly number?: number | undefined;
  readonly map?: MapNumbers | undefined;
}

const LAST_NUMBER = 2 ** 32 - 1;
/** In place of a reference, for a call that leads to uses. */
const CALL = -1;

/** For each event, by the index of the instruction and that of the reference. */
type Places = Map<Callee, (readonly Place[] | undefined)[]>;

const noPlaces = (): Places => new Map();
const noPlacesYet = ({ event }: Callee) => event.instructions.map(() => undefined);

export class UseFinder {
  readonly #query: Query;
  readonly #references = new Map<Definition, readonly Reference[]>();
  readonly #kernel = new SearchKernel((definition, id) => this.#choose(definition, id));
  /** Every map comes back to the same few thousand of the shared script's. */
  readonly #linkedPlaces = new WeakMap<ScriptFile, Places>();

  constructor(query: Query) {
    this.#query = query;
  }

  /** A use that a call supplies comes where that call stands, whichever script it is in. */
  find(owner: ScriptFile): Use[] {
    const { number } = this.#query;
    const found = this.#kernel.search(owner, number ?? 0, number ?? LAST_NUMBER);
    const ownPlaces: Places = new Map();
    const chains: (Via | undefined)[] = [undefined];
    const uses: Use[] = [];
    for (let at = 0; at < found.length; at += FOUND.words) {
      const holder = this.#kernel.eventAt(found[at + FOUND.event]!);
      const index = found[at + FOUND.index]!;
      const reference = found[at + FOUND.reference]!;
      const depth = found[at + FOUND.depth]!;
      const via = chains[depth];
      if (reference === CALL) {
        chains[depth + 1] = new Via(via, {
          file: holder.owner.file,
          event: holder.event.id,
          index,
        });
        continue;
      }
      const known =
        holder.owner === owner ? ownPlaces : remember(this.#linkedPlaces, holder.owner, noPlaces);
      const place = this.#placesAt(holder, index, known)[reference]!;
      const first = found[at + FOUND.first]! >>> 0;
      const use = { place, first, last: found[at + FOUND.last]! >>> 0, via };
      if (place.reference.subject !== 'map' || this.#isMapSought(use)) uses.push(use);
    }
    return uses;
  }

  #choose(definition: Definition, id: number): readonly Reference[] {
    const query = this.#query;
    const isSought = ({ subject, access }: Reference) =>
      subject === (query.subject ?? subject) &&
      access === (query.access ?? access) &&
      !(subject === 'flag' && hasOffsetFlags(id));
    const references = [...referencesOf(definition)].filter(isSought);
    this.#references.set(definition, references);
    return references;
  }

  #placesAt(holder: Callee, index: number, known: Places): readonly Place[] {
    const { owner, event } = holder;
    const places = remember(known, holder, noPlacesYet);
    if (!places[index]) {
      const references = this.#references.get(owner.dialect.define(event.instructions[index]!)!)!;
      places[index] = references.map((reference) => new Place(holder, index, reference));
    }
    return places[index];
  }

  #isMapSought(use: Use): boolean {
    const map = mapOf(use);
    return map !== undefined && mapsAgree(this.#query.map ?? [], map);
  }
}
