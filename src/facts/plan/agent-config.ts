import type { Evidence } from '../../model/evidence.ts';
import { clipped } from '../../model/text.ts';
import type { KeyPath, YamlFile } from '../../model/yaml.ts';
import { isAddress } from '../dns/names.ts';
import { listOf, recordOf, textOf } from './yaml-values.ts';

export const AGENT_CONFIG = 'agent-config.yaml';

/** A host of the agent-based installer. */
export interface PlannedHost {
  name: string;
  source: Evidence;
  servers: { address: string; source: Evidence }[];
  /** DHCP or router advertisements may give it name servers too. */
  learnsServers: boolean;
}

export function plannedHosts(path: string, data: unknown, yaml: YamlFile): PlannedHost[] {
  const at = (keys: KeyPath, text: string): Evidence => ({ path, line: yaml.locate(keys).line, text });
  return listOf(recordOf(data).hosts).map((entry, index) => {
    const { hostname, networkConfig } = recordOf(entry);
    const network = recordOf(networkConfig);
    const name = clipped(textOf(hostname), 100) || `host ${index + 1}`;
    const keys = ['hosts', index, 'networkConfig', 'dns-resolver', 'config', 'server'];
    const servers = listOf(recordOf(recordOf(network['dns-resolver']).config).server)
      .map((server, position) => ({ address: textOf(server), position }))
      .filter(({ address }) => isAddress(address))
      .map(({ address, position }) => ({ address, source: at([...keys, position], `- ${address}`) }));
    const stacks = listOf(network.interfaces).flatMap((one) => [recordOf(one).ipv4, recordOf(one).ipv6].map(recordOf));
    const isStatic = stacks.some((one) => listOf(one.address).length > 0 || 'auto-dns' in one) || servers.length > 0;
    return {
      name,
      source: at(['hosts', index], name),
      servers,
      learnsServers: !isStatic || stacks.some(learnsServers),
    };
  });
}

function learnsServers(stack: Record<string, unknown>): boolean {
  const isOn = (key: string): boolean => /^(?:true|yes|on|y|1)$/i.test(String(stack[key]));
  const isOff = (key: string): boolean => key in stack && !isOn(key);
  return (isOn('dhcp') || isOn('autoconf')) && !isOff('enabled') && !isOff('auto-dns');
}
