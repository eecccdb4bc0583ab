import type { Sourced } from './evidence.ts';
import type { HostIdentity } from './report.ts';

/** What one daemon will really use. */
export interface ServiceOverview {
  unit: string;
  /** The unit file and its drop-ins, in order. */
  files: string[];
  program?: string;
  version?: string;
  args: Sourced<string>[];
  path?: Sourced<string[]>;
  /** `unset` marks a zero that only stands for the default, as kubeadm writes them. */
  settings: Record<string, Sourced<unknown> & { unset?: true }>;
  /** Why a part of this is missing. */
  gaps: string[];
}

/** The public part of one certificate. Its times are in UTC, as in 2026-01-05T09:30:00Z. */
export interface CertificateOverview {
  use: 'client' | 'server-ca' | 'serving' | 'client-ca' | 'control-plane';
  /** Its own file, or the kubeconfig that holds it. */
  path: string;
  subject: string;
  notBefore: string;
  notAfter: string;
  validity: 'valid' | 'expired' | 'not-yet-valid';
}

/** What ties the node to its cluster, as its files have it. */
export interface ClusterOverview {
  nodeName?: Sourced<string>;
  apiServer?: Sourced<string>;
  /** The network config that the runtime will load. */
  cni?: { path: string; network: string; plugins: string[] };
  certificates: CertificateOverview[];
  /** Why a part of this is missing. */
  gaps: string[];
}

/** The output of the `facts` command. */
export interface NodeOverview {
  formatVersion: 1;
  host: HostIdentity;
  cluster: ClusterOverview;
  kubelet: ServiceOverview;
  runtime?: ServiceOverview;
}
