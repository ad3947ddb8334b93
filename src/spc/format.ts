import { hasSignature } from '../core/bytes.ts';
import { type Format, hasEnding } from '../core/format.ts';

export interface SpcSettings {
  /** The time before the fade, in place of the tagged length. */
  readonly seconds?: number;
  /** The fade's length in seconds, in place of the tagged one. */
  readonly fade?: number;
  /** Plays the intro and this many loops, in place of the tagged length. */
  readonly loops?: number;
  /** Makes a file for each voice and one for the echo. */
  readonly stems?: boolean;
  /** The voices that are heard, from 0 to 7. */
  readonly voices?: readonly number[];
  /** Where a trace stops. */
  readonly frames?: number;
}

export const SPC_SIGNATURE = 'SNES-SPC700 Sound File Data';

export const spcFormat: Format<SpcSettings> = {
  description: 'SNES audio (.spc, .brr)',
  endings: {
    dump: ['.spc'],
    show: ['.spc'],
    render: ['.spc', '.brr'],
    samples: ['.spc'],
    trace: ['.spc'],
  },
  kernels: ['apu'],
  claims: ({ file, bytes }) =>
    hasSignature(bytes, SPC_SIGNATURE) || hasEnding(file, ['.spc', '.brr']),
  load: () => import('./codec.ts'),
};
