// What the agent asks an API server, and the little that it keeps of each answer.
import { redact } from '../../model/redact.ts';
import { clipped } from '../../model/text.ts';
import { fieldOf, isRecord, textAt } from '../../model/yaml.ts';
import type { Question } from './api-client.ts';

function listAt(value: unknown, ...keys: string[]): unknown[] {
  const found = fieldOf(value, ...keys);
  return Array.isArray(found) ? found : [];
}

const shownAt = (value: unknown, ...keys: string[]): string => clipped(redact(textAt(value, ...keys)), 400);
const timeAt = (value: unknown, ...keys: string[]): number | undefined =>
  Date.parse(textAt(value, ...keys)) || undefined;

export const VERSION: Question<string> = { path: '/version', read: (body) => shownAt(body, 'gitVersion') };

/** The names of the server's own checks that fail. */
export const HEALTH: Question<string[]> = {
  path: '/healthz',
  read: (body) => (typeof body === 'string' ? (body.match(/(?<=^\[-\])[\w/-]{1,80}/gm) ?? []).slice(0, 5) : []),
};

export interface Condition {
  type: string;
  status: string;
  reason: string;
  message: string;
  since?: number;
}

export interface NodeObject {
  conditions: Condition[];
  /** The keys of the taints that keep pods away. */
  taints: string[];
  cordoned: boolean;
  bootId: string;
}

function conditionsOf(item: unknown): Condition[] {
  return listAt(item, 'status', 'conditions')
    .slice(0, 50)
    .map((one) => ({
      type: shownAt(one, 'type'),
      status: shownAt(one, 'status'),
      reason: shownAt(one, 'reason'),
      message: shownAt(one, 'message'),
      since: timeAt(one, 'lastTransitionTime'),
    }));
}

export function nodeNamed(name: string): Question<NodeObject> {
  return {
    path: `/api/v1/nodes/${encodeURIComponent(name)}`,
    read: (body, status) =>
      status === 200 && isRecord(body)
        ? {
            conditions: conditionsOf(body),
            taints: listAt(body, 'spec', 'taints')
              .slice(0, 50)
              .map((taint) => shownAt(taint, 'key')),
            cordoned: fieldOf(body, 'spec', 'unschedulable') === true,
            bootId: shownAt(body, 'status', 'nodeInfo', 'bootID'),
          }
        : undefined,
  };
}

export type Purpose = 'client' | 'serving';

export interface SigningRequest {
  name: string;
  state: 'pending' | 'approved' | 'issued' | 'denied' | 'failed';
  /** Why it was denied, or failed. */
  message?: string;
  /** When the oldest of the requests that have been in this state since was made. */
  since: number;
}

const SIGNERS = { client: 'kubernetes.io/kube-apiserver-client-kubelet', serving: 'kubernetes.io/kubelet-serving' };

/** A node's newest certificate signing request. */
export function newestRequest(node: string, purpose: Purpose): Question<SigningRequest> {
  const selector = encodeURIComponent(`spec.signerName=${SIGNERS[purpose]}`);
  return {
    path: `/apis/certificates.k8s.io/v1/certificatesigningrequests?fieldSelector=${selector}&limit=1000`,
    read(body) {
      // The newest may be on a later page.
      if (textAt(body, 'metadata', 'continue')) return undefined;
      const requests = listAt(body, 'items')
        .filter((item) => textAt(item, 'spec', 'signerName') === SIGNERS[purpose] && isFrom(item, node))
        .map(describeRequest)
        .toSorted((a, b) => b.since - a.since);
      const [newest] = requests;
      // A kubelet that waits in vain asks again every 15 minutes.
      const end = requests.findIndex(({ state }) => state !== newest?.state);
      return newest && { ...newest, since: requests.at(end < 0 ? -1 : end - 1)?.since ?? newest.since };
    },
  };
}

/** A first request is made as the bootstrap user, so only its subject names the node. DER puts the length before it. */
function isFrom(item: unknown, node: string): boolean {
  const user = `system:node:${node}`;
  const pem = Buffer.from(textAt(item, 'spec', 'request'), 'base64').toString();
  const der = Buffer.from(pem.replace(/^-----.*/gm, ''), 'base64');
  return (
    textAt(item, 'spec', 'username') === user ||
    der.includes(Buffer.concat([Buffer.of(user.length), Buffer.from(user)]))
  );
}

function describeRequest(item: unknown): SigningRequest {
  const conditions = conditionsOf(item);
  const has = (type: string): Condition | undefined => conditions.find((one) => one.type === type);
  const refusal = has('Denied') ?? has('Failed');
  const granted = textAt(item, 'status', 'certificate') ? 'issued' : has('Approved') ? 'approved' : 'pending';
  return {
    name: shownAt(item, 'metadata', 'name'),
    state: refusal ? (has('Denied') ? 'denied' : 'failed') : granted,
    message: refusal?.message || refusal?.reason,
    since: timeAt(item, 'metadata', 'creationTimestamp') ?? 0,
  };
}
