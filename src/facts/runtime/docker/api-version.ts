import { type Version, type VersionRange, within } from '../../../model/version.ts';
import type { Fault } from '../fault.ts';
import type { Docker } from './config.ts';

/** These take no client below API 1.44, unless they are told to. 29.3 went back to 1.40. */
const STRICT_DOCKER: VersionRange = { since: '29.0', before: '29.3' };

/** The releases whose Docker client is older than that. */
const OLD_CLIENTS: Readonly<Record<Client['name'], readonly VersionRange[]>> = {
  kubelet: [{ before: '1.24' }],
  'cri-dockerd': [{ before: '0.3.12' }, { since: '0.3.13', before: '0.3.16' }],
};

/** What calls Docker's API: cri-dockerd, or the kubelet's own dockershim. */
interface Client {
  name: 'kubelet' | 'cri-dockerd';
  version: Version;
}

export function apiVersionFaults({ version, values, launch, file }: Docker, client: Client): Fault[] {
  const isLowered = values('min-api-version').length > 0 || launch.environment.get('DOCKER_MIN_API_VERSION')?.value;
  if (!version || !within(version, STRICT_DOCKER) || isLowered) return [];
  if (!OLD_CLIENTS[client.name].some((range) => within(client.version, range))) return [];
  const name = `${client.name} ${client.version.text}`;
  const upgrade = client.name === 'kubelet' ? 'Docker to 29.3' : 'cri-dockerd to 0.3.16';
  return [
    {
      stops: 'cri',
      summary: `Docker ${version.text} does not fit ${name}`,
      message: `The kubelet will exit at start: Docker ${version.text} takes only API 1.44 or later, and tells ${name} that its "client version is too old".`,
      evidence: [{ path: launch.program.path ?? launch.program.name }],
      fix: `Upgrade ${upgrade} or later. Or add "min-api-version": "1.24" to ${file.value}, and restart Docker.`,
    },
  ];
}
