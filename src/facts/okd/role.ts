import { NotApplicable } from '../../model/errors.ts';
import type { Fact } from '../fact.ts';
import { layout } from '../installer/layout.ts';
import { unitNamed } from '../systemd/unit.ts';
import { seen, textOf } from './files.ts';
import { liveMark } from './live-system.ts';

export interface OkdHost {
  /** An arbiter runs etcd and the API's load balancer, so it counts as a master. */
  role: 'bootstrap' | 'master' | 'worker';
  /** It runs from a live ISO or from PXE. */
  live: boolean;
  /** Static pods on the hosts themselves serve api-int, so the name resolves only once a kubelet runs. */
  servesOwnApiName: boolean;
}

const BOOTSTRAP_FILES = [
  '/usr/local/bin/bootkube.sh',
  '/usr/local/bin/release-image-download.sh',
  '/etc/systemd/system/bootkube.service',
];
const INFRASTRUCTURE = '/opt/openshift/manifests/cluster-infrastructure-02-config.yml';
/** A virtual IP, alone or first in a list, or a cloud whose cluster hosts its own DNS. */
const OWN_API_NAME =
  /apiServerInternalIPs?["']?:\s{0,80}[[-]?\s{0,80}["']?[\da-f]{0,4}[.:]|dnsType["']?: ["']?ClusterHosted/;

export const okdHost: Fact<OkdHost> = async ({ host, get }) => {
  if ((await get(layout)) !== 'okd') throw new NotApplicable('not an OKD or OpenShift host');
  const live = (await get(liveMark)) !== undefined;
  const runsCoreDns = seen(host, '/etc/kubernetes/manifests/coredns.yaml');
  if (BOOTSTRAP_FILES.some((path) => seen(host, path))) {
    // The bootstrap's static pods are rendered late, and the installer's manifest is there from the start.
    return { role: 'bootstrap', live, servesOwnApiName: runsCoreDns || plansOwnApiName(textOf(host, INFRASTRUCTURE)) };
  }
  const { settings } = await get(unitNamed('kubelet.service'));
  const master = settings.some(({ value }) =>
    /node-role\.kubernetes\.io\/(?:master|control-plane|arbiter)/.test(value),
  );
  return { role: master ? 'master' : 'worker', live, servesOwnApiName: runsCoreDns };
};

function plansOwnApiName(manifest: string): boolean {
  return OWN_API_NAME.test(manifest) && !/dnsRecordsType["']?: ["']?External/.test(manifest);
}

export const bootstrapHost: Fact<OkdHost> = async ({ get }) => {
  const host = await get(okdHost);
  if (host.role !== 'bootstrap') throw new NotApplicable('not a bootstrap host');
  return host;
};
