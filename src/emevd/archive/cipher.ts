import { constants, createDecipheriv, createPublicKey, publicDecrypt } from 'node:crypto';
import { asBuffer, hasSignature } from '../../core/bytes.ts';
import { InputError } from '../../core/errors.ts';
import { INDEX_SIGNATURE } from './entries.ts';
import type { Entry } from './entries.ts';

const AES_BLOCK = 16;

/**
 * An index is signed, in effect: RSA with the public key and no padding undoes each block, which
 * gives one byte less. Undefined if `pem` is another archive's key.
 */
export function unwrapIndex(wrapped: Uint8Array, pem: string): Uint8Array | undefined {
  const key = createPublicKey(pem);
  const blockSize = Math.ceil(key.asymmetricKeyDetails!.modulusLength! / 8);
  const unwrapBlock = (start: number) =>
    publicDecrypt(
      { key, padding: constants.RSA_NO_PADDING },
      wrapped.subarray(start, start + blockSize),
    ).subarray(1);

  const blocks: Uint8Array[] = [];
  for (let start = 0; start + blockSize <= wrapped.length; start += blockSize) {
    try {
      blocks.push(unwrapBlock(start));
    } catch {
      if (start > 0) throw new InputError('the archive index is damaged', { offset: start });
    }
    if (!blocks[0] || !hasSignature(blocks[0], INDEX_SIGNATURE)) return undefined;
  }
  return blocks.length > 0 ? Buffer.concat(blocks) : undefined;
}

/** Deciphers an entry's stored bytes in place, and gives them without their padding. */
export function decipherEntry(stored: Uint8Array, { cipher, size }: Entry): Uint8Array {
  let left = stored.length;
  for (const { start, end } of cipher?.ranges ?? []) {
    left -= end - start;
    const isInside = start >= 0 && start <= end && end <= stored.length;
    if (!isInside || left < 0 || (end - start) % AES_BLOCK !== 0) {
      throw new InputError(`the archive index gives a false enciphered range, ${start} to ${end}`);
    }
    const aes = createDecipheriv('aes-128-ecb', cipher!.key, null).setAutoPadding(false);
    aes.update(stored.subarray(start, end)).copy(asBuffer(stored), start);
  }
  return size > 0 ? stored.subarray(0, size) : stored;
}
