// What the search asks of its host.
import { Event } from './records';

/** The event that a call in `caller` starts, or null if no script in reach has it. */
export declare function resolve(caller: Event, target: u32, isLinked: u32): Event | null;

/** Each throws an InputError in the host. */
export declare function refuseDepth(event: u32, limit: usize): void;
export declare function refuseSize(mostSteps: usize, mostFound: usize): void;
