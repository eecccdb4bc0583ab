import type { Check } from '../src/facts/check.ts';
import apiDns from './api-dns.ts';
import apiServer from './api-server.ts';
import binaries from './binaries.ts';
import bootImage from './boot-image.ts';
import bootstrapProgress from './bootstrap-progress.ts';
import cgroupDriver from './cgroup-driver.ts';
import cgroups from './cgroups.ts';
import checkpoints from './checkpoints.ts';
import clock from './clock.ts';
import cni from './cni.ts';
import containerdOptPath from './containerd-opt-path.ts';
import controlPlaneCertificates from './control-plane-certificates.ts';
import controlPlanePods from './control-plane-pods.ts';
import credentials from './credentials.ts';
import disk from './disk.ts';
import featureGates from './feature-gates.ts';
import firewall from './firewall.ts';
import forwarding from './forwarding.ts';
import hostResources from './host-resources.ts';
import hostTools from './host-tools.ts';
import ignitionCertificates from './ignition-certificates.ts';
import inotify from './inotify.ts';
import join from './join.ts';
import kernel from './kernel.ts';
import kernelDefaults from './kernel-defaults.ts';
import kubeletConfig from './kubelet-config.ts';
import kubeletFlags from './kubelet-flags.ts';
import kubeletHealth from './kubelet-health.ts';
import nodeIp from './node-ip.ts';
import nodeLabels from './node-labels.ts';
import nodeName from './node-name.ts';
import nodeNetwork from './node-network.ts';
import pendingRestart from './pending-restart.ts';
import planDns from './plan-dns.ts';
import planMirrors from './plan-mirrors.ts';
import planPorts from './plan-ports.ts';
import planReverseDns from './plan-reverse-dns.ts';
import planWildcard from './plan-wildcard.ts';
import ports from './ports.ts';
import proxy from './proxy.ts';
import pullSecret from './pull-secret.ts';
import registration from './registration.ts';
import registries from './registries.ts';
import releasePivot from './release-pivot.ts';
import reservations from './reservations.ts';
import resolvConf from './resolv-conf.ts';
import runtimeConfig from './runtime-config.ts';
import runtimeEndpoint from './runtime-endpoint.ts';
import runtimeHealth from './runtime-health.ts';
import runtimeVersion from './runtime-version.ts';
import staticPods from './static-pods.ts';
import swap from './swap.ts';
import trialPod from './trial-pod.ts';
import units from './units.ts';

/** In the order of a report: from the OS image, through the units and the runtime, to the cluster. */
export const builtInChecks: readonly Check[] = [
  releasePivot,
  units,
  binaries,
  containerdOptPath,
  cgroupDriver,
  runtimeEndpoint,
  runtimeConfig,
  runtimeVersion,
  runtimeHealth,
  trialPod,
  registries,
  kubeletFlags,
  kubeletConfig,
  featureGates,
  nodeLabels,
  credentials,
  swap,
  cgroups,
  kernel,
  kernelDefaults,
  reservations,
  checkpoints,
  resolvConf,
  nodeName,
  nodeIp,
  nodeNetwork,
  ports,
  disk,
  inotify,
  hostTools,
  hostResources,
  forwarding,
  firewall,
  cni,
  clock,
  staticPods,
  controlPlaneCertificates,
  controlPlanePods,
  proxy,
  apiDns,
  apiServer,
  registration,
  join,
  pendingRestart,
  kubeletHealth,
  pullSecret,
  bootImage,
  ignitionCertificates,
  bootstrapProgress,
  planDns,
  planReverseDns,
  planWildcard,
  planPorts,
  planMirrors,
];
