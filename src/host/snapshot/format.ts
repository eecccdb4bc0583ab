import { createHash } from 'node:crypto';
import * as v from 'valibot';
import { UsageError } from '../../model/errors.ts';
import { fileKind } from '../../model/file-kind.ts';

export const SNAPSHOT_KIND = 'kubelet-preflight-snapshot';
export const SNAPSHOT_FORMAT_VERSION = 1;

const names = v.array(v.string());
const gap = v.object({ gap: v.picklist(['cannot-look', 'not-captured', 'not-applicable']), reason: v.string() });

/** By the first word of an answer's key. Digests and probes have shapes of their own. */
const VALUES: Readonly<Record<string, v.GenericSchema>> = {
  stat: v.object({ type: v.string(), realPath: v.string() }),
  link: v.optional(v.string()),
  read: v.union([v.object({ text: v.string() }), v.object({ missing: v.boolean(), problem: v.string() })]),
  list: names,
};

const schema = v.object({
  kind: v.literal(SNAPSHOT_KIND),
  formatVersion: v.literal(SNAPSHOT_FORMAT_VERSION),
  agentVersion: v.string(),
  time: v.pipe(v.string(), v.isoTimestamp()),
  live: v.boolean(),
  settings: v.object({
    assume: v.record(v.string(), v.string()),
    installed: v.optional(v.record(v.string(), v.string())),
    binDir: v.optional(v.string()),
    apiServer: v.optional(v.string()),
    skip: names,
    warnOnly: names,
    extraPrograms: names,
    extraDnsNames: names,
    dnsTimeoutMs: v.number(),
  }),
  checksum: v.optional(v.string()),
  answers: v.record(v.string(), v.union([gap, v.strictObject({ value: v.optional(v.unknown()) })])),
});

export type Snapshot = v.InferOutput<typeof schema>;
export type StoredAnswer = Snapshot['answers'][string];

export function answerLines(answers: Snapshot['answers']): string[] {
  return Object.entries(answers)
    .map(([key, answer]) => `${JSON.stringify(key)}:${JSON.stringify(answer)}`)
    .sort();
}

export function checksumOf(lines: readonly string[]): string {
  return createHash('sha256').update(lines.join('\n')).digest('hex');
}

/** People may edit a snapshot before they share it, so this alone is no reason to refuse one. */
export function wasEdited({ checksum, answers }: Snapshot): boolean {
  return checksum !== undefined && checksum !== checksumOf(answerLines(answers));
}

export function parseSnapshot(path: string, text: string): Snapshot {
  const damaged = (reason: string): UsageError => new UsageError(`${path} is damaged or is no snapshot: ${reason}`);
  const refused = (reason: string): UsageError => {
    const kind = text.includes(SNAPSHOT_KIND) ? undefined : fileKind(text);
    return kind
      ? new UsageError(`${path} is ${kind}, and no snapshot: \`kubelet-preflight snapshot\` makes one`)
      : damaged(reason);
  };
  let data: Partial<Record<keyof Snapshot, unknown>> | null;
  try {
    data = JSON.parse(text);
  } catch {
    throw refused('it is not complete JSON');
  }
  if (data?.kind !== SNAPSHOT_KIND) throw refused(`its "kind" is not ${SNAPSHOT_KIND}`);
  if (Number(data.formatVersion) > SNAPSHOT_FORMAT_VERSION) {
    throw new UsageError(`${path} has format version ${data.formatVersion}, which needs a newer kubelet-preflight`);
  }
  const { success, output, issues } = v.safeParse(schema, data, { abortEarly: true });
  if (!success) throw damaged(`${v.getDotPath(issues[0])} is missing or wrong`);
  for (const [key, answer] of Object.entries(output.answers)) {
    const shape = VALUES[key.split(' ', 1)[0] ?? ''];
    if (shape && !('gap' in answer) && !v.is(shape, answer.value)) throw damaged(`the answer to "${key}" is wrong`);
  }
  return output;
}
