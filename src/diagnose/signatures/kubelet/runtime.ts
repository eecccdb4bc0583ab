import { faults } from '../../signature.ts';
import { STOPS } from './shared.ts';

const NO_SOCKET = {
  check: 'runtime-endpoint',
  summary: "the kubelet cannot reach the runtime's socket",
  fix: "Start the runtime, or set the kubelet's containerRuntimeEndpoint to the socket on which it listens.",
};

/** The kubelet cannot use its runtime. */
export const RUNTIME = faults({ ...STOPS, echoOf: ['os', 'host', 'runtime'] }, [
  {
    says: ['unknown service runtime.v1', 'API is not implemented for endpoint'],
    check: 'runtime-config',
    summary: 'the runtime does not serve the CRI version that the kubelet needs',
    fix: 'Take cri out of disabled_plugins in /etc/containerd/config.toml, and restart containerd. If it is not there, see why the plugin failed (ctr plugins ls), or upgrade: a kubelet from 1.26 needs containerd 1.6.',
  },
  {
    says: ['docker API version is older', 'is too old. Minimum supported API version'],
    also: /kubelet|hyperkube|cri-dockerd|failed to get docker version/i,
    unless: /\b[IW]\d{4} /,
    check: 'runtime-version',
    summary: 'Docker and its client, the kubelet or cri-dockerd, share no API version',
    fix: 'Upgrade the older one; the line says which. From Docker 29 on, "min-api-version": "1.24" in /etc/docker/daemon.json also lets old clients in.',
  },
  {
    says: ['Cannot connect to the Docker daemon', 'failed to get docker version'],
    also: /kubelet|hyperkube|cri-dockerd|\.go:\d/i,
    unless: /\b[IW]\d{4} /,
    check: 'runtime-endpoint',
    summary: 'the kubelet cannot talk to Docker',
    fix: 'Start Docker, or point the kubelet at the runtime that is installed (--container-runtime=remote and --container-runtime-endpoint).',
  },
  {
    says: [
      'validate service connection',
      'unable to determine runtime API version',
      'Connect remote runtime failed',
      'failed to get remote runtime typed version',
      'get remote runtime typed version failed',
      'createTransport failed to connect',
      'Version from runtime service failed',
      'Status from runtime service failed',
    ],
    unless: /kubelet\/(?:plugins|device-plugins)|csi|cadvisor/i,
    curedBy: ['kubelet', 'cri'],
    recurs: true,
    ...NO_SOCKET,
  },
  {
    says: ['dial unix '],
    also: /(?:failed to run Kubelet|"command failed").*dial unix/i,
    ...NO_SOCKET,
  },
]);
