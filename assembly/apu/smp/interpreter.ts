// The 256 instructions. They are one function so that the registers can stay in locals.
// Operands are loaded where they are used, but never after a write that could change them.
import { RAM, STAGE, peek } from '../ram';
// prettier-ignore
import {
  Op, adc, addWords, adjustAfterAdding, adjustAfterSubtracting, compare, compareWords, divide, sbc,
  shiftLeft, shiftRight,
} from './alu';
import { fetchTrapped, isFetchTrapped, put, read, write } from './bus';
// prettier-ignore
import {
  Flag, cpu, hasOverflow, isNegative, isZero, packStatus, registers, unpackStatus, wordNz,
} from './cpu';
import { cyclesOf } from './opcodes';
// prettier-ignore
import {
  call, compareWith, direct, directWord, first, hasBit, increment, incrementFar, incrementWord,
  indexed, jump, modify, modifyFar, pointer, pointerPlus, pop, popAddress, push, pushAddress,
  putFar, putWord, readBit, second, testAndChange, vector, word, writeBit,
} from './operands';

/** That of BRK and TCALL 0. The other TCALLs' lie below it. */
const FIRST_VECTOR = 0xffde;
// BCS, BNE and BEQ differ from BCC by two bits of the opcode.
const BCC = 0x90;
const TAKEN_IF_SET = 0x20;
const TESTS_ZERO = 0x40;

/** Runs one instruction or more, and starts none at or after `end`. */
export function runInstructions(end: i32): void {
  const pc: i32 = registers.pc;
  const isTrapped = isFetchTrapped(pc);
  if (isTrapped) store<i32>(RAM + STAGE, fetchTrapped(pc, cpu.clock));
  cpu.deadline = isTrapped ? cpu.clock + 1 : end;
  interpret(isTrapped ? STAGE : pc);
}

/** `at` is where the first instruction's bytes are. Stops before any other whose fetch is trapped. */
function interpret(at: i32): void {
  // `pc` may run a little past $FFFF, where a trap ends the run and so wraps it.
  let pc: i32 = registers.pc;
  let a: i32 = registers.a;
  let x: i32 = registers.x;
  let y: i32 = registers.y;
  let nz = unpackStatus(registers.psw);
  let clock = cpu.clock;

  // Conditions are tested one by one, since `&&` compiles to several jumps.
  for (; clock < cpu.deadline; at = pc) {
    if (isFetchTrapped(at)) break;
    const opcode = peek(at);
    let ya: i32;
    let target: i32;
    cpu.clock = clock += cyclesOf(opcode);

    // prettier-ignore
    switch (opcode) {
      // MOV to a register
      case 0xe8: a = nz = first(at); pc += 2; continue;
      case 0xe4: a = nz = read(direct(first(at))); pc += 2; break;
      case 0xf4: a = nz = read(direct(first(at) + x)); pc += 2; break;
      case 0xe5: a = nz = read(word(at)); pc += 3; continue;
      case 0xf5: a = nz = read(indexed(word(at), x)); pc += 3; continue;
      case 0xf6: a = nz = read(indexed(word(at), y)); pc += 3; continue;
      case 0xe6: a = nz = read(direct(x)); pc += 1; continue;
      case 0xe7: a = nz = read(pointer(first(at) + x)); pc += 2; continue;
      case 0xf7: a = nz = read(pointerPlus(first(at), y)); pc += 2; continue;
      case 0xbf: a = nz = read(direct(x), 1); x = (x + 1) & 0xff; pc += 1; continue;
      case 0xcd: x = nz = first(at); pc += 2; continue;
      case 0xf8: x = nz = read(direct(first(at))); pc += 2; break;
      case 0xf9: x = nz = read(direct(first(at) + y)); pc += 2; continue;
      case 0xe9: x = nz = read(word(at)); pc += 3; continue;
      case 0x8d: y = nz = first(at); pc += 2; continue;
      case 0xeb: y = nz = read(direct(first(at))); pc += 2; break;
      case 0xfb: y = nz = read(direct(first(at) + x)); pc += 2; break;
      case 0xec: y = nz = read(word(at)); pc += 3; continue;
      case 0x7d: a = nz = x; pc += 1; continue;
      case 0xdd: a = nz = y; pc += 1; continue;
      case 0x5d: x = nz = a; pc += 1; continue;
      case 0xfd: y = nz = a; pc += 1; continue;
      case 0x9d: x = nz = registers.sp; pc += 1; continue;
      case 0xbd: registers.sp = <u8>x; pc += 1; continue;

      // MOV to memory
      case 0xc4: put(direct(first(at)), a); pc += 2; continue;
      case 0xd8: put(direct(first(at)), x); pc += 2; continue;
      case 0xcb: put(direct(first(at)), y); pc += 2; continue;
      case 0xd4: put(direct(first(at) + x), a); pc += 2; continue;
      case 0xd9: put(direct(first(at) + y), x); pc += 2; continue;
      case 0xdb: put(direct(first(at) + x), y); pc += 2; continue;
      case 0xc5: putFar(word(at), a); pc += 3; continue;
      case 0xc9: putFar(word(at), x); pc += 3; continue;
      case 0xcc: putFar(word(at), y); pc += 3; continue;
      case 0xd5: putFar(indexed(word(at), x), a); pc += 3; continue;
      case 0xd6: putFar(indexed(word(at), y), a); pc += 3; continue;
      case 0xc6: put(direct(x), a); pc += 1; continue;
      case 0xaf: write(direct(x), a); x = (x + 1) & 0xff; pc += 1; continue;
      case 0xc7: putFar(directWord(first(at) + x, 3, 2), a); pc += 2; continue;
      case 0xd7: putFar(indexed(directWord(first(at), 4, 3), y), a); pc += 2; continue;
      case 0x8f: put(direct(second(at)), first(at)); pc += 3; continue;
      case 0xfa: write(direct(second(at)), read(direct(first(at)), 2)); pc += 3; continue;

      // OR
      case 0x08: a = nz = a | first(at); pc += 2; continue;
      case 0x04: a = nz = a | read(direct(first(at))); pc += 2; break;
      case 0x14: a = nz = a | read(direct(first(at) + x)); pc += 2; continue;
      case 0x05: a = nz = a | read(word(at)); pc += 3; continue;
      case 0x15: a = nz = a | read(indexed(word(at), x)); pc += 3; continue;
      case 0x16: a = nz = a | read(indexed(word(at), y)); pc += 3; continue;
      case 0x06: a = nz = a | read(direct(x)); pc += 1; continue;
      case 0x07: a = nz = a | read(pointer(first(at) + x)); pc += 2; continue;
      case 0x17: a = nz = a | read(pointerPlus(first(at), y)); pc += 2; continue;
      case 0x18: nz = modify(Op.Or, second(at), first(at)); pc += 3; continue;
      case 0x09: nz = modify(Op.Or, second(at), read(direct(first(at)), 3)); pc += 3; continue;
      case 0x19: nz = modify(Op.Or, x, read(direct(y), 2)); pc += 1; continue;

      // AND
      case 0x28: a = nz = a & first(at); pc += 2; break;
      case 0x24: a = nz = a & read(direct(first(at))); pc += 2; break;
      case 0x34: a = nz = a & read(direct(first(at) + x)); pc += 2; continue;
      case 0x25: a = nz = a & read(word(at)); pc += 3; continue;
      case 0x35: a = nz = a & read(indexed(word(at), x)); pc += 3; continue;
      case 0x36: a = nz = a & read(indexed(word(at), y)); pc += 3; continue;
      case 0x26: a = nz = a & read(direct(x)); pc += 1; continue;
      case 0x27: a = nz = a & read(pointer(first(at) + x)); pc += 2; continue;
      case 0x37: a = nz = a & read(pointerPlus(first(at), y)); pc += 2; continue;
      case 0x38: nz = modify(Op.And, second(at), first(at)); pc += 3; continue;
      case 0x29: nz = modify(Op.And, second(at), read(direct(first(at)), 3)); pc += 3; continue;
      case 0x39: nz = modify(Op.And, x, read(direct(y), 2)); pc += 1; continue;

      // EOR
      case 0x48: a = nz = a ^ first(at); pc += 2; continue;
      case 0x44: a = nz = a ^ read(direct(first(at))); pc += 2; continue;
      case 0x54: a = nz = a ^ read(direct(first(at) + x)); pc += 2; continue;
      case 0x45: a = nz = a ^ read(word(at)); pc += 3; continue;
      case 0x55: a = nz = a ^ read(indexed(word(at), x)); pc += 3; continue;
      case 0x56: a = nz = a ^ read(indexed(word(at), y)); pc += 3; continue;
      case 0x46: a = nz = a ^ read(direct(x)); pc += 1; continue;
      case 0x47: a = nz = a ^ read(pointer(first(at) + x)); pc += 2; continue;
      case 0x57: a = nz = a ^ read(pointerPlus(first(at), y)); pc += 2; continue;
      case 0x58: nz = modify(Op.Eor, second(at), first(at)); pc += 3; continue;
      case 0x49: nz = modify(Op.Eor, second(at), read(direct(first(at)), 3)); pc += 3; continue;
      case 0x59: nz = modify(Op.Eor, x, read(direct(y), 2)); pc += 1; continue;

      // ADC
      case 0x88: a = nz = adc(a, first(at)); pc += 2; continue;
      case 0x84: a = nz = adc(a, read(direct(first(at)))); pc += 2; continue;
      case 0x94: a = nz = adc(a, read(direct(first(at) + x))); pc += 2; continue;
      case 0x85: a = nz = adc(a, read(word(at))); pc += 3; continue;
      case 0x95: a = nz = adc(a, read(indexed(word(at), x))); pc += 3; continue;
      case 0x96: a = nz = adc(a, read(indexed(word(at), y))); pc += 3; continue;
      case 0x86: a = nz = adc(a, read(direct(x))); pc += 1; continue;
      case 0x87: a = nz = adc(a, read(pointer(first(at) + x))); pc += 2; continue;
      case 0x97: a = nz = adc(a, read(pointerPlus(first(at), y))); pc += 2; continue;
      case 0x98: nz = modify(Op.Adc, second(at), first(at)); pc += 3; continue;
      case 0x89: nz = modify(Op.Adc, second(at), read(direct(first(at)), 3)); pc += 3; continue;
      case 0x99: nz = modify(Op.Adc, x, read(direct(y), 2)); pc += 1; continue;

      // SBC
      case 0xa8: a = nz = sbc(a, first(at)); pc += 2; continue;
      case 0xa4: a = nz = sbc(a, read(direct(first(at)))); pc += 2; continue;
      case 0xb4: a = nz = sbc(a, read(direct(first(at) + x))); pc += 2; continue;
      case 0xa5: a = nz = sbc(a, read(word(at))); pc += 3; continue;
      case 0xb5: a = nz = sbc(a, read(indexed(word(at), x))); pc += 3; continue;
      case 0xb6: a = nz = sbc(a, read(indexed(word(at), y))); pc += 3; continue;
      case 0xa6: a = nz = sbc(a, read(direct(x))); pc += 1; continue;
      case 0xa7: a = nz = sbc(a, read(pointer(first(at) + x))); pc += 2; continue;
      case 0xb7: a = nz = sbc(a, read(pointerPlus(first(at), y))); pc += 2; continue;
      case 0xb8: nz = modify(Op.Sbc, second(at), first(at)); pc += 3; continue;
      case 0xa9: nz = modify(Op.Sbc, second(at), read(direct(first(at)), 3)); pc += 3; continue;
      case 0xb9: nz = modify(Op.Sbc, x, read(direct(y), 2)); pc += 1; continue;

      // CMP
      case 0x68: nz = compare(a, first(at)); pc += 2; break;
      case 0x64: nz = compare(a, read(direct(first(at)))); pc += 2; break;
      case 0x74: nz = compare(a, read(direct(first(at) + x))); pc += 2; break;
      case 0x65: nz = compare(a, read(word(at))); pc += 3; continue;
      case 0x75: nz = compare(a, read(indexed(word(at), x))); pc += 3; continue;
      case 0x76: nz = compare(a, read(indexed(word(at), y))); pc += 3; continue;
      case 0x66: nz = compare(a, read(direct(x))); pc += 1; continue;
      case 0x67: nz = compare(a, read(pointer(first(at) + x))); pc += 2; continue;
      case 0x77: nz = compare(a, read(pointerPlus(first(at), y))); pc += 2; continue;
      case 0x78: nz = compare(read(direct(second(at)), 1), first(at)); pc += 3; continue;
      case 0x69: nz = compareWith(second(at), read(direct(first(at)), 3)); pc += 3; continue;
      case 0x79: nz = compareWith(x, read(direct(y), 2)); pc += 1; continue;
      case 0xc8: nz = compare(x, first(at)); pc += 2; break;
      case 0x3e: nz = compare(x, read(direct(first(at)))); pc += 2; continue;
      case 0x1e: nz = compare(x, read(word(at))); pc += 3; continue;
      case 0xad: nz = compare(y, first(at)); pc += 2; break;
      case 0x7e: nz = compare(y, read(direct(first(at)))); pc += 2; continue;
      case 0x5e: nz = compare(y, read(word(at))); pc += 3; continue;

      // Shifts and rotations
      case 0x1c: a = nz = shiftLeft(a, 0); pc += 1; continue;
      case 0x0b: nz = modify(Op.Asl, first(at)); pc += 2; break;
      case 0x1b: nz = modify(Op.Asl, first(at) + x); pc += 2; continue;
      case 0x0c: nz = modifyFar(Op.Asl, word(at)); pc += 3; continue;
      case 0x3c: a = nz = shiftLeft(a, cpu.carry); pc += 1; continue;
      case 0x2b: nz = modify(Op.Rol, first(at)); pc += 2; continue;
      case 0x3b: nz = modify(Op.Rol, first(at) + x); pc += 2; continue;
      case 0x2c: nz = modifyFar(Op.Rol, word(at)); pc += 3; continue;
      case 0x5c: a = nz = shiftRight(a, 0); pc += 1; continue;
      case 0x4b: nz = modify(Op.Lsr, first(at)); pc += 2; break;
      case 0x5b: nz = modify(Op.Lsr, first(at) + x); pc += 2; continue;
      case 0x4c: nz = modifyFar(Op.Lsr, word(at)); pc += 3; continue;
      case 0x7c: a = nz = shiftRight(a, cpu.carry); pc += 1; continue;
      case 0x6b: nz = modify(Op.Ror, first(at)); pc += 2; continue;
      case 0x7b: nz = modify(Op.Ror, first(at) + x); pc += 2; continue;
      case 0x6c: nz = modifyFar(Op.Ror, word(at)); pc += 3; continue;
      case 0x9f: a = nz = ((a >> 4) | (a << 4)) & 0xff; pc += 1; continue; // XCN

      // INC and DEC
      case 0xbc: a = nz = (a + 1) & 0xff; pc += 1; continue;
      case 0x3d: x = nz = (x + 1) & 0xff; pc += 1; continue;
      case 0xfc: y = nz = (y + 1) & 0xff; pc += 1; continue;
      case 0xab: nz = increment(first(at), 1); pc += 2; break;
      case 0xbb: nz = increment(first(at) + x, 1); pc += 2; continue;
      case 0xac: nz = incrementFar(word(at), 1); pc += 3; continue;
      case 0x9c: a = nz = (a - 1) & 0xff; pc += 1; continue;
      case 0x1d: x = nz = (x - 1) & 0xff; pc += 1; continue;
      case 0xdc: y = nz = (y - 1) & 0xff; pc += 1; continue;
      case 0x8b: nz = increment(first(at), -1); pc += 2; break;
      case 0x9b: nz = increment(first(at) + x, -1); pc += 2; break;
      case 0x8c: nz = incrementFar(word(at), -1); pc += 3; continue;

      // Words. Those that leave a result in YA have it in `ya` first.
      case 0xba: ya = directWord(first(at), 2, 0);
        a = ya & 0xff; y = ya >> 8; nz = wordNz(ya); pc += 2; continue; // MOVW
      case 0x7a: ya = addWords((y << 8) | a, directWord(first(at), 2, 0), 0);
        a = ya & 0xff; y = ya >> 8; nz = wordNz(ya); pc += 2; continue; // ADDW
      case 0x9a: ya = addWords((y << 8) | a, directWord(first(at), 2, 0) ^ 0xffff, 1);
        a = ya & 0xff; y = ya >> 8; nz = wordNz(ya); pc += 2; continue; // SUBW
      case 0xcf: ya = y * a; a = ya & 0xff; y = ya >> 8; nz = y; pc += 1; continue; // MUL
      case 0x9e: ya = divide((y << 8) | a, x);
        a = ya & 0xff; y = ya >> 8; nz = a; pc += 1; continue; // DIV
      case 0x5a: nz = wordNz(compareWords((y << 8) | a, directWord(first(at), 1, 0)));
        pc += 2; continue; // CMPW
      case 0xda: putWord(first(at), a, y); pc += 2; continue; // MOVW
      case 0x3a: nz = incrementWord(first(at), 1); pc += 2; continue;
      case 0x1a: nz = incrementWord(first(at), -1); pc += 2; continue;

      // Decimal adjustment
      case 0xdf: a = nz = adjustAfterAdding(a); pc += 1; continue;
      case 0xbe: a = nz = adjustAfterSubtracting(a); pc += 1; continue;

      // Single bits
      // SET1
      case 0x02: case 0x22: case 0x42: case 0x62: case 0x82: case 0xa2: case 0xc2: case 0xe2:
        modify(Op.Or, first(at), 1 << (opcode >> 5)); pc += 2; continue;
      // CLR1
      case 0x12: case 0x32: case 0x52: case 0x72: case 0x92: case 0xb2: case 0xd2: case 0xf2:
        modify(Op.And, first(at), ~(1 << (opcode >> 5))); pc += 2; continue;
      case 0x0e: nz = testAndChange(word(at), a, true); pc += 3; continue; // TSET1
      case 0x4e: nz = testAndChange(word(at), a, false); pc += 3; continue; // TCLR1
      case 0x0a: cpu.carry |= readBit(word(at), 1); pc += 3; continue;
      case 0x2a: cpu.carry |= readBit(word(at), 1) ^ 1; pc += 3; continue;
      case 0x4a: cpu.carry &= readBit(word(at)); pc += 3; continue;
      case 0x6a: cpu.carry &= readBit(word(at)) ^ 1; pc += 3; continue;
      case 0x8a: cpu.carry ^= readBit(word(at), 1); pc += 3; continue;
      case 0xaa: cpu.carry = readBit(word(at)); pc += 3; continue;
      case 0xca: writeBit(word(at), cpu.carry); pc += 3; continue;
      case 0xea: modifyFar(Op.Eor, word(at) & 0x1fff, 1 << (word(at) >> 13)); pc += 3; continue;

      // Flags
      case 0x60: cpu.carry = 0; pc += 1; continue;
      case 0x80: cpu.carry = 1; pc += 1; continue;
      case 0xed: cpu.carry ^= 1; pc += 1; continue;
      case 0xe0: cpu.overflow = cpu.halfCarry = 0; pc += 1; continue;
      case 0x20: cpu.page = 0; pc += 1; continue;
      case 0x40: cpu.page = 0x100; pc += 1; continue;
      case 0xa0: cpu.otherFlags |= Flag.Interrupt; pc += 1; continue;
      case 0xc0: cpu.otherFlags &= ~Flag.Interrupt; pc += 1; continue;

      // The stack
      case 0x2d: push(a, 1); pc += 1; continue;
      case 0x4d: push(x, 1); pc += 1; continue;
      case 0x6d: push(y, 1); pc += 1; continue;
      case 0x0d: push(packStatus(nz), 1); pc += 1; continue;
      case 0xae: a = pop(); pc += 1; continue;
      case 0xce: x = pop(); pc += 1; continue;
      case 0xee: y = pop(); pc += 1; continue;
      case 0x8e: nz = unpackStatus(pop()); pc += 1; continue;

      // Jumps, calls and returns
      case 0x5f: pc = word(at); continue;
      case 0x1f: pc = vector(indexed(word(at), x)); continue;
      case 0x3f: pc = call(word(at), pc + 3, 2); continue; // CALL
      case 0x4f: pc = call(0xff00 | first(at), pc + 2, 1); continue; // PCALL
      // TCALL
      case 0x01: case 0x11: case 0x21: case 0x31: case 0x41: case 0x51: case 0x61: case 0x71:
      case 0x81: case 0x91: case 0xa1: case 0xb1: case 0xc1: case 0xd1: case 0xe1: case 0xf1:
        pushAddress(pc + 1, 3); pc = vector(FIRST_VECTOR - (opcode >> 4) * 2); continue;
      case 0x0f: pushAddress(pc + 1, 4); push(packStatus(nz), 3);
        cpu.otherFlags = Flag.Break; pc = vector(FIRST_VECTOR); continue; // BRK
      case 0x6f: pc = popAddress(); continue; // RET
      case 0x7f: nz = unpackStatus(pop(2)); pc = popAddress(); continue; // RETI
      case 0x00: pc += 1; continue; // NOP
      // SLEEP and STOP: there are no interrupts to wake the CPU.
      case 0xef: case 0xff:
        cpu.isHalted = true; cpu.deadline = clock; pc += 1; continue;

      // Branches
      case 0x2f: pc = jump(pc + 2, at + 1); clock += 2; continue; // BRA
      case 0x10: pc += 2;
        if (!isNegative(nz)) { pc = jump(pc, at + 1); clock += 2; } continue; // BPL
      case 0x30: pc += 2; if (isNegative(nz)) { pc = jump(pc, at + 1); clock += 2; } continue; // BMI
      case 0x50: pc += 2; if (!hasOverflow()) { pc = jump(pc, at + 1); clock += 2; } continue; // BVC
      case 0x70: pc += 2; if (hasOverflow()) { pc = jump(pc, at + 1); clock += 2; } continue; // BVS
      case 0x90: pc += 2; if (!cpu.carry) { pc = jump(pc, at + 1); clock += 2; } continue; // BCC
      case 0xb0: pc += 2; if (cpu.carry) { pc = jump(pc, at + 1); clock += 2; } continue; // BCS
      case 0xd0: pc += 2; if (!isZero(nz)) { pc = jump(pc, at + 1); clock += 2; } continue; // BNE
      case 0xf0: pc += 2; if (isZero(nz)) { pc = jump(pc, at + 1); clock += 2; } continue; // BEQ
      case 0xfe: pc += 2; y = (y - 1) & 0xff;
        if (y) { pc = jump(pc, at + 1); clock += 2; } continue; // DBNZ
      case 0x6e: pc += 3; target = jump(pc, at + 2);
        if (increment(first(at), -1, 1)) { pc = target; clock += 2; } continue; // DBNZ
      case 0x2e: pc += 3;
        if (a != read(direct(first(at)), 2)) { pc = jump(pc, at + 2); clock += 2; } continue; // CBNE
      case 0xde: pc += 3;
        if (a != read(direct(first(at) + x), 2)) { pc = jump(pc, at + 2); clock += 2; } continue;
      // BBS
      case 0x03: case 0x23: case 0x43: case 0x63: case 0x83: case 0xa3: case 0xc3: case 0xe3:
        pc += 3;
        if (hasBit(first(at), opcode >> 5)) { pc = jump(pc, at + 2); clock += 2; } continue;
      // BBC
      case 0x13: case 0x33: case 0x53: case 0x73: case 0x93: case 0xb3: case 0xd3: case 0xf3:
        pc += 3;
        if (!hasBit(first(at), opcode >> 5)) { pc = jump(pc, at + 2); clock += 2; } continue;
    }

    // The instructions that leave the switch are mostly followed by BCC, BCS, BNE or BEQ. Taking
    // it here saves a dispatch, the dearest part of an instruction.
    const next = peek(pc);
    if ((next & ~(TESTS_ZERO | TAKEN_IF_SET)) != BCC) continue;
    if (clock >= cpu.deadline) break;
    if (isFetchTrapped(pc)) break;
    pc += 2;
    clock += 2;
    const flag = select(i32(isZero(nz)), cpu.carry, next & TESTS_ZERO);
    if (flag * TAKEN_IF_SET == (next & TAKEN_IF_SET)) {
      pc = jump(pc, pc - 1);
      clock += 2;
    }
  }

  cpu.clock = clock;
  registers.pc = <u16>pc;
  registers.a = <u8>a;
  registers.x = <u8>x;
  registers.y = <u8>y;
  registers.psw = <u8>packStatus(nz);
}
