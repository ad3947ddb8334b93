import { checkpointFor } from '../core/checkpoint.ts';
import { UsageError } from '../core/errors.ts';
import { checkLengthSettings } from './audio/length.ts';
import { CHUNK_FRAMES, chooseMix } from './audio/player.ts';
import { planPiece, playToEnd } from './audio/render.ts';
import type { SpcSettings } from './format.ts';
import { spcPiece } from './piece.ts';

export interface PcmOptions extends Pick<SpcSettings, 'seconds' | 'fade' | 'loops' | 'voices'> {
  /** The frames in each chunk but the last, up to the default of 16,384. */
  readonly chunkFrames?: number;
  readonly signal?: AbortSignal;
}

/**
 * Plays an .spc file for as long as `render` would, and yields its 32 kHz samples: left, right,
 * left... Each chunk is the caller's to keep.
 */
export async function* renderPcm(
  file: Uint8Array,
  options: PcmOptions = {},
): AsyncIterable<Int16Array> {
  const { chunkFrames = CHUNK_FRAMES, signal, voices } = options;
  if (!Number.isInteger(chunkFrames) || chunkFrames < 1 || chunkFrames > CHUNK_FRAMES) {
    throw new UsageError(`chunkFrames must be a whole number from 1 to ${CHUNK_FRAMES}`);
  }
  checkLengthSettings(options);
  const mix = chooseMix({ voices });
  const piece = spcPiece(file);

  function* steps(): Generator<readonly Int16Array[] | void, void, void> {
    const { length } = yield* planPiece(piece, options);
    yield* playToEnd(piece.play(mix), length, chunkFrames);
  }

  const checkpoint = checkpointFor(() => signal?.throwIfAborted());
  await checkpoint();
  for (const chunks of steps()) {
    if (chunks) yield chunks[0]!.slice();
    await checkpoint();
  }
}
