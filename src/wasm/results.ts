// Memory for a kernel's results, which can take longer to allocate than to decompress into.
import { MEBIBYTE } from '../core/bytes.ts';

/** Just under the largest block that moves glibc's thresholds. */
const ALLOCATOR_HINT_SIZE = 31 * MEBIBYTE;

let bytesUntilHint = ALLOCATOR_HINT_SIZE / 4;

/**
 * glibc gives large freed blocks back to the system, so that each result has to fault in new
 * pages. Once it has seen a larger block come and go, it keeps them (see M_MMAP_THRESHOLD in
 * mallopt(3)). That block is never touched, so it takes no memory.
 */
export function copyOf(bytes: Uint8Array): Uint8Array {
  if ((bytesUntilHint -= bytes.length) < 0) {
    bytesUntilHint = Infinity;
    new ArrayBuffer(ALLOCATOR_HINT_SIZE);
  }
  return new Uint8Array(bytes);
}
