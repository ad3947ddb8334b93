import { hasSignature } from '../core/bytes.ts';
import { hasEnding } from '../core/format.ts';
import type { Format, Source } from '../core/format.ts';
import { ROM_ENDINGS, romImage, romTitle } from '../core/lorom.ts';

export interface SeptentrionSettings {
  /** The ROM that `build` makes a patched copy of. */
  readonly rom?: Source;
}

export const WRAM_SIZE = 0x20000;
export const WRAM_ENDING = '.wram';
export const JAPANESE_TITLE = /^SEPTENTRION/i;
export const US_TITLE = /^S[ .]?O[ .]?S\.?$/;

export const SNES9X_SIGNATURES = ['#!s9xsnp:', '#!snes9x:'];
export const WRAPPER_SIGNATURES = { gzip: '\x1f\x8b\x08', rzip: '#RZIPv', retroArch: 'RASTATE' };
/** The emulators whose states are known only to be refused. */
export const OTHER_EMULATORS = {
  MDFNSVST: 'Mednafen',
  BST1: 'bsnes',
  MSS: 'Mesen',
  'ZSNES Save State': 'ZSNES',
};

const slots = (count: number, ending: (slot: number) => string) =>
  Array.from({ length: count }, (_, slot) => ending(slot));

const STATE_ENDINGS = [
  ...['.frz', '.oops', ...slots(10, (slot) => `.00${slot}`)],
  ...['.state', '.state.auto', ...slots(99, (slot) => `.state${slot + 1}`)],
];
const ENDINGS = [...ROM_ENDINGS, WRAM_ENDING, ...STATE_ENDINGS];
const SIGNATURES = [
  ...SNES9X_SIGNATURES,
  ...Object.values(WRAPPER_SIGNATURES),
  ...Object.keys(OTHER_EMULATORS),
];

export const hasStateSignature = (bytes: Uint8Array): boolean =>
  SIGNATURES.some((signature) => hasSignature(bytes, signature));

export function isRom({ file, bytes }: Source): boolean {
  const title = romTitle(romImage(bytes));
  return hasEnding(file, ROM_ENDINGS) || JAPANESE_TITLE.test(title) || US_TITLE.test(title);
}

export const septentrionFormat: Format<SeptentrionSettings> = {
  description: 'Septentrion data (ROM, save state, .wram)',
  endings: { dump: ENDINGS, show: ENDINGS },
  buildsFrom: ['septentrion.event'],
  kernels: ['lz'],
  claims: (source) =>
    hasStateSignature(source.bytes) ||
    isRom(source) ||
    hasEnding(source.file, [WRAM_ENDING, '.state']) ||
    // Perhaps WRAM under an emulator's own name, which is refused with advice.
    (source.bytes.length === WRAM_SIZE && hasEnding(source.file, ['.bin', '.dmp', '.ram'])),
  load: () => import('./codec.ts'),
};
