import { hasSignature } from '../core/bytes.ts';
import { type Format, hasEnding, type Source } from '../core/format.ts';
import { ROM_ENDINGS } from '../core/lorom.ts';
import { SPC_SIGNATURE, type SpcSettings } from '../spc/format.ts';
import { type DriverName, findDriver, hasTidySong, isFf4Rom } from './recognise.ts';

export { DRIVER_NAMES, type DriverName } from './recognise.ts';

export interface SequenceSettings extends SpcSettings {
  /** Overrides the driver that a file names or implies. */
  readonly driver?: DriverName;
  /** An .spc file to take samples, tunings and envelopes from. */
  readonly instruments?: Source;
  readonly to?: 'midi' | 'spc' | 'svg';
}

const SPC_RAM = [0x100, 0x10100] as const;
const ENDINGS = ['.seq', '.mml', '.spc', ...ROM_ENDINGS];

export function kindOf({ file, bytes }: Source): 'spc' | 'mml' | 'seq' | 'rom' | undefined {
  if (hasSignature(bytes, SPC_SIGNATURE)) return 'spc';
  if (hasEnding(file, ['.mml'])) return 'mml';
  if (hasEnding(file, ['.seq'])) return 'seq';
  return isFf4Rom(bytes) ? 'rom' : undefined;
}

/** With no signature, it takes a named driver and a song where that driver keeps one. */
function holdsDriver(spc: Uint8Array, { driver }: SequenceSettings): boolean {
  if (spc.length < SPC_RAM[1]) return false;
  const ram = spc.subarray(...SPC_RAM);
  return findDriver(ram) !== undefined || (driver !== undefined && hasTidySong(ram, driver));
}

export const sequenceFormat: Format<SequenceSettings> = {
  description: 'a Final Fantasy IV/F4G-0 song (.mml, .seq, .spc, ROM)',
  endings: {
    dump: ENDINGS,
    show: ENDINGS,
    render: ENDINGS,
    samples: ENDINGS,
    trace: ENDINGS,
    buildSource: ['.mml', '.seq'],
  },
  buildsFrom: ['song', 'label', 'command', 'data', 'end'].map((thing) => `sequence.${thing}`),
  targets: ['midi', 'spc', 'svg'],
  kernels: ['apu'],
  claims(source, settings) {
    const kind = kindOf(source);
    return kind === 'spc' ? holdsDriver(source.bytes, settings) : kind !== undefined;
  },
  load: () => import('./codec.ts'),
};
