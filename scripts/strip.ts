const SECTION_BYTES = 64;
const [IS_LOADED, TAKES_NO_ROOM] = [0x2, 8];

/**
 * A 64-bit little-endian ELF program without the symbols and debug data that follow what it loads: an eighth of Node.
 * binutils' strip is not on every machine, and takes only its own architecture.
 */
export function stripped(program: Buffer): Buffer {
  const tableAt = Number(program.readBigUInt64LE(40));
  const sections = Array.from({ length: program.readUInt16LE(60) }, (_, index) =>
    Buffer.from(program.subarray(tableAt + index * SECTION_BYTES).subarray(0, SECTION_BYTES)),
  );
  const kept = sections.slice(0, sections.findLastIndex((section) => section.readUInt32LE(8) & IS_LOADED) + 1);
  const names = sections[program.readUInt16LE(62)];
  if (!names || kept.length === 0 || kept.includes(names)) return program;

  const nameBytes = program.subarray(startOf(names), endOf(names));
  const namesAt = Math.max(...kept.map(endOf));
  const newTableAt = Math.ceil((namesAt + nameBytes.length) / 8) * 8;
  names.writeBigUInt64LE(BigInt(namesAt), 24);
  const body = Buffer.concat([program.subarray(0, namesAt), nameBytes], newTableAt);
  body.writeBigUInt64LE(BigInt(newTableAt), 40);
  body.writeUInt16LE(kept.length + 1, 60);
  body.writeUInt16LE(kept.length, 62);
  return Buffer.concat([body, ...kept, names]);
}

function startOf(section: Buffer): number {
  return Number(section.readBigUInt64LE(24));
}

function endOf(section: Buffer): number {
  return startOf(section) + (section.readUInt32LE(4) === TAKES_NO_ROOM ? 0 : Number(section.readBigUInt64LE(32)));
}
