import type { Docker } from '../../../facts/runtime/docker/config.ts';
import { dockerHas } from '../../../facts/runtime/docker/releases.ts';
import type { Problem } from '../../../model/problem.ts';
import { type Releases, type Version, within } from '../../../model/version.ts';

/** The releases whose Docker client is older than API 1.44. */
const OLD_CLIENTS: Readonly<Record<Client['name'], Releases>> = {
  kubelet: { before: '1.24' },
  'cri-dockerd': [{ before: '0.3.12' }, { since: '0.3.13', before: '0.3.16' }],
};

/** What calls Docker's API: cri-dockerd, or the kubelet's own dockershim. */
interface Client {
  name: 'kubelet' | 'cri-dockerd';
  version: Version;
}

export function apiVersionFaults({ version, values, launch, file }: Docker, client: Client): Problem[] {
  const isLowered = values('min-api-version').length > 0 || launch.environment.get('DOCKER_MIN_API_VERSION')?.value;
  if (!version || !dockerHas({ version }, 'refusesOldClients') || isLowered) return [];
  if (!within(client.version, OLD_CLIENTS[client.name])) return [];
  const name = `${client.name} ${client.version.text}`;
  const upgrade = client.name === 'kubelet' ? 'Docker to 29.3' : 'cri-dockerd to 0.3.16';
  return [
    {
      cause: 'docker-api-mismatch',
      stops: 'kubelet',
      summary: `Docker ${version.text} does not fit ${name}`,
      message: `The kubelet will exit at start: Docker ${version.text} takes only API 1.44 or later, and tells ${name} that its "client version is too old".`,
      evidence: [{ path: launch.program.path ?? launch.program.name }],
      fix: {
        text: `Upgrade ${upgrade} or later.`,
        alternatives: [`Add "min-api-version": "1.24" to ${file.value}, and restart Docker.`],
      },
    },
  ];
}
