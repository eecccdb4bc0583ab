// Writes a modelled host to a folder.
import { chmodSync, mkdirSync, mkdtempSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { followLinks, loadCase } from './cases.ts';
import { certificate } from './certificate.ts';

const ELF_MACHINES = { x86_64: 62, aarch64: 183 };

const scratchRoot = mkdtempSync(join(tmpdir(), 'preflight-'));
process.on('exit', () => rmSync(scratchRoot, { recursive: true, force: true }));

/** A new empty folder, which goes when the test process ends. */
export function scratchFolder() {
  return mkdtempSync(join(scratchRoot, 't'));
}

/** Returns the case, with `root` for its folder and `args` for the options that check it. */
export async function writeCase(spec, root = scratchFolder()) {
  const host = loadCase(spec);
  for (const [name, entry] of host.files) {
    // A link written over a folder hides what the base kept there.
    if (followLinks(host.files, dirname(name)) === dirname(name)) await writeEntry(join(root, name), entry);
  }
  const assumed = Object.entries(host.assume).flatMap(([name, version]) => ['--assume', `${name}=${version}`]);
  return { ...host, root, assumed, args: ['--root', root, ...assumed, ...(host.args ?? [])] };
}

async function writeEntry(target, entry) {
  mkdirSync(entry.dir ? target : dirname(target), { recursive: true });
  if (entry.dir) return;
  if (entry.link !== undefined) return symlinkSync(entry.link, target);
  if (entry.socket) return writeSocket(target);
  const { days, name, group } = entry.certificate ?? {};
  writeFileSync(
    target,
    entry.text ?? (entry.program ? elfProgram(entry.program) : certificate(days, name, name, group)),
  );
  chmodSync(target, entry.mode ?? (entry.program ? '0755' : '0644'));
}

/** A static 64-bit executable with one loadable segment and no code. */
export function elfProgram(architecture) {
  const elf = Buffer.alloc(4096);
  elf.write('\x7fELF\x02\x01\x01', 'latin1');
  const fields = {
    16: 2,
    18: ELF_MACHINES[architecture],
    20: 1,
    32: 64,
    52: 64,
    54: 56,
    56: 1,
    64: 1,
    68: 5,
    96: 4096,
    104: 4096,
  };
  for (const [offset, value] of Object.entries(fields)) elf.writeUInt16LE(value, Number(offset));
  return elf;
}

// A socket's path must be short, and closing a server unlinks it. So it is made elsewhere, and moved.
async function writeSocket(target) {
  const address = join(scratchFolder(), 's');
  const server = createServer();
  await new Promise((resolve) => server.listen(address, resolve));
  renameSync(address, target);
  await new Promise((resolve) => server.close(resolve));
}
