// Memory for a kernel's results, which can take longer to allocate than to decompress into.
import { markAsUntransferable } from 'node:worker_threads';
import { MEBIBYTE } from '../core/bytes.ts';

const POOL_SIZE = 64 * 1024;
const LARGEST_POOLED = POOL_SIZE / 8;
/** So that an array of any wider type can be laid over a result. */
const ALIGNMENT = 8;
/** Just under the largest block that moves glibc's thresholds. */
const ALLOCATOR_HINT_SIZE = 31 * MEBIBYTE;

let pool: ArrayBuffer;
let poolUsed = Infinity;
let bytesUntilHint = ALLOCATOR_HINT_SIZE / 4;

/** Small copies share a buffer, as Node's own small Buffers do. */
export function copyOf(bytes: Uint8Array): Uint8Array {
  const size = bytes.length;
  if (size > LARGEST_POOLED) return largeCopyOf(bytes);
  if (poolUsed + size > POOL_SIZE) {
    // To transfer it would empty the other results.
    markAsUntransferable((pool = new ArrayBuffer(POOL_SIZE)));
    poolUsed = 0;
  }
  const copy = new Uint8Array(pool, poolUsed, size);
  copy.set(bytes);
  poolUsed += (size + ALIGNMENT - 1) & -ALIGNMENT;
  return copy;
}

/**
 * glibc gives large freed blocks back to the system, so that each result has to fault in new
 * pages. Once it has seen a larger block come and go, it keeps them (see M_MMAP_THRESHOLD in
 * mallopt(3)). That block is never touched, so it takes no memory.
 */
function largeCopyOf(bytes: Uint8Array): Uint8Array {
  if ((bytesUntilHint -= bytes.length) < 0) {
    bytesUntilHint = Infinity;
    new ArrayBuffer(ALLOCATOR_HINT_SIZE);
  }
  return new Uint8Array(bytes);
}
