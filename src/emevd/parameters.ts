// What an event's parameters are, as told by the arguments that its substitutions fill.
import type { Enumeration, Names } from './emedf.ts';
import { readArgument, type ArgumentType, type Layout } from './layout.ts';
import { layoutOf, namesOf, type Schema } from './schema.ts';
import type { Instruction, Script, ScriptEvent } from './script.ts';

export interface Parameter {
  /** The offset in the initialiser's parameters. */
  readonly source: number;
  readonly size: number;
  /** Unknown where it only lands in raw instructions, or across arguments. */
  readonly type?: ArgumentType | undefined;
  readonly name?: string | undefined;
  readonly labels?: Enumeration | undefined;
}

/** By `source`, in rising order. */
export type Parameters = ReadonlyMap<number, Parameter>;

/** Real scripts hand a parameter on once or twice. */
const DEEPEST_CALL = 32;
/** Of bank 2000. */
const COMMON_INITIALISER = 6;
const NO_PARAMETERS: Parameters = new Map();
const UNKNOWN_USE = { type: undefined, name: undefined, labels: undefined };

/** The events that one script can start. */
export class EventIndex {
  readonly #schema: Schema;
  readonly #linked: readonly EventIndex[];
  readonly #events = new Map<number, ScriptEvent>();
  readonly #parameters = new Map<ScriptEvent, Parameters>();

  constructor({ events }: Script, schema: Schema, linked: readonly EventIndex[] = []) {
    this.#schema = schema;
    this.#linked = linked;
    for (const event of events) if (!this.#events.has(event.id)) this.#events.set(event.id, event);
  }

  parametersOf(event: ScriptEvent, depth = 0): Parameters {
    let parameters = this.#parameters.get(event);
    if (!parameters) {
      // An event that starts itself learns nothing from that.
      this.#parameters.set(event, NO_PARAMETERS);
      this.#parameters.set(event, (parameters = this.#infer(event, depth)));
    }
    return parameters;
  }

  /** The parameters of the event that an initialiser starts, if that event is at hand. */
  calledBy(instruction: Instruction, layout: Layout, depth = 0): Parameters | undefined {
    const slot = layout.slots.find(({ role }) => role === 'event');
    if (!slot || depth > DEEPEST_CALL) return undefined;
    if (instruction.substitutions.some(({ target }) => target === slot.offset)) return undefined;
    const id = readArgument(instruction, slot);
    // The common initialiser looks in the linked scripts first, and the others in their own.
    const places =
      instruction.id === COMMON_INITIALISER ? [...this.#linked, this] : [this, ...this.#linked];
    for (const place of places) {
      const event = place.#events.get(id);
      if (event) return place.parametersOf(event, depth);
    }
    return undefined;
  }

  #infer({ instructions }: ScriptEvent, depth: number): Parameters {
    const found = new Map<number, Parameter>();
    for (const instruction of instructions) {
      if (instruction.substitutions.length === 0) continue;
      const layout = layoutOf(this.#schema, instruction);
      const names = namesOf(this.#schema, instruction);
      const called = layout?.repeated && this.calledBy(instruction, layout, depth + 1);
      for (const { source, target, size } of instruction.substitutions) {
        if (found.get(source)?.type) continue;
        const use = layout && (slotUse(layout, names, target) ?? called?.get(target - layout.size));
        const { type, name, labels } = use?.size === size ? use : UNKNOWN_USE;
        found.set(source, { source, size, type, name, labels });
      }
    }
    return found.size > 1 ? new Map([...found].sort(([a], [b]) => a - b)) : found;
  }
}

/** What the argument that starts at `target` takes. */
function slotUse({ slots }: Layout, names: Names | undefined, target: number) {
  const index = slots.findIndex(({ offset }) => offset === target);
  if (index < 0) return undefined;
  const { size, type } = slots[index]!;
  return { size, type, name: names?.argNames[index], labels: names?.enums[index] };
}
