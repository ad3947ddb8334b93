// An instance of assembly/xref, with the scripts that it holds. The records that pass between the
// two are those of assembly/xref/records.ts.
import { InputError } from '../../../core/errors.ts';
import { instantiateKernel } from '../../../wasm/kernels.ts';
import { copyIn } from '../../kernel.ts';
import type { Slot } from '../../layout.ts';
import { opcode } from '../../layouts.ts';
import { INSTRUCTION } from '../../scan.ts';
import type { Definition, Dialect } from '../dialect.ts';
import { ENTRY_EVENTS, type Callee, type ScriptFile } from '../linking.ts';
import { remember } from '../lists.ts';
import { isCall } from '../operands.ts';
import { hasOffsetFlags } from '../semantics.ts';
import { referencesOf } from './references.ts';
import type { Access, Reference, Subject, UseRole } from './references.ts';

interface Exports {
  allocate(size: number): number;
  keepAllocated(): void;
  releaseJob(): void;
  releaseKept(): void;
  findUses(events: number, count: number, lowest: number, highest: number): number;
  foundCount(): number;
}

export const FOUND = { event: 0, index: 1, reference: 2, depth: 3, first: 4, last: 5, words: 6 };
const WORD = 4;
const EVENT_SIZE = 7 * WORD;
/** The kernel's `Reading` for each role. */
const READINGS: Record<UseRole, number> = {
  flag: 0,
  entity: 0,
  'flag-range': 1,
  'flag-run': 2,
  completion: 3,
  event: 4,
  map: 4,
};

/** In place of a reference, for a call that leads to the uses after it. */
export const CALL = -1;
const LAST_NUMBER = 2 ** 32 - 1;

/** What it leaves out may be anything. */
export interface Sought {
  readonly subject?: Subject | undefined;
  readonly access?: Access | undefined;
  readonly number?: number | undefined;
}

/** One kind of instruction. Its address is 0 if it does not matter to the search. */
interface Kind {
  readonly address: number;
  readonly references: readonly Reference[];
}

/** By opcode, the address of its kind for the size that it had the last time. */
type LastKinds = Map<number, { readonly size: number; readonly address: number }>;

/** Scripts in the kernel's memory. */
class Holding {
  /** The address of each one's first event. */
  readonly starts = new Map<ScriptFile, number>();
  readonly events = new Map<number, Callee>();
}

export class SearchKernel {
  readonly #sought: Sought;
  readonly #kernel: Exports & { readonly memory: WebAssembly.Memory };
  #own = new Holding();
  // These stay for as long as the scripts that are searched link no others.
  #linked = new Holding();
  readonly #lastKinds = new Map<Dialect, LastKinds>();
  readonly #kinds = new Map<Definition, Kind>();

  constructor(sought: Sought) {
    this.#sought = sought;
    const host = { ...REFUSALS, resolve: this.#resolve.bind(this) };
    this.#kernel = instantiateKernel<Exports>('xref', { host });
  }

  /** The `FOUND` records. They, and the events that they name, last until the next search. */
  search(owner: ScriptFile): Int32Array {
    const kernel = this.#kernel;
    kernel.releaseJob();
    this.#holdLinks(owner);
    this.#own = new Holding();
    const events = this.#linked.starts.get(owner) ?? this.#load(owner, this.#own);
    const { number } = this.#sought;
    const address = kernel.findUses(
      events,
      owner.callees.length,
      number ?? 0,
      number ?? LAST_NUMBER,
    );
    return new Int32Array(kernel.memory.buffer, address, kernel.foundCount() * FOUND.words);
  }

  eventAt(address: number): Callee {
    return this.#linked.events.get(address) ?? this.#own.events.get(address)!;
  }

  /** Those of a kind of instruction that are sought, in the order that `FOUND` counts. */
  referencesOf(definition: Definition): readonly Reference[] {
    return this.#kinds.get(definition)!.references;
  }

  #resolve(caller: number, target: number, isLinked: number): number {
    const callee = this.eventAt(caller).owner.resolve({
      target: target >>> 0,
      isLinked: !!isLinked,
    });
    if (!callee) return 0;
    const start = this.#linked.starts.get(callee.owner) ?? this.#own.starts.get(callee.owner)!;
    return start + callee.position * EVENT_SIZE;
  }

  #holdLinks(owner: ScriptFile): void {
    const needed = new Set(owner.links);
    // The loop also visits the scripts that it adds.
    for (const { links } of needed) for (const link of links) needed.add(link);
    if ([...needed].every((link) => this.#linked.starts.has(link))) return;
    this.#kernel.releaseKept();
    this.#linked = new Holding();
    this.#lastKinds.clear();
    this.#kinds.clear();
    for (const link of needed) {
      this.#load(link, this.#linked);
      this.#kernel.keepAllocated();
    }
  }

  /** Returns the address of its events. */
  #load(owner: ScriptFile, holding: Holding): number {
    const { plain, tables, events } = owner.script;
    // First, since new kinds are kept together with all that was allocated before them.
    const kinds = this.#write(this.#kindsOf(owner));
    const script = copyIn(this.#kernel, plain);
    const instructions = this.#write(tables.instructions);
    const substitutions = this.#write(tables.substitutions);
    const words: number[] = [];
    for (const { id, first, end } of events) {
      words.push(id, Number(ENTRY_EVENTS.includes(id)), end - first);
      words.push(instructions + first * INSTRUCTION.words * WORD, kinds + first * WORD);
      words.push(substitutions, script);
    }
    const start = this.#write(words);
    holding.starts.set(owner, start);
    owner.callees.forEach((callee, at) => holding.events.set(start + at * EVENT_SIZE, callee));
    return start;
  }

  #kindsOf({ script, dialect }: ScriptFile): Int32Array {
    const lastKinds = remember(this.#lastKinds, dialect, () => new Map());
    const table = script.tables.instructions;
    const kinds = new Int32Array(table.length / INSTRUCTION.words);
    for (let index = 0, at = 0; index < kinds.length; index++, at += INSTRUCTION.words) {
      const bank = table[at + INSTRUCTION.bank]!;
      const id = table[at + INSTRUCTION.id]!;
      const size = table[at + INSTRUCTION.size]!;
      let kind = lastKinds.get(opcode(bank, id));
      if (kind?.size !== size) {
        const definition = dialect.define({ bank, id, size });
        kind = { size, address: definition ? this.#kindOf(definition, id).address : 0 };
        lastKinds.set(opcode(bank, id), kind);
      }
      kinds[index] = kind.address;
    }
    return kinds;
  }

  #kindOf(definition: Definition, id: number): Kind {
    const sought = this.#sought;
    const isSought = ({ subject, access }: Reference) =>
      subject === (sought.subject ?? subject) &&
      access === (sought.access ?? access) &&
      !(subject === 'flag' && hasOffsetFlags(id));
    return remember(this.#kinds, definition, () => {
      const references = [...referencesOf(definition)].filter(isSought);
      if (references.length === 0 && !isCall(definition)) return { address: 0, references };
      const address = this.#write(packKind(definition, references));
      this.#kernel.keepAllocated();
      return { address, references };
    });
  }

  #write(words: ArrayLike<number>): number {
    const address = this.#kernel.allocate(words.length * WORD);
    new Int32Array(this.#kernel.memory.buffer, address).set(words);
    return address;
  }
}

const REFUSALS = {
  refuse() {
    throw new InputError('there is not enough memory for it and the scripts that it links');
  },
  refuseDepth(event: number, limit: number) {
    throw new InputError(`event ${event >>> 0}: calls nest beyond the limit of ${limit}`);
  },
  refuseSize(steps: number, uses: number) {
    throw new InputError(`its calls lead beyond the limit of ${steps} steps or ${uses} uses`);
  },
};

const packOperand = (slot: Slot | undefined) => (slot ? (slot.offset << 8) | slot.size : 0);

function packKind(definition: Definition, references: readonly Reference[]): number[] {
  const { slots, size } = definition.layout;
  const [target, slot] = isCall(definition) ? slots.toReversed() : [];
  const isLinked = Number(definition.effect === 'call-linked');
  return [packOperand(target), packOperand(slot), size, isLinked, references.length].concat(
    ...references.map(({ role, origin, operands: [first, second, third, fourth] }) => [
      READINGS[role],
      ...[origin, first, second, third, fourth].map(packOperand),
    ]),
  );
}
