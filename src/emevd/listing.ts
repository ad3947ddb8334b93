// One instruction as a line for people.
import { toHex } from '../core/bytes.ts';
import { printable } from '../core/output.ts';
import type { Enumeration } from './emedf.ts';
import { fits, isSignless, readArgument, readNumber } from './layout.ts';
import type { ArgumentType, Layout, Slot } from './layout.ts';
import { opcode } from './layouts.ts';
import type { EventIndex, Parameter, Parameters } from './parameters.ts';
import type { Schema } from './schema.ts';
import { NO_SUBSTITUTIONS, argumentBytes, type Instruction, type Substitution } from './script.ts';

/** What the lines of one kind of instruction have in common. */
interface Form {
  /** `2003:66 Name(` */
  readonly head: string;
  readonly layout: Layout | undefined;
  /** For each slot, the text before its value: `, Name: `. */
  readonly leads: readonly string[];
  readonly enums: readonly (Enumeration | undefined)[];
  readonly signless: readonly Slot[];
}

const formsBySchema = new WeakMap<Schema, Map<number, Form>>();

function formOf(schema: Schema, { bank, id }: Instruction): Form {
  let forms = formsBySchema.get(schema);
  if (!forms) formsBySchema.set(schema, (forms = new Map<number, Form>()));
  const code = opcode(bank, id);
  let form = forms.get(code);
  if (!form) {
    const layout = schema.layouts.get(code);
    const { name = '', argNames, enums = [] } = schema.names.get(code) ?? {};
    const slots = layout?.slots ?? [];
    const leads = slots.map(
      (_, index) => (index > 0 ? ', ' : '') + (argNames ? printable(`${argNames[index]}: `) : ''),
    );
    const signless = slots.filter(({ type }) => isSignless(type));
    form = { head: `${bank}:${id} ${printable(name)}(`, layout, leads, enums, signless };
    if (layout) forms.set(code, form);
  }
  return form;
}

/** Undefined where the instruction is listed raw: no layout fits, or a sign depends on the game. */
function listedLayout({ layout, signless }: Form, instruction: Instruction): Layout | undefined {
  if (!layout || !fits(layout, instruction.size)) return undefined;
  for (const slot of signless) if (readArgument(instruction, slot) > slot.max) return undefined;
  return layout;
}

export function isListedRaw(instruction: Instruction, schema: Schema): boolean {
  return !listedLayout(formOf(schema, instruction), instruction);
}

/**
 * `2003:66 Name(Argument: Label, Other: X0_4)`, or without an EMEDF `2003:66 (1, X0_4)`. With
 * `events`, an initialiser's parameters are typed as the event that it starts uses them.
 */
export function formatInstruction(
  instruction: Instruction,
  schema: Schema,
  events?: EventIndex,
): string {
  const form = formOf(schema, instruction);
  const layout = listedLayout(form, instruction);
  const values = new Values(instruction);
  let line = form.head;
  if (layout) {
    const { slots, repeated } = layout;
    for (let index = 0; index < slots.length; index++) {
      const { offset, size, type } = slots[index]!;
      line += form.leads[index]! + values.at(offset, size, type, form.enums[index]);
    }
    if (repeated) {
      const words = values.repeated(repeated, events?.calledBy(instruction, layout));
      line += slots.length > 0 ? words : words.slice(', '.length);
    }
  } else {
    line += formatRaw(instruction);
  }
  line += ')';
  for (const substitution of values.unplaced()) {
    line += ` [${formatParameter(substitution)} at byte ${substitution.target}]`;
  }
  const { layer } = instruction;
  return layer === undefined ? line : `${line} [layers 0x${layer.toString(16)}]`;
}

/** Most parameters are one of an event's first words, and are named many times over. */
const WORD_NAMES = Array.from({ length: 32 }, (_, word) => `X${4 * word}_4`);

/** As modders write a parameter: X, its byte offset and its size. */
export function formatParameter({ source, size }: Pick<Parameter, 'source' | 'size'>): string {
  return (size === 4 && source % 4 === 0 && WORD_NAMES[source / 4]) || `X${source}_${size}`;
}

function formatRaw(instruction: Instruction): string {
  return `raw ${toHex(argumentBytes(instruction)).replace(/.{8}(?=.)/g, '$& ')}`.trimEnd();
}

/** The text of an instruction's values, with parameters where substitutions land. */
class Values {
  readonly #instruction: Instruction;
  /** The last substitution at each target. Most instructions have none, and make neither. */
  readonly #byTarget: Substitution[] | undefined;
  readonly #shown: Substitution[] | undefined;

  constructor(instruction: Instruction) {
    this.#instruction = instruction;
    if (instruction.substitutions.length === 0) return;
    this.#byTarget = [];
    this.#shown = [];
    for (const each of instruction.substitutions) this.#byTarget[each.target] = each;
  }

  at(offset: number, size: number, type: ArgumentType, labels?: Enumeration): string {
    const filler = this.#filler(offset, size);
    if (filler) {
      this.#shown!.push(filler);
      return formatParameter(filler);
    }
    const { data, start } = this.#instruction;
    return formatValue(readNumber(data, start + offset, type), type, labels);
  }

  /** The words from `first` on, each after a comma. */
  repeated({ offset: first, type: wordType }: Slot, parameters: Parameters | undefined): string {
    let text = '';
    for (let word = first; word < this.#instruction.size; word += 4) {
      const source = word - first;
      const isUsed = parameters && BYTES_OF_A_WORD.some((byte) => parameters.has(source + byte));
      text += isUsed ? this.#usedWord(word, source, parameters) : `, ${this.at(word, 4, wordType)}`;
    }
    return text;
  }

  /** The substitutions that no value so far has shown. */
  unplaced(): readonly Substitution[] {
    const { substitutions } = this.#instruction;
    if (substitutions.length === (this.#shown?.length ?? 0)) return NO_SUBSTITUTIONS;
    const shown = new Set(this.#shown);
    return substitutions.filter((each) => !shown.has(each));
  }

  #usedWord(word: number, firstSource: number, parameters: Parameters): string {
    const { data, start } = this.#instruction;
    const isHandedOnWhole = this.#filler(word, 4) !== undefined;
    let text = '';
    for (let byte = 0; byte < 4;) {
      const source = firstSource + byte;
      let parameter = parameters.get(source);
      if (isHandedOnWhole && parameter?.size !== 4) parameter = { source, size: 4 };
      const width = parameter && widthWithinWord(parameter);
      if (parameter && width) {
        const { type = UNSIGNED[width], labels } = parameter;
        text += `, ${formatParameter(parameter)}: ${this.at(word + byte, width, type, labels)}`;
      } else if (parameter || data.getUint8(start + word + byte) !== 0) {
        text += `, ${formatParameter({ source, size: 1 })}: ${this.at(word + byte, 1, 'u8')}`;
      }
      byte += width ?? 1;
    }
    return text;
  }

  #filler(offset: number, size: number): Substitution | undefined {
    const substitution = this.#byTarget?.[offset];
    return substitution?.size === size ? substitution : undefined;
  }
}

const BYTES_OF_A_WORD = [0, 1, 2, 3];
const UNSIGNED = { 1: 'u8', 2: 'u16', 4: 'u32' } as const;

function widthWithinWord({ source, size }: Parameter): keyof typeof UNSIGNED | undefined {
  return (size === 1 || size === 2 || size === 4) && source % size === 0 ? size : undefined;
}

function formatValue(value: number, type: ArgumentType, labels?: Enumeration): string {
  if (type === 'f32') return formatFloat(value);
  const label = labels?.[value];
  return label === undefined ? String(value) : printable(label);
}

/** The fewest digits that read back as the same 32-bit float, with a decimal point. */
function formatFloat(value: number): string {
  if (Object.is(value, -0)) return '-0.0';
  let shortest = value;
  for (let digits = 1; digits <= 9 && !Number.isSafeInteger(value); digits++) {
    shortest = Number(value.toPrecision(digits));
    if (Math.fround(shortest) === value) break;
  }
  return Number.isSafeInteger(shortest) ? `${shortest}.0` : String(shortest);
}
