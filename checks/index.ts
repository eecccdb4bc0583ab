import type { Check } from '../src/facts/check.ts';
import apiDns from './api-dns.ts';
import apiServer from './api-server.ts';
import binaries from './binaries.ts';
import bootImage from './boot-image.ts';
import bootstrapProgress from './bootstrap-progress.ts';
import cgroupDriver from './cgroup-driver.ts';
import checkpoints from './checkpoints.ts';
import clock from './clock.ts';
import containerdOptPath from './containerd-opt-path.ts';
import credentials from './credentials.ts';
import featureGates from './feature-gates.ts';
import ignitionCertificates from './ignition-certificates.ts';
import kubeletConfig from './kubelet-config.ts';
import kubeletFlags from './kubelet-flags.ts';
import nodeLabels from './node-labels.ts';
import proxy from './proxy.ts';
import pullSecret from './pull-secret.ts';
import releasePivot from './release-pivot.ts';
import reservations from './reservations.ts';
import units from './units.ts';

/** In the order of a report: from the OS image, through the units and the runtime, to the cluster. */
export const builtInChecks: readonly Check[] = [
  releasePivot,
  units,
  binaries,
  containerdOptPath,
  cgroupDriver,
  kubeletFlags,
  kubeletConfig,
  featureGates,
  nodeLabels,
  credentials,
  reservations,
  checkpoints,
  clock,
  proxy,
  apiDns,
  apiServer,
  pullSecret,
  bootImage,
  ignitionCertificates,
  bootstrapProgress,
];
