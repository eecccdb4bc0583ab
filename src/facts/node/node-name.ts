import { posix } from 'node:path';
import { ifCaptured } from '../../host/host.ts';
import { CannotLook, NotApplicable } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';
import type { Fact } from '../fact.ts';
import { flagPath } from '../kubelet/inputs.ts';
import { runsFirst } from '../launch/preparations.ts';
import { pemFile, validityAt } from '../system/certificates.ts';
import { optionalLines } from '../system/kernel-files.ts';
import { thisNode } from './this-node.ts';

export interface Name {
  /** In lower case, as the kubelet uses it. */
  name: string;
  source?: Evidence;
}

export interface NodeName extends Name {
  overridden: boolean;
  /** The name after the next boot, where that is another. */
  atBoot?: Name;
}

const RUNNING_NAME = '/proc/sys/kernel/hostname';

export const nodeName: Fact<NodeName> = async ({ host, get }) => {
  const { kubelet } = await get(thisNode);
  const provider = kubelet.flag('cloud-provider')?.value;
  if (provider && provider !== 'external') throw new NotApplicable(`the cloud provider ${provider} names the node`);
  const override = kubelet.flag('hostname-override');
  if (override?.value) return { name: override.value.trim().toLowerCase(), source: override.source, overridden: true };
  if (runsFirst(kubelet.launch, 'hostnamectl') || runsFirst(kubelet.launch, 'hostname', /^[^-]/)) {
    throw new CannotLook("the kubelet's unit sets the host name as it starts");
  }
  // A copy of /proc may hold files of no bytes, but only an empty name gives a line end alone.
  if (ifCaptured(() => host.read(RUNNING_NAME).text) === '\n')
    return { name: '', source: { path: RUNNING_NAME }, overridden: false };
  const [running, saved] = [RUNNING_NAME, '/etc/hostname'].map((path) => {
    const [source] = optionalLines(host, path);
    return source && { name: source.text.toLowerCase(), source };
  });
  // systemd drops what is not valid in a host name from the saved one, and DHCP may replace localhost.
  const next = saved && { ...saved, name: saved.name.replace(/[^a-z0-9.-]|\.$/g, '') };
  const current = running ?? next;
  if (!current) throw new CannotLook('the host name was not captured');
  const changes = next && ![next.name, saved?.name].includes(current.name) && !next.name.startsWith('localhost');
  return { ...current, overridden: false, atBoot: changes ? next : undefined };
};

/** The node that the kubelet's current client certificate lets it act as. */
export const certifiedName: Fact<Name | undefined> = async ({ host, get }) => {
  const { kubelet, stage } = await get(thisNode);
  if (stage !== 'joined' || !kubelet.get('rotateCertificates').value) return undefined;
  const path = posix.join(flagPath(kubelet, 'cert-dir') ?? '/var/lib/kubelet/pki', 'kubelet-client-current.pem');
  const file = host.digest(pemFile, path);
  const certificate = 'certificates' in file ? file.certificates?.[0] : undefined;
  const name = /^system:node:(.+)/.exec(certificate?.commonName ?? '')?.[1];
  if (!certificate || !name || validityAt(certificate, host.now()) !== 'valid') return undefined;
  // Only a certificate that the cluster issued says what the cluster calls this node.
  if (certificate.issuer === certificate.subject) return undefined;
  return { name, source: { path, text: `CN=system:node:${name}` } };
};
