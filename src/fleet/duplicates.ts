import type { HostIdentity } from '../model/report.ts';
import { groupedBy } from './grouped.ts';

export interface Duplicate {
  field: 'name' | 'machineId' | 'productUuid';
  value: string;
  status: 'fail' | 'warn';
  summary: string;
  hosts: string[];
  message: string;
  fix: string;
}

const MUST_BE_UNIQUE: readonly (Omit<Duplicate, 'value' | 'summary' | 'hosts'> & { noun: string })[] = [
  {
    field: 'name',
    noun: 'host name',
    status: 'fail',
    message:
      'Unless --hostname-override or a cloud provider names the nodes, in one cluster their kubelets will claim the same Node object.',
    fix: 'Give each host a name of its own with hostnamectl set-hostname, before it joins. If these are one host, leave out all but one.',
  },
  {
    field: 'machineId',
    noun: 'machine id',
    status: 'warn',
    message:
      'They are clones of one image. DHCP client ids and the MAC addresses of virtual links derive from this id, so they can collide.',
    fix: 'On all but one, remove /etc/machine-id and /var/lib/dbus/machine-id, run systemd-machine-id-setup, and reboot. Empty /etc/machine-id in the image.',
  },
  {
    field: 'productUuid',
    noun: 'product UUID',
    status: 'warn',
    message:
      'Cloud providers and some network and storage plugins tell nodes apart by this UUID, and kubeadm requires it to be unique.',
    fix: 'Give each machine its own SMBIOS UUID, in the hypervisor or the firmware.',
  },
];

/** What stands in for a value that the agent could not read, or that the host has yet to get. */
const NO_VALUE = new Set(['', 'unknown', 'uninitialized', 'not settable', 'not present']);

export function findDuplicates(hosts: readonly { host: string; identity: HostIdentity }[]): Duplicate[] {
  return MUST_BE_UNIQUE.flatMap(({ field, noun, status, message, fix }) => {
    // The kubelet lowers the case of its node's name, and kernels differ in how they print a UUID.
    const values = hosts.map(({ host, identity }) => ({ host, value: identity[field]?.trim().toLowerCase() ?? '' }));
    return groupedBy(values, ({ value }) => value)
      .filter((group) => group.length > 1 && !NO_VALUE.has(group[0].value))
      .map((group) => {
        const [{ value }] = group;
        const summary = `duplicate ${noun} ${value}`;
        return { field, value, status, summary, hosts: group.map(({ host }) => host), message, fix };
      });
  });
}
