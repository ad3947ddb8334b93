// Finds, at every position, the nearest match of every length. Nothing is cut short, because both
// the optimal parse and the promise never to lose to the game's packer need exact answers.
//
// Earlier positions that begin alike form a binary tree, sorted by their bytes, with newer
// positions above older ones. Making the current position the root walks past exactly the
// matches wanted, nearest first. The window bounds the walk, so time is linear in the input.
// A table of pairs gives the matches of two bytes, so that three can choose a shallower tree.
import { MAX_DISTANCE, MAX_LENGTH, MIN_LENGTH } from './codes';


@unmanaged
class Match {
  length: u16;
  distance: u16;
}

/** A position's subtrees, as stamps. */
@unmanaged
class Node {
  smaller: u32;
  greater: u32;
}

// The latest stamp of each pair of bytes, of each run, and of each hash of three bytes.
const PAIRS_SIZE = <i32>(sizeof<u32>() << 16);
const HASH_BITS = 16;
const LATEST_SIZE = 2 * PAIRS_SIZE + <i32>(sizeof<u32>() << HASH_BITS);
const LATEST = memory.data(LATEST_SIZE, 16);
const NODE_COUNT: u32 = 2 * MAX_DISTANCE;
const NODES = memory.data(NODE_COUNT * offsetof<Node>(), 16);
const MATCHES = memory.data(MAX_LENGTH * offsetof<Match>(), 16);
/** Older than any window. */
const NO_STAMP: u32 = 0;

/** Counts positions across all inputs, so that the trees age out and need no clearing. */
let stamp: u32 = NO_STAMP;
let inputEnd: usize = 0;
/** Where the run of equal bytes that holds the current position ends. */
let runEnd: usize = 0;

export function startFinding(input: usize, size: u32): void {
  if (stamp > <u32>i32.MAX_VALUE) {
    memory.fill(LATEST, 0, LATEST_SIZE);
    stamp = NO_STAMP;
  }
  stamp += MAX_DISTANCE;
  runEnd = input;
  inputEnd = input + size;
}


@inline
export function foundMatch(index: u32): Match {
  return changetype<Match>(MATCHES + index * offsetof<Match>());
}


@inline
function record(index: u32, length: u32, distance: u32): void {
  foundMatch(index).length = <u16>length;
  foundMatch(index).distance = <u16>distance;
}


@inline
function nodeOf(position: u32): usize {
  return NODES + (position % NODE_COUNT) * offsetof<Node>();
}


@inline
function latestPair(at: usize): usize {
  return LATEST + <u32>load<u16>(at) * sizeof<u32>();
}


@inline
function hashRoot(at: usize): usize {
  const hash = ((load<u32>(at) << 8) * 0x9e3779b1) >> (32 - HASH_BITS);
  return LATEST + 2 * PAIRS_SIZE + hash * sizeof<u32>();
}

/** Runs have a tree for each byte and length. In one tree they would form a chain. */
@inline
function runRoot(at: usize, length: u32): usize {
  return LATEST + PAIRS_SIZE + (((<u32>load<u8>(at)) << 8) | length) * sizeof<u32>();
}

/** How many bytes agree, up to `limit`, given that the first `known` do. */
@inline
function commonLength(a: usize, b: usize, known: u32, limit: u32): u32 {
  let length = known;
  let differing: u32;
  while (true) {
    differing = i8x16.bitmask(i8x16.eq(v128.load(a + length), v128.load(b + length))) ^ 0xffff;
    if (differing != 0 || length >= limit) break;
    length += 16;
  }
  return min(length + ctz(differing), limit);
}

/**
 * Call for each position in turn. Returns how many matches `foundMatch` holds; each is longer
 * than the one before, and the nearest of its length.
 */
@inline
export function findMatches(at: usize): u32 {
  const now = ++stamp;
  const limit = min<u32>(<u32>(inputEnd - at), MAX_LENGTH);
  if (limit < MIN_LENGTH) return 0;

  let count: u32 = 0;
  let longest: u32 = 0;
  let shared: u32 = 0;
  let root: usize;
  if (load<u8>(at) != load<u8>(at, 1)) {
    const distance = now - load<u32>(latestPair(at));
    store<u32>(latestPair(at), now);
    root = hashRoot(at);
    longest = MIN_LENGTH;
    record(0, longest, distance);
    count = <u32>(distance <= MAX_DISTANCE);
  } else {
    const startsRun = at >= runEnd;
    if (startsRun) runEnd = at + 1 + commonLength(at, at + 1, 0, <u32>(inputEnd - at) - 1);
    shared = min<u32>(<u32>(runEnd - at), limit);
    root = runRoot(at, shared);
    if (startsRun) {
      // Every longer run ends in a shorter one, so a shorter run's root is the nearest match.
      for (let length = MIN_LENGTH; length < shared; length++) {
        const distance = now - load<u32>(runRoot(at, length));
        if (distance > MAX_DISTANCE) break;
        record(count++, length, distance);
      }
    } else {
      longest = shared;
      record(count++, longest, 1);
    }
  }

  let candidate = load<u32>(root);
  store<u32>(root, now);
  // The links that are still to be filled.
  let smallerLink = nodeOf(now) + offsetof<Node>('smaller');
  let greaterLink = nodeOf(now) + offsetof<Node>('greater');
  let smallerRest = NO_STAMP;
  let greaterRest = NO_STAMP;
  while (now - candidate <= MAX_DISTANCE) {
    const earlier = at - (now - candidate);
    const node = nodeOf(candidate);
    const length = commonLength(at, earlier, shared, limit);
    record(count, length, now - candidate);
    count += <u32>(length > longest);
    longest = max(longest, length);
    if (length == limit) {
      // No later match can tell the two apart, so the newer takes the older's place.
      smallerRest = changetype<Node>(node).smaller;
      greaterRest = changetype<Node>(node).greater;
      break;
    }
    if (load<u8>(earlier + length) < load<u8>(at + length)) {
      store<u32>(smallerLink, candidate);
      smallerLink = node + offsetof<Node>('greater');
      candidate = load<u32>(smallerLink);
    } else {
      store<u32>(greaterLink, candidate);
      greaterLink = node + offsetof<Node>('smaller');
      candidate = load<u32>(greaterLink);
    }
  }
  store<u32>(smallerLink, smallerRest);
  store<u32>(greaterLink, greaterRest);
  return count;
}
