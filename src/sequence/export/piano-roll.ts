// Songs as one SVG picture: for each, its intro and one pass of its loop.
import { printable } from '../../core/output.ts';
import type { Bank } from '../bank/bank.ts';
import { TICKS_PER_WHOLE } from '../commands.ts';
import { BPM_PER_TEMPO, FRAME_SECONDS } from '../player/sequencer.ts';
import { timeSong } from '../player/timing.ts';
import type { Song } from '../song.ts';
import { type Part, type Score, scoreOf, STEPS_PER_TICK } from './score.ts';

export interface Roll {
  readonly width: number;
  readonly height: number;
  readonly markup: string;
}

const BAR = TICKS_PER_WHOLE * STEPS_PER_TICK;
const BAR_WIDTH = 120;
const KEY_HEIGHT = 7;
const MARGIN = { left: 36, top: 62, right: 16, bottom: 20 };
const LEGEND_WIDTH = 72;
const LEAST_WIDTH = 640;
const MOST_TICKS = 1024 * TICKS_PER_WHOLE;
const MOST_FRAMES = 3600 / FRAME_SECONDS;
const MIDDLE_C = 60;
const BLACK_KEYS = [1, 3, 6, 8, 10];
/** Okabe and Ito's palette, which stays distinct for colour-blind readers. */
const COLOURS = [
  '#0072b2',
  '#d55e00',
  '#009e73',
  '#cc79a7',
  '#e69f00',
  '#56b4e9',
  '#000000',
  '#b8ab00',
];

const escaped = (text: string): string =>
  printable(text).replace(/[&<>"\p{Cs}\ufffe\uffff]/gu, (character) =>
    character < '\x80' ? `&#${character.charCodeAt(0)};` : '\ufffd',
  );

function element(
  name: string,
  attributes: Record<string, string | number>,
  content?: string,
): string {
  const list = Object.entries(attributes).map(
    ([key, value]) =>
      ` ${key}="${typeof value === 'number' ? Math.round(value * 100) / 100 : value}"`,
  );
  return `<${name}${list.join('')}${content === undefined ? '/>' : `>${content}</${name}>`}\n`;
}

const xOf = (time: number): number => MARGIN.left + (time * BAR_WIDTH) / BAR;

class Canvas {
  readonly width: number;
  readonly height: number;
  readonly #score: Score;
  readonly #lowest: number;
  readonly #highest: number;

  constructor(score: Score) {
    const keys = new Set(score.parts.flatMap(({ notes }) => notes.map(({ key }) => key)));
    if (keys.size === 0) keys.add(MIDDLE_C);
    this.#score = score;
    this.#lowest = 12 * Math.floor(Math.min(...keys) / 12);
    this.#highest = Math.max(...keys) + 2;
    this.width = Math.max(Math.ceil(xOf(score.end)) + MARGIN.right, LEAST_WIDTH);
    this.height = this.#yOf(this.#lowest - 1) + MARGIN.bottom;
  }

  *keys(): Generator<string> {
    const [x, width] = [xOf(0), xOf(this.#score.end) - xOf(0)];
    for (let key = this.#lowest; key <= this.#highest; key++) {
      const y = this.#yOf(key);
      if (BLACK_KEYS.includes(key % 12)) {
        yield element('rect', { x, y, width, height: KEY_HEIGHT, fill: '#f1f1f1' });
      }
      if (key % 12 !== 0) continue;
      yield element('path', { d: `M${x} ${y + KEY_HEIGHT}h${width}`, stroke: '#ccc' });
      yield element('text', { x: 8, y: y + KEY_HEIGHT }, `C${key / 12 - 1}`);
    }
  }

  *bars(): Generator<string> {
    for (let bar = 0; bar * BAR <= this.#score.end; bar++) {
      yield this.#upright(bar * BAR, '#ccc');
      if (bar * BAR === this.#score.end) break;
      yield element('text', { x: xOf(bar * BAR) + 2, y: this.height - 6 }, `${bar + 1}`);
    }
  }

  *loop(start: number): Generator<string> {
    yield this.#upright(start, '#333');
    yield element('text', { x: xOf(start) + 3, y: MARGIN.top - 4 }, 'loop');
  }

  *part({ track, notes, bend }: Part, place: number): Generator<string> {
    const x = MARGIN.left + place * LEGEND_WIDTH;
    yield `<g fill="${COLOURS[track]}" fill-opacity="0.85">\n`;
    yield element('text', { x, y: 40, 'font-weight': 'bold' }, `Track ${track}`);
    let point = 0;
    for (const { start, end, key } of notes) {
      const width = Math.max(xOf(end) - xOf(start) - 1, 0.5);
      yield element('rect', { x: xOf(start), y: this.#yOf(key), width, height: KEY_HEIGHT - 1 });
      // A bend is a line that leaves the note's middle.
      let path = '';
      for (; point < bend.times.length && bend.times[point]! < end; point++) {
        const semitones = bend.values[point]!;
        if (!path && semitones === 0) continue;
        path += `H${xOf(bend.times[point]!).toFixed(1)}V${this.#middleOf(key + semitones)}`;
      }
      if (!path) continue;
      const d = `M${xOf(start)} ${this.#middleOf(key)}${path}H${xOf(end)}`;
      yield element('path', { d, fill: 'none', stroke: COLOURS[track]!, 'stroke-width': 0.6 });
    }
    yield '</g>\n';
  }

  #upright(time: number, stroke: string): string {
    return element('path', {
      d: `M${xOf(time)} ${MARGIN.top}V${this.height - MARGIN.bottom}`,
      stroke,
    });
  }

  #yOf(key: number): number {
    return MARGIN.top + (this.#highest - key) * KEY_HEIGHT;
  }

  #middleOf(key: number): string {
    return (
      this.#yOf(Math.max(this.#lowest - 1, Math.min(key, this.#highest))) +
      KEY_HEIGHT / 2
    ).toFixed(1);
  }
}

export function drawRoll(song: Song, bank: Bank, name: string): Roll {
  const { intro, period } = timeSong(song).ticks;
  const score = scoreOf(song, bank, Math.min(intro + period, MOST_TICKS), MOST_FRAMES);
  const canvas = new Canvas(score);
  const bpm = Math.round((score.tempo.values[0] ?? 0) * BPM_PER_TEMPO);
  const isCut = score.end < (intro + period) * STEPS_PER_TICK;
  const title = `${song.tags?.title ?? name} (${bpm} BPM${isCut ? ', cut short' : ''})`;
  const markup = [
    element('text', { x: MARGIN.left, y: 20, 'font-size': 15 }, escaped(title)),
    ...canvas.keys(),
    ...canvas.bars(),
    ...(period > 0 && !isCut ? canvas.loop(intro * STEPS_PER_TICK) : []),
    ...score.parts.flatMap((part, place) => [...canvas.part(part, place)]),
  ];
  return { width: canvas.width, height: canvas.height, markup: markup.join('') };
}

/** One below another. */
export function toSvg(rolls: readonly Roll[]): string {
  const width = rolls.reduce((widest, roll) => Math.max(widest, roll.width), LEAST_WIDTH);
  let height = 0;
  const groups = rolls.map((roll) => {
    height += roll.height;
    return element('g', { transform: `translate(0 ${height - roll.height})` }, `\n${roll.markup}`);
  });
  return element(
    'svg',
    {
      xmlns: 'http://www.w3.org/2000/svg',
      width,
      height,
      viewBox: `0 0 ${width} ${height}`,
      'font-family': 'sans-serif',
      'font-size': 11,
    },
    `\n${element('rect', { width, height, fill: '#fff' })}${groups.join('')}`,
  );
}
