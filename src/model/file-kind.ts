import { isRecord } from './yaml.ts';

/** Enough for the keys that tell a file's kind, however much follows them. */
const HEAD = 256 * 1024;

/** Bytes that are not UTF-8 reach these as U+FFFD. */
const BY_START: readonly [RegExp, string][] = [
  // biome-ignore lint/suspicious/noControlCharactersInRegex: gzip's magic number
  [/^\x1f\uFFFD\x08/, 'a gzip archive'],
  [/^\x7fELF/, 'a program'],
  [/^\s*<(?:!doctype html|html)/i, 'a web page'],
  [/^\s*-----BEGIN /, 'a PEM file'],
  [/^#cloud-config/, 'a cloud-init config'],
  [/^#!/, 'a script'],
  [/^eyJpZ25pdGlvbiI6/, 'an Ignition config in base64'],
];

const BY_KIND: ReadonlyMap<string, string> = new Map([
  ['kubelet-preflight-snapshot', 'a snapshot of kubelet-preflight'],
  ['AgentConfig', 'an agent-config.yaml'],
  ['Config', 'a kubeconfig'],
]);

/** The first whose keys are all at the top wins. */
const BY_KEYS: readonly [string[], string][] = [
  [['variant', 'version'], 'a Butane file'],
  [['ignition'], 'an Ignition config'],
  [['baseDomain'], 'an install-config.yaml'],
  [['rendezvousIP'], 'an agent-config.yaml'],
  [['formatVersion', 'hosts'], 'a fleet summary of kubelet-preflight'],
  [['formatVersion', 'checks'], 'a report of kubelet-preflight'],
  [['auths'], 'a pull secret'],
  [['clusterName', 'infraID'], "the installer's metadata.json"],
];

/** What a file is, as in "a MachineConfig", for the message that refuses it. It quotes nothing but a `kind`. */
export function fileKind(text: string): string | undefined {
  const head = text.slice(0, HEAD).replace(/^\uFEFF/, '');
  const byStart = BY_START.find(([pattern]) => pattern.test(head))?.[1];
  if (byStart) return byStart;
  const top = topLevel(text, head);
  const kind = String(top.get('kind'));
  if (BY_KIND.has(kind)) return BY_KIND.get(kind);
  if (/^[A-Z][A-Za-z]{1,40}$/.test(kind)) return `${/^[AEIOU]/.test(kind) ? 'an' : 'a'} ${kind}`;
  return BY_KEYS.find(([keys]) => keys.every((key) => top.has(key)))?.[1];
}

function topLevel(text: string, head: string): ReadonlyMap<string, unknown> {
  try {
    const data: unknown = JSON.parse(text.replace(/^\uFEFF/, ''));
    const entries = Object.entries(isRecord(data) ? data : {});
    return new Map(entries.map(([key, value]) => [key, typeof value === 'string' ? value : '']));
  } catch {
    const lines = [...head.matchAll(/^["']?(\w+)["']?:[ \t]*["']?([\w-]*)/gm)];
    return new Map(lines.reverse().map(([, key = '', value]) => [key, value]));
  }
}
