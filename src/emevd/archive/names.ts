// Recovers the scripts' names from the hashes in an archive's index.
//
// There are 10^8 names like /event/m10_00_00_00.emevd.dcx, too many to hash one by one. But the
// hash is a polynomial, h * multiplier + character. With the ending divided out, the names that
// share `mAA_BB` lie in one narrow band, and a hash's place in its band gives `CC_DD`.
import type { HashBits } from './entries.ts';

const MULTIPLIERS = { 32: 37n, 64: 133n };
const FOLDER = '/event/';
const ENDING = '.emevd.dcx';
/** Nightreign's expansion has a second script for some maps. */
const MAP_ENDINGS = [ENDING, `_dlc01${ENDING}`];

const PAIRS = Array.from({ length: 100 }, (_, number) => String(number).padStart(2, '0'));
const QUADS = PAIRS.flatMap((first) => PAIRS.map((second) => `${first}_${second}`));
const OTHER_STEMS = ['common', 'common_func', ...PAIRS.map((area) => `m${area}`)];
const FIRST_QUAD = '00_00';
const LAST_QUAD = '99_99';

function hashName(name: string, bits: HashBits, start = 0n): bigint {
  let hash = start;
  for (const character of name) hash = hash * MULTIPLIERS[bits] + BigInt(character.charCodeAt(0));
  return BigInt.asUintN(bits, hash);
}

/** Modulo 2^bits. Newton's step doubles the number of right bits, starting from three. */
function inverse(odd: bigint, bits: HashBits): bigint {
  let result = odd;
  for (let right = 3; right < bits; right *= 2) {
    result = BigInt.asUintN(bits, result * (2n - odd * result));
  }
  return result;
}

function firstNotBelow(sorted: BigUint64Array, value: bigint): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle]! < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

function* mapNames(hashes: readonly bigint[], bits: HashBits): Generator<string> {
  const wrap = (value: bigint) => BigInt.asUintN(bits, value);
  const placeOf = (quad: string) => wrap(hashName(quad, bits) - hashName(FIRST_QUAD, bits));
  const quadsByPlace = new Map(QUADS.map((quad) => [placeOf(quad), quad]));
  const bandWidth = placeOf(LAST_QUAD);
  const prefix = hashName(`${FOLDER}m`, bits);
  const bands = QUADS.map((head) => ({
    head,
    start: hashName(`${head}_${FIRST_QUAD}`, bits, prefix),
  }));

  for (const ending of MAP_ENDINGS) {
    const added = hashName(ending, bits);
    const divisor = inverse(MULTIPLIERS[bits] ** BigInt(ending.length), bits);
    const stems = BigUint64Array.from(hashes, (hash) => wrap((hash - added) * divisor)).sort();
    for (const { head, start } of bands) {
      // A band may run over the top and on from zero.
      for (let step = 0, first = firstNotBelow(stems, start); step < stems.length; step++) {
        const place = wrap(stems[(first + step) % stems.length]! - start);
        if (place > bandWidth) break;
        const tail = quadsByPlace.get(place);
        if (tail) yield `${FOLDER}m${head}_${tail}${ending}`;
      }
    }
  }
}

/** Real names are mostly zeros, which settles it when several share a 32-bit hash. */
const oddness = (name: string): number => (name.match(/[1-9]|_dlc/g) ?? []).length;

/**
 * The script names that any of `hashes` may stand for, by hash. With 32 bits, about one in twenty
 * of an archive's other files matches a name by chance, so their contents must decide.
 */
export function scriptNames(hashes: readonly bigint[], bits: HashBits): Map<bigint, string> {
  const present = new Set(hashes);
  const names = new Map<bigint, string>();
  const others = OTHER_STEMS.map((stem) => FOLDER + stem + ENDING);
  for (const name of [...others, ...mapNames(hashes, bits)]) {
    const hash = hashName(name, bits);
    const rival = names.get(hash);
    if (present.has(hash) && (!rival || oddness(name) < oddness(rival))) names.set(hash, name);
  }
  return names;
}
