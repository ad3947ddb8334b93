// The uses in a script. The search itself is assembly/xref.
import type { Callee, ScriptFile } from '../linking.ts';
import { remember } from '../lists.ts';
import { mapsAgree, type MapNumbers } from '../numbering.ts';
import { CALL, FOUND, SearchKernel, type Sought } from './kernel.ts';
import { mapOf, Place, Via, type Use } from './records.ts';

export interface Query extends Sought {
  readonly map?: MapNumbers | undefined;
}

/** For each event, by the index of the instruction and that of the reference. */
type Places = Map<Callee, (readonly Place[] | undefined)[]>;

const noPlaces = (): Places => new Map();
const noPlacesYet = ({ event }: Callee) => event.instructions.map(() => undefined);

export class UseFinder {
  readonly #map: MapNumbers;
  readonly #kernel: SearchKernel;
  /** Every map comes back to the same few thousand of the shared script's. */
  readonly #linkedPlaces = new WeakMap<ScriptFile, Places>();

  constructor(query: Query) {
    this.#map = query.map ?? [];
    this.#kernel = new SearchKernel(query);
  }

  /** A use that a call supplies comes where that call stands, whichever script it is in. */
  find(owner: ScriptFile): Use[] {
    const found = this.#kernel.search(owner);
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

  #placesAt(holder: Callee, index: number, known: Places): readonly Place[] {
    const { owner, event } = holder;
    const places = remember(known, holder, noPlacesYet);
    if (!places[index]) {
      const references = this.#kernel.referencesOf(
        owner.dialect.define(event.instructions[index]!)!,
      );
      places[index] = references.map((reference) => new Place(holder, index, reference));
    }
    return places[index];
  }

  #isMapSought(use: Use): boolean {
    const map = mapOf(use);
    return map !== undefined && mapsAgree(this.#map, map);
  }
}
