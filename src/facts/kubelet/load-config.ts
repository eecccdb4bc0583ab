import { isUtf8 } from 'node:buffer';
import type { Digest, Host } from '../../host/host.ts';
import { LIMITS } from '../../model/limits.ts';
import type { Version } from '../../model/version.ts';
import { type ConfigFile, decodeConfig, emptyConfig } from './config-file.ts';
import { isJson } from './syntax/go-yaml.ts';

const holdsUtf8: Digest<string, boolean> = {
  id: 'holds-utf8',
  compute: (files, path) => isUtf8(files.readBytes(path, 0, LIMITS.fileBytes)),
};

/** The kubelet's YAML parser reads UTF-16 that starts with a byte order mark, as Windows PowerShell writes it. */
const utf16Text: Digest<string, string | null> = {
  id: 'utf16-text',
  compute(files, path) {
    const bytes = files.readBytes(path, 0, LIMITS.fileBytes);
    if (bytes.length % 2 === 1) return null;
    const text = (bytes[0] === 0xfe ? Buffer.from(bytes).swap16() : bytes).toString('utf16le');
    return text.startsWith('\uFEFF') ? text : null;
  },
};

/** A config file or drop-in, from its bytes to its fields. */
export function loadConfig(host: Host, path: string, dropIn: boolean, version: Version | undefined): ConfigFile {
  const read = host.read(path);
  if (read.text === undefined) {
    const kind = read.missing ? 'missing' : 'unreadable';
    return emptyConfig(path, dropIn, { kind, problem: read.problem, source: { path } });
  }
  const badByte = read.text.indexOf('\uFFFD');
  if (badByte === -1 || isJson(read.text) || host.digest(holdsUtf8, path))
    return decodeConfig(path, read.text, dropIn, version);
  const wide = badByte === 0 ? host.digest(utf16Text, path) : null;
  if (wide !== null) return { ...decodeConfig(path, wide, dropIn, version), utf16: true };
  const source = { path, line: read.text.slice(0, badByte).split('\n').length };
  return emptyConfig(path, dropIn, { kind: 'encoding', problem: 'cannot be parsed: it is not valid UTF-8', source });
}
