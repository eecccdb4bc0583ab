import type { Resolver } from '../../facts/dns/resolver.ts';

/** Where this host's name servers are set, to follow "Set them ". */
export function whereServersAreSet({ conf, linkTarget, networkManager, resolved }: Resolver): string {
  if (networkManager && (conf.generated || linkTarget || conf.servers.length === 0))
    return 'in DHCP, or with nmcli connection modify CONNECTION ipv4.dns ADDRESS ipv4.ignore-auto-dns yes and then nmcli connection up CONNECTION';
  if (resolved.expected && linkTarget?.startsWith('/run/systemd/resolve/'))
    return 'in DHCP, or with DNS=ADDRESS under [Resolve] in /etc/systemd/resolved.conf and then systemctl restart systemd-resolved';
  if (conf.generated) return `in DHCP or the network settings, from which ${conf.path} is generated`;
  return `with "nameserver ADDRESS" lines in ${conf.path}`;
}
