import type { Digest, Files } from '../../host/host.ts';
import { isIP } from '../../model/address.ts';
import type { Evidence, Sourced } from '../../model/evidence.ts';
import { linesOf } from '../system/kernel-files.ts';
import { parseJson } from './syntax/json.ts';
import { anyCase, at, type ConfigNode, textOf } from './syntax/node.ts';

/** IPv4 addresses that host-local hands out. */
export interface AddressRange {
  /** As in `10.244.1.0/24`. */
  subnet: string;
  start?: string;
  end?: string;
  gateway?: string;
  source?: Evidence;
}

export interface CniSettings {
  /** Absent where the file leaves the runtime a choice. */
  version?: Sourced<string>;
  /** The bridge that gets the pods' gateway address. */
  bridge?: { name: string; replacesAddress: boolean };
  /** A pod needs an address from one of these. */
  ranges: AddressRange[];
  leaseDirectory: string;
  /** As they are written for host-local, where the main plugin passes them on unchanged. */
  subnets?: Required<Sourced<string>>[];
}

const STANDARD_PLUGINS = ['bridge', 'ptp', 'macvlan', 'ipvlan'];

const field = (node: ConfigNode | undefined, ...keys: string[]): ConfigNode | undefined => at(node, keys, anyCase);

/** How a network addresses its pods. The file may hold tokens, even on the same line, so no line is quoted. */
export const cniSettings: Digest<string, CniSettings> = {
  id: 'cni-settings',
  compute(files, path) {
    const { root } = parseJson(path, files.read(path).text ?? '');
    const main = field(root, 'plugins')?.items?.[0] ?? root;
    const type = textOf(field(main, 'type')).value;
    const bridge = type === 'flannel' ? field(main, 'delegate') : main;
    const isOn = (key: string): boolean => field(bridge, key)?.value === true;
    const isBridge =
      type === 'flannel' ? textOf(field(bridge, 'type'), 'bridge').value === 'bridge' : type === 'bridge';
    const isGateway =
      isOn('isGateway') || isOn('isDefaultGateway') || (type === 'flannel' && !field(bridge, 'isGateway'));
    const ipam = field(main, 'ipam');
    const version = textOf(field(root, 'cniVersion'));
    const name = textOf(field(bridge, 'bridge'), 'cni0').value;
    return {
      version:
        version.source && !field(root, 'cniVersions')
          ? { value: version.value, source: { path, line: version.source.line } }
          : undefined,
      bridge:
        isBridge && isGateway && !field(bridge, 'vlan') ? { name, replacesAddress: isOn('forceAddress') } : undefined,
      subnets: STANDARD_PLUGINS.includes(type)
        ? writtenRanges(ipam)
            .flat()
            .map(({ subnet, source }) => ({ value: subnet, source }))
        : [],
      ranges: type === 'flannel' ? flannelRanges(files, main) : hostLocalRanges(ipam),
      leaseDirectory: `${textOf(field(ipam, 'dataDir'), '/var/lib/cni/networks').value}/${textOf(field(root, 'name')).value}`,
    };
  },
};

type WrittenRange = AddressRange & { source: Evidence };

function writtenRanges(ipam: ConfigNode | undefined): WrittenRange[][] {
  if (textOf(field(ipam, 'type')).value !== 'host-local') return [];
  const rangeOf = (node: ConfigNode | undefined): WrittenRange[] => {
    const { value: subnet, source } = textOf(field(node, 'subnet'));
    const [start, end, gateway] = ['rangeStart', 'rangeEnd', 'gateway'].map(
      (key) => textOf(field(node, key)).value || undefined,
    );
    return source ? [{ subnet, start, end, gateway, source: { path: source.path, line: source.line } }] : [];
  };
  const sets = [[ipam], ...(field(ipam, 'ranges')?.items ?? []).map(({ items = [] }) => items)];
  return sets.map((set) => set.flatMap(rangeOf));
}

function hostLocalRanges(ipam: ConfigNode | undefined): AddressRange[] {
  const sets = writtenRanges(ipam).map((set) => set.filter(({ subnet }) => isSubnet(subnet)));
  return sets.find((set) => set.length > 0) ?? [];
}

function flannelRanges(files: Files, plugin: ConfigNode | undefined): AddressRange[] {
  const path = textOf(field(plugin, 'subnetFile'), '/run/flannel/subnet.env').value;
  return linesOf(path, files.read(path).text).flatMap((source) => {
    const subnet = /^FLANNEL_SUBNET=(\S+)$/.exec(source.text)?.[1] ?? '';
    return isSubnet(subnet) ? [{ subnet, source }] : [];
  });
}

function isSubnet(text: string): boolean {
  return isIP(/^(.*)\/(?:[12]?\d|30)$/.exec(text)?.[1] ?? '') === 4;
}
