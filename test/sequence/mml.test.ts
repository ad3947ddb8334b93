import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { DRIVERS } from '../../src/sequence/drivers.ts';
import { assembleMml, sequenceToMml } from '../../src/sequence/index.ts';
import { splitLength } from '../../src/sequence/mml/lengths.ts';
import { parseMml } from '../../src/sequence/mml/parse.ts';
import { ROOT } from '../support/cli.js';
import { bodyOf, songOf } from './support.js';

const exact = (mml) => bodyOf(songOf(`#defaults off #0 ${mml}`));
const SETTINGS = 'DB 09 DC 00 DD 00 DE 00 DA 04 F2 00 00 C8 F3 00 00 80';

describe('MML', () => {
  it.each([
    ['c1 c+2. d-8 b64 r4 ^16', '00 10 17 B3 B9 CD'],
    ['CDE L8 F# g.', '05 23 41 62 6F'],
    ['c=48 c4.. c4&c8 | r=50', '05 03 CD 05 CB BA BF C0'],
    ['c=5', 'D3 05 0E'],
    ['{ c8 d8 e4 }', '09 27 43'],
    ['c- b+', 'E2 AA E1 E1 05 E2'],
    ['o5 > < @2 %sample 2', 'DA 05 E1 E2 DB 0B DB 02'],
    ['t139 t300,69 v$C8 p 48, 0', 'D2 00 00 80 D2 2C 01 40 F2 00 00 C8 F3 30 00 00'],
    ['[c] [3 c] [c]4 [c]0', 'E0 01 05 F0 E0 02 05 F0 E0 03 05 F0 E0 00 05 F0'],
    ['[ c j d ]3 e', 'E0 02 05 F5 03 C9 17 23 F0 41'],
    ['c / d', '05 23 F4 C1 17'],
    ['%call ソロ %end #shared ソロ: c %return', 'F6 C4 17 F1 05 F7'],
    ['%slide 0,12,-2 %transpose $FE', 'D6 00 0C FE FB FE'],
    ['%tables 1, 0,$FF,$E0,\n 2,9,8, 0 c', 'FE 01 00 FF E0 02 09 08 00 05'],
    ['$D4 $7f $DA05 ; c\r\n', 'D4 7F DA 05'],
    ['\n#define up c > ; a comment\n#define twice (up) (up)\n(twice)', '05 E1 05 E1'],
    ['c #1 d #0 e', '05 41 23'],
  ])('assembles %j', (mml, bytes) => expect(exact(mml)).toBe(bytes));

  it('gives a bare tune a tempo, settings and an end', () => {
    expect(bodyOf(songOf('c'))).toBe(`D2 00 00 6F ${SETTINGS} 05 F1`);
  });

  it('adds no setting that the track makes itself', () => {
    expect(bodyOf(songOf('t139 @1 %envelope 1 %decay 1 %gate 1 o1 v1 p1 c'))).toBe(
      'D2 00 00 80 DB 0A DC 01 DD 01 DE 01 DA 01 F2 00 00 01 F3 00 00 01 05 F1',
    );
  });

  it('gives the tempo to the track that plays first, so that any other can change it', () => {
    const { bytes } = songOf('#1 c #0 %call fast c #shared fast: t200 %return');
    expect(sequenceToMml(bytes)).toMatch(/#1\n {2}@0.*#0\n {2}t120/s);
  });

  it('chooses the default sample once the tables have given it an ADSR', () => {
    expect(bodyOf(songOf('t139 %tables 1,0,$8F,$E0,0 c'))).toContain('FE 01 00 8F E0 00 DB 09 05');
  });

  it('gives a flat ADSR to samples that the traced build would leave silent', () => {
    expect(bodyOf(songOf('@2 c'))).toMatch(/^FE 03 00 00 00 FF FF FF E0 E0 E0 00 D2/);
    expect(bodyOf(songOf('@2 c #1 c'))).toMatch(/^D2/);
  });

  it('sets up the echo for a song that only turns it on', () => {
    expect(bodyOf(songOf('%echo-on c'))).toContain('D4 40 D5 40 01');
  });

  it('starts each pass of the loop in the octave in which it was written', () => {
    expect(bodyOf(songOf('> / c > c'))).toMatch(/05 E1 05 DA 05 F4 .. 17$/);
    expect(bodyOf(songOf('/ c > c <'))).toMatch(/E2 F4 .. 17$/);
  });

  it.each([
    ['%call s / c > d #shared s: > e %return', 5],
    ['[ o3 c ]2 / c > d', 3],
    ['[ c > ]2 / c > d', 6],
    ['[ c > j d < ]2 / c > d', 5],
    ['[ c j o5 d ]2 / c > d', 5],
    ['[ c < j o4 ]2 / c > d', 3],
  ])('finds that octave through the loops and calls of %s', (mml, octave) => {
    expect(bodyOf(songOf(mml))).toContain(`DA 0${octave} F4`);
  });

  it("is read from a file's bytes too", () => {
    expect(assembleMml(Buffer.from('\uFEFFc d', 'utf16le'))).toEqual(assembleMml('c d'));
  });

  it('is assembled for another driver on request', () => {
    const { bytes, driver } = assembleMml('#driver f4g-0 @1 / c', { driver: 'ff4' });
    expect([driver, bytes[1], bytes.at(-1)]).toEqual(['ff4', 0x20, 0x20]);
    expect(bodyOf({ bytes })).toContain('DB 41');
  });

  it('splits every length into stored ones, but for three', () => {
    const lengths = Array.from({ length: 1000 }, (_, n) => n + 1);
    const unsplit = lengths.filter(
      (ticks) => splitLength(ticks)?.reduce((a, b) => a + b) !== ticks,
    );
    expect(unsplit).toEqual([1, 2, 5]);
  });

  it.each([
    ['c d\n  e x', 'line 2, column 5: expected a note or a command, not "x"'],
    ['c\r\nd\re \u001b[2J', 'line 3, column 3: expected a note or a command, not "\\u001b[2J"'],
    ['{1} c', 'column 1: "{1}" is from another kind of MML; here, tracks start with #0'],
    ['c y10', 'column 3: "y10" is from another kind of MML; here, pan is p'],
    ['c $ d', 'the loop point is /'],
    ['[c d :e]', 'j leaves a loop'],
    ['(1)[c]', '#define a macro'],
    ['c // so', 'a comment starts with ;'],
    ['[c] 4', 'with no space'],
    ['@0x20', 'hexadecimal starts with $'],
    ['%e1 c', 'write %echo-on'],
    ['c5', 'line 1, column 1: this length is not a whole number of ticks'],
    ['c0', 'line 1, column 1: this length is not'],
    ['v300', 'line 1, column 2: the volume must be from 0 to 255, not 300'],
    ['t', 'line 1, column 2: expected a number for the tempo'],
    ['%vibrato 1,2 c', 'line 1, column 14: expected a comma and the depth of vibrato'],
    ['c %wobble', 'line 1, column 3: there is no command "wobble"'],
    ['#driver ff4 %slur', '"slur" is a command of f4g-0, and this song is for ff4'],
    ['#driver ff4 c=1', 'ff4 has no way'],
    ['#driver f4g-0-20220222 c', 'column 9: expected f4g-0 or f4g-0-20211122 or ff4'],
    ['c #driver ff4', 'column 3: #driver must come before'],
    ['c %jump away', 'line 1, column 3: there is no label "away"'],
    ['x: c\nx: d', 'line 2, column 1: the label "x" is defined twice'],
    ['[cd8e:f]2', 'line 1, column 2: "cd8e:" is a label that nothing jumps to'],
    ['c [ d #1 e ]', 'line 1, column 3: this [ has no ]'],
    ['c ]', 'column 3: this ] has no ['],
    ['[c]1', 'no loop that plays once'],
    ['[2 c]3', 'two different counts'],
    ['[c j1 d]3', 'for another pass, use %branch'],
    ['c j', 'must stand inside [ ]'],
    ['/ c / d', 'column 5: this track has a loop point'],
    ['{ c', 'column 1: this { has no }'],
    ['c & d', 'use %slur'],
    ['#8 c', 'the track must be from 0 to 7'],
    ['%tables 1,0,0', 'a closing 0'],
    ['#define a (a)\n(a)', 'line 1, column 11: the macro "a" uses itself'],
    ['(a)', 'there is no macro "a"'],
    ['#title "a\\q"', 'write a backslash'],
    ['#mml 2 c', 'this is MML version 2'],
    ['; nothing', 'there is no song'],
    ['c'.repeat(70_000), 'larger than the 59472 bytes left in audio RAM'],
  ])('refuses text %#', (mml, message) => expect(() => parseMml(mml)).toThrow(message));

  it('refuses macros that multiply', () => {
    const macros = Array.from({ length: 30 }, (_, n) => `#define m${n + 1} (m${n}) (m${n})\n`);
    expect(() => parseMml(`#define m0\n${macros.join('')}(m30)`)).toThrow('expand to more than');
  });

  it('is shown as people write it', () => {
    const music =
      '#0\n  t120 @1 o4 v48,200\n  [ c4.^16 j > r8 ]3\nL17D7:\n  e12 %jump L17D7\n  $F1\n';
    expect(sequenceToMml(assembleMml(`#defaults off\n${music}`).bytes)).toBe(
      `#mml 1\n#driver f4g-0\n#defaults off\n\n${music}\n`,
    );
  });

  it('has every command in its manual, with its byte and operands', () => {
    const manual = readFileSync(join(ROOT, 'docs/mml.md'), 'utf8');
    for (const { name, opcode, operands } of DRIVERS['f4g-0'].commands.byName.values()) {
      const usage = `%${name} ${operands.map((operand) => operand.name).join()}`.trim();
      expect(manual).toMatch(new RegExp(`${opcode.toString(16).toUpperCase()}.*\`${usage}[ \`]`));
    }
  });

  it.each(['docs/mml.md', 'docs/guides/composing.md'])(
    'in %s assembles with no warning',
    (page) => {
      const examples = [...readFileSync(join(ROOT, page), 'utf8').matchAll(/```mml\n(.*?)```/gs)];
      expect(examples.length).toBeGreaterThan(0);
      for (const [, mml] of examples) expect(assembleMml(mml).warnings).toEqual([]);
    },
  );
});
