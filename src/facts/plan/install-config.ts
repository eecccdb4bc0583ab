import type { Evidence } from '../../model/evidence.ts';
import { clipped } from '../../model/text.ts';
import type { KeyPath, YamlFile } from '../../model/yaml.ts';
import { isAddress, isDnsName, plainName } from '../dns/names.ts';
import { encodedCertificates, parsePem } from '../system/certificates.ts';
import type { Mirror, ParsedPlan, Plan } from './plan.ts';
import { listOf, recordOf, textOf } from './yaml-values.ts';

const CLOUDS = ['aws', 'azure', 'gcp', 'ibmcloud', 'powervs', 'alibabacloud', 'libvirt'];
export const NEITHER = 'is neither an install-config.yaml nor a master.ign';
const MOST_MIRRORS = 20;

type Locate = (keys: KeyPath, text?: string) => Evidence;

export function fromInstallConfig(path: string, data: unknown, yaml: YamlFile): ParsedPlan {
  const config = recordOf(data);
  const [name, base] = [textOf(recordOf(config.metadata).name).trim(), textOf(config.baseDomain).trim()];
  if (!base && !('pullSecret' in config) && !('platform' in config)) return { refusal: NEITHER };
  if (!base || !name) return { refusal: `has no ${base ? 'metadata.name' : 'baseDomain'}` };
  const domain = plainName(`${name}.${base}`);
  if (!isDnsName(domain))
    return { refusal: `gives the cluster the domain "${clipped(domain, 100)}", which is no DNS name` };

  // The text of a line is never taken from the file, as the pull secret may share it.
  const at: Locate = (keys, text) => ({ path, line: yaml.locate(keys).line, text });
  const mirrors = mirrorsOf(config, at);
  if (mirrors.length > MOST_MIRRORS) return { refusal: `names more than ${MOST_MIRRORS} mirror registries` };
  const bundle = textOf(config.additionalTrustBundle);
  const proxy = recordOf(config.proxy);
  return {
    plan: {
      path,
      domain: { value: domain, source: at(['baseDomain'], `baseDomain: ${base}`) },
      ...platformOf(config),
      mirrors,
      machines: [config.controlPlane, ...listOf(config.compute)].reduce<number>(
        (sum, pool) => sum + (Number(recordOf(pool).replicas) || 0),
        0,
      ),
      trustBundle: bundle
        ? {
            certificates: encodedCertificates(bundle),
            oddity: parsePem(bundle).oddity,
            source: at(['additionalTrustBundle']),
          }
        : undefined,
      noProxy: proxy.httpsProxy ? textOf(proxy.noProxy) : undefined,
    },
  };
}

function platformOf(
  config: Record<string, unknown>,
): Pick<Plan, 'provider' | 'needsInternalName' | 'needsLoadBalancer' | 'vips'> {
  const [name = 'none', value] = Object.entries(recordOf(config.platform))[0] ?? [];
  const platform = recordOf(value);
  const addresses = (...keys: string[]): string[] =>
    keys.flatMap((key) => [platform[key]].flat().map(textOf)).filter(isAddress);
  const vips = {
    api: addresses('apiVIPs', 'apiVIP', 'api_vip'),
    ingress: addresses('ingressVIPs', 'ingressVIP', 'ingress_vip'),
  };
  if (CLOUDS.includes(name)) return { provider: 'cloud', needsInternalName: false, needsLoadBalancer: false, vips };
  // OpenStack has default virtual addresses, and its public names point at floating ones.
  if (vips.api.length > 0 || name === 'openstack') {
    return {
      provider: 'nodes',
      needsInternalName: platform.dnsRecordsType === 'External',
      needsLoadBalancer: recordOf(platform.loadBalancer).type === 'UserManaged',
      vips: name === 'openstack' ? { api: [], ingress: [] } : vips,
    };
  }
  const singleNode = 'bootstrapInPlace' in config || recordOf(config.controlPlane).replicas === 1;
  return { provider: 'user', needsInternalName: true, needsLoadBalancer: !singleNode, vips };
}

function mirrorsOf(config: Record<string, unknown>, at: Locate): Mirror[] {
  const secret = typeof config.pullSecret === 'string' ? config.pullSecret : JSON.stringify(config.pullSecret ?? '');
  const mirrors = new Map<string, Mirror>();
  for (const key of ['imageDigestSources', 'imageContentSources']) {
    for (const [index, entry] of listOf(config[key]).entries()) {
      for (const [position, mirror] of listOf(recordOf(entry).mirrors).entries()) {
        const registry =
          textOf(mirror)
            .replace(/^\w+:\/\//, '')
            .split('/')[0] ?? '';
        if (registry === '' || mirrors.has(registry) || mirrors.size > MOST_MIRRORS) continue;
        const source = at([key, index, 'mirrors', position], `- ${textOf(mirror)}`);
        mirrors.set(registry, {
          registry,
          source,
          inPullSecret: [`${registry}"`, `${registry}/`].some((end) => secret.includes(end)),
        });
      }
    }
  }
  return [...mirrors.values()];
}
