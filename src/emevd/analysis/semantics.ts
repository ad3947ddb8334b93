// What instructions do, as far as the analyses need to know. The layouts say where the operands
// are; these tables say what becomes of them. A row holds for the games that it names, and only
// for the instructions that such a game has.
import type { Game } from '../games.ts';
import type { Instruction } from '../script.ts';
import { remember } from './lists.ts';

const GAME_LETTERS: Record<Game, string> = {
  'dark-souls-1': '1',
  bloodborne: 'B',
  'dark-souls-3': '3',
  sekiro: 'S',
  'elden-ring': 'E',
  'armored-core-6': 'A',
  nightreign: 'N',
};
const ALL = '1B3SEAN';

/**
 * What an instruction does with the result of its test. All but a wait and a pause have one
 * operand before the test's own: the condition group, the count, 1 to restart, or the label.
 * A wait clears the condition groups and a pause leaves them.
 */
export type Form = 'condition' | 'wait' | 'skip' | 'end' | 'goto' | 'pause';

/** Each with its operands. A flag's `origin` is 0 for none, 1 the event's ID, 2 ID plus slot. */
export type Test =
  | 'always'
  | 'group' // wanted, group
  | 'kept-group' // wanted, group: its result when the last wait passed
  | 'numbers' // comparison, left, right
  | 'flag' // wanted (2 is a change), origin, flag
  | 'range' // 0 all on, 1 all off, 2 any on or 3 any off; origin, first, last
  | 'count' // origin, first, last, comparison, count
  | 'value' // base, bits, comparison, number
  | 'values' // base, bits, comparison, base, bits
  | 'seconds' // least, and the most if it is random
  | 'frames' // likewise
  | 'online' // a state of online play
  | 'guests' // comparison, count
  | 'guests-of-kind' // kind, comparison, count
  | 'visiting' // wanted
  | 'body' // entity, kind of body, and in later games comparison, count
  | 'in-map' // wanted, the map's numbers
  | 'map-loaded' // the map's numbers
  // The rest depend on play.
  | 'position' // wanted, entity, its surroundings, and in later games a count
  | 'under-effect' // entity, effect, wanted, and in later games comparison, count
  | 'part-health' // entity, part, health, comparison
  | 'progress' // comparison, number: the player's level, or games completed
  | 'other';

const FORMS: readonly Form[] = ['condition', 'wait', 'skip', 'end', 'goto', 'pause'];

/** Each row is one test in the order of FORMS. Conditions that no row names are `other`. */
// prettier-ignore
const TESTS: readonly (readonly [string, Test, string])[] = [
  [ALL,     'always',         '-      -         1000:3    1000:4    1000:103'],
  [ALL,     'group',          '0:0    1000:0    1000:1    1000:2    1000:101'],
  [ALL,     'kept-group',     '-      -         1000:7    1000:8    1000:107'],
  [ALL,     'numbers',        '0:1    -         1000:5    1000:6    1000:105'],
  [ALL,     'numbers',        '0:2    -         1000:10   1000:11   1000:108'],
  [ALL,     'seconds',        '1:0    -         -         -         -         1001:0'],
  [ALL,     'frames',         '1:1    -         -         -         -         1001:1'],
  [ALL,     'seconds',        '1:2    -         -         -         -         1001:2'],
  [ALL,     'frames',         '1:3    -         -         -         -         1001:3'],
  [ALL,     'frames',         '-      -         -         -         -         1001:6'],
  [ALL,     'frames',         '-      -         -         -         -         1001:7'],
  [ALL,     'flag',           '3:0    1003:0    1003:1    1003:2    1003:101'],
  [ALL,     'range',          '3:1    -         1003:3    1003:4    1003:103'],
  [ALL,     'count',          '3:10'],
  [ALL,     'value',          '3:12'],
  [ALL,     'values',         '3:20'],
  [ALL,     'online',         '3:6    -         1003:5    1003:6    1003:105'],
  [ALL,     'in-map',         '3:8    -         1003:7    1003:8    1003:107'],
  ['EN',    'map-loaded',     '3:30'],
  [ALL,     'body',           '4:3'],
  [ALL,     'guests',         '-      -         1003:9    1003:10   1003:109'],
  ['B',     'guests-of-kind', '3:29   -         1003:14   1003:16   1003:15'],
  ['3S',    'guests-of-kind', '-      -         1003:14   1003:16   1003:15'],
  ['3S',    'visiting',       '3:26   -         -         1003:13   1003:12'],
  ['EN',    'visiting',       '3:26   -         1003:12   1003:14   1003:13'],
  ['A',     'visiting',       '3:26   -         1003:14   1003:13   1003:12'],
  [ALL,     'position',       '3:2    -         1003:202  1003:201  1003:200'],
  [ALL,     'position',       '3:3'],
  ['13S',   'under-effect',   '4:5    -         1003:112  1003:111  1003:11'],
  ['BEAN',  'under-effect',   '4:5    -         1004:0    1004:2    1004:1'],
  [ALL,     'part-health',    '4:6'],
  [ALL,     'progress',       '3:17'],
  [ALL,     'progress',       '4:13'],
  [ALL,     'other',          '-      -         -         -         -         1000:9'],
  [ALL,     'other',          '-      -         -         -         -         1001:4'],
  [ALL,     'other',          '-      -         -         -         -         1001:5'],
  [ALL,     'other',          '-      -         -         -         -         1001:8'],
  [ALL,     'other',          '-      -         1000:109  1000:111'],
  [ALL,     'other',          '5:0    1005:0    1005:1    1005:2    1005:101'],
  ['EN',    'other',          '4:35   -         1004:3    1004:5    1004:4'],
  ['B',     'other',          '-      -         1003:11   1003:13   1003:12'],
  ['3',     'other',          '-      -         -         -         1003:211'],
  ['EN',    'other',          '3:32   -         1003:203  1003:205  1003:204'],
  ['EN',    'other',          '3:35   -         1003:206  1003:208  1003:207'],
  ['E',     'other',          '3:44   -         1003:212  1003:214  1003:213'],
  ['A',     'other',          '-      1003:1000 1003:1001 1003:1003 1003:1002'],
  ['A',     'other',          '-      -         1003:1004 1003:1006 1003:1005'],
  ['A',     'other',          '-      1003:1007 1003:1008 1003:1010 1003:1009'],
  ['A',     'other',          '-      -         1003:1011 1003:1013 1003:1012'],
  ['A',     'other',          '-      -         -         -         1003:1014'],
  ['N',     'other',          '-      -         1003:215  1003:217  1003:216'],
  ['N',     'other',          '-      -         1003:218  1003:220  1003:219'],
  ['N',     'other',          '-      -         1003:221  1003:223  1003:222'],
  ['N',     'other',          '-      -         1003:224  1003:226  1003:225'],
  ['N',     'other',          '-      -         1003:233  1003:235  1003:234'],
  ['N',     'other',          '-      -         1003:239  1003:241  1003:240'],
  ['N',     'other',          '-      -         1003:242  1003:244  1003:243'],
  ['N',     'other',          '-      -         1003:245  1003:247  1003:246'],
  ['N',     'other',          '-      -         1003:251  1003:253  1003:252'],
  ['N',     'other',          '-      -         -         -         1003:254'],
  ['N',     'other',          '-      -         1004:6    1004:8    1004:7'],
  ['N',     'other',          '-      -         1004:9    1004:11   1004:10'],
  ['N',     'other',          '-      -         1004:12   1004:14   1004:13'],
  ['N',     'other',          '-      -         1010:4'],
  ['N',     'other',          '-      -         1012:1    1012:3    1012:2'],
];

const PRESENCE_KINDS = ['map-piece', 'object', 'collision', 'character'] as const;
export type PresenceKind = (typeof PRESENCE_KINDS)[number];

export const isPresence = (effect: Effect | undefined): effect is PresenceKind =>
  PRESENCE_KINDS.includes(effect as PresenceKind);

export type Effect =
  | PresenceKind // entity, state
  | 'call' // slot, event, parameters
  | 'call-linked' // the slot where the layout has one, event, parameters
  | 'stop' // slot, event
  | 'end-other' // event, slot, 1 to restart
  | 'forget-groups'
  | 'set-flag' // flag, state
  | 'set-flag-from' // origin, flag, state
  | 'set-own-flag' // origin, state
  | 'invert-flag' // flag
  | 'set-range' // first, last, state
  | 'set-any-of-range' // first, last, state
  | 'increment' // base, bits, maximum
  | 'clear-value' // base, bits
  | 'calculate' // base, bits, number, other base, other bits, operation
  | 'copy-value' // from base, to base, bits
  | 'store-count' // two of an item, base, bits
  | 'read-flags'
  | 'write-flags-later'; // the game writes them when the player acts

// prettier-ignore
const EFFECTS: readonly (readonly [string, Effect, string])[] = [
  [ALL,      'map-piece',         '2012:1'],
  [ALL,      'object',            '2005:3'],
  [ALL,      'collision',         '2011:1'],
  [ALL,      'character',         '2004:5'],
  [ALL,      'call',              '2000:0'],
  ['A',      'call',              '2000:7'],
  ['3SEAN',  'call-linked',       '2000:6'],
  ['A',      'call-linked',       '2000:8'],
  [ALL,      'stop',              '2000:1'],
  [ALL,      'end-other',         '2003:8'],
  [ALL,      'forget-groups',     '2000:3'],
  [ALL,      'set-flag',          '2003:2'],
  ['3SA',    'set-flag',          '2003:62'],
  ['EAN',    'set-flag-from',     '2003:66'],
  ['EN',     'set-flag-from',     '2003:69'],
  ['3S',     'set-own-flag',      '2003:73 2003:75'],
  [ALL,      'invert-flag',       '2003:9'],
  [ALL,      'set-range',         '2003:22 2003:63'],
  [ALL,      'set-any-of-range',  '2003:17'],
  ['N',      'set-any-of-range',  '2003:96'],
  [ALL,      'increment',         '2003:31'],
  ['N',      'increment',         '2003:127'],
  [ALL,      'clear-value',       '2003:32'],
  ['B3SEAN', 'calculate',         '2003:41'],
  ['1',      'copy-value',        '2003:42'],
  ['B3SEAN', 'store-count',       '2003:42'],
  ['B3SEAN', 'read-flags',        '2003:43'],
  ['1',      'read-flags',        '2007:12'],
  [ALL,      'write-flags-later', '2003:25 2007:10 2009:3 2009:5'],
  ['B3S',    'write-flags-later', '2003:51'],
  ['3S',     'write-flags-later', '2003:66'],
  ['3',      'write-flags-later', '2003:81'],
  ['S',      'write-flags-later', '2007:12'],
];

const FIRST_FLOW_BANK = 1000;
export const LABEL_BANK = 1014;

export const isConditionBank = (bank: number): boolean => bank >= 0 && bank < FIRST_FLOW_BANK;
export const isFlowBank = (bank: number): boolean => bank >= FIRST_FLOW_BANK && bank < LABEL_BANK;
export const isAction = ({ bank }: Instruction): boolean => bank > LABEL_BANK;

/** Armored Core 6 numbers from 1000 the instructions whose flags count from an unknown base. */
export const hasOffsetFlags = (id: number): boolean => id >= 1000;

export interface Meaning {
  readonly form?: Form;
  readonly test?: Test;
  /** The same for every form of one test. */
  readonly family?: number;
  readonly effect?: Effect;
}

const meanings = new Map<Game, ReadonlyMap<string, Meaning>>();

function readTables(game: Game): ReadonlyMap<string, Meaning> {
  const byName = new Map<string, Meaning>();
  const letter = GAME_LETTERS[game];
  TESTS.forEach(([games, test, names], family) => {
    if (!games.includes(letter)) return;
    names.split(/ +/).forEach((name, at) => byName.set(name, { form: FORMS[at]!, test, family }));
  });
  for (const [games, effect, names] of EFFECTS) {
    if (games.includes(letter)) for (const name of names.split(' ')) byName.set(name, { effect });
  }
  return byName;
}

export function meaningOf(game: Game, bank: number, id: number): Meaning {
  const meaning = remember(meanings, game, readTables).get(`${bank}:${id}`);
  return meaning ?? (isConditionBank(bank) ? { form: 'condition', test: 'other' } : {});
}
