import type { Sourced } from '../../model/evidence.ts';
import type { Problem } from '../../model/problem.ts';
import { atLeast, type Version } from '../../model/version.ts';

/** From it the kubelet lists services by spec.clusterIP, which older servers refuse. Without services it starts no pod. */
const SELECTS_BY_CLUSTER_IP = '1.31';

/**
 * Skew that Kubernetes does not support is a warning, unless it is known to break. For a kubelet that is only planned
 * it always is: an upgrade starts with the control plane, which need not have had its turn yet.
 */
export function skewProblems(
  kubelet: Version | undefined,
  server: Sourced<Version> | undefined,
  isPlanned = false,
): Problem[] {
  if (kubelet?.major !== 1 || server?.value.major !== 1) return [];
  const { value: api, source } = server;
  const versions = isPlanned
    ? `After the upgrade the kubelet is ${kubelet.text}, and today its API server is ${api.text}`
    : `The kubelet is ${kubelet.text} and its API server is ${api.text}`;
  const shared = { cause: 'version-skew', evidence: [source], transient: false } as const;
  if (kubelet.minor > api.minor) {
    const breaks = atLeast(kubelet, SELECTS_BY_CLUSTER_IP) && !atLeast(api, SELECTS_BY_CLUSTER_IP);
    const outcome = breaks
      ? 'That server refuses the way in which this kubelet lists services, so the node goes Ready and starts no pod from it'
      : 'Kubernetes does not support a kubelet that is newer than its API server';
    const message = `${versions}. ${outcome}.`;
    if (isPlanned) {
      const fix = `Upgrade every API server to 1.${kubelet.minor} before this kubelet.`;
      return [{ ...shared, summary: 'the control plane must be upgraded first', message, fix }];
    }
    return [
      {
        ...shared,
        stops: breaks ? 'cluster' : undefined,
        summary: 'the kubelet is newer than its API server',
        message,
        fix: {
          text: `Install kubelet 1.${api.minor}, and hold its package at that version.`,
          alternatives: ['Upgrade the control plane first, one minor version at a time.'],
        },
      },
    ];
  }
  const allowed = atLeast(kubelet, '1.25') ? 3 : 2;
  if (api.minor - kubelet.minor <= allowed) return [];
  return [
    {
      ...shared,
      summary: 'the kubelet is too old for its API server',
      message: `${versions}. Kubernetes supports this kubelet with a server that is at most ${allowed} minor versions newer.`,
      fix: `Drain the node, and upgrade its kubelet to 1.${api.minor}.`,
    },
  ];
}
