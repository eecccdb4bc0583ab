import { faults } from '../../signature.ts';
import { OF_OTHERS, STOPS } from './shared.ts';

const NO_SOCKET = {
  cause: 'runtime-unreachable',
} as const;

/** The kubelet cannot use its runtime. */
export const RUNTIME = faults({ ...STOPS, echoOf: ['os', 'host', 'runtime'] }, [
  {
    says: ['unknown service runtime.v1', 'API is not implemented for endpoint'],
    cause: 'cri-not-served',
  },
  {
    says: ['docker API version is older', 'is too old. Minimum supported API version'],
    also: /kubelet|hyperkube|cri-dockerd|failed to get docker version/i,
    unless: /\b[IW]\d{4} /,
    cause: 'docker-api-mismatch',
  },
  {
    says: ['Cannot connect to the Docker daemon', 'failed to get docker version'],
    also: /kubelet|hyperkube|cri-dockerd|\.go:\d/i,
    unless: /\b[IW]\d{4} /,
    cause: 'docker-unreachable',
  },
  {
    says: [
      'validate service connection',
      'unable to determine runtime API version',
      'Connect remote runtime failed',
      'failed to get remote runtime typed version',
      'get remote runtime typed version failed',
    ],
    unless: /kubelet\/(?:plugins|device-plugins)|csi|cadvisor/i,
    curedBy: ['kubelet', 'cri'],
    recurs: true,
    ...NO_SOCKET,
  },
  {
    says: ['createTransport failed to connect', 'from runtime service failed', 'Error while dialing'],
    // The same words begin an error about one container, and a gRPC client's error about any server.
    also: /(?:containerd|crio|cri-dockerd|dockershim)\.sock: |\b(?:Version|Status) from runtime service failed/,
    unless: new RegExp(`cadvisor|code = NotFound|${OF_OTHERS.source}`, 'i'),
    failsFrom: { lines: 3 },
    curedBy: ['kubelet', 'cri'],
    recurs: true,
    outage: true,
    ...NO_SOCKET,
  },
  {
    says: ['dial unix '],
    also: /(?:failed to run Kubelet|"command failed").*dial unix/i,
    ...NO_SOCKET,
  },
]);
