import { type Files, ifCaptured } from '../../host/host.ts';
import { NotApplicable } from '../../model/errors.ts';
import type { Evidence } from '../../model/evidence.ts';
import { type Fact, optional } from '../fact.ts';
import { optionalLines } from '../system/kernel-files.ts';
import { unitState } from '../systemd/state.ts';
import { enabledUnits, unitNamed } from '../systemd/unit.ts';
import { thisNode } from './this-node.ts';

export interface Firewall {
  name: 'firewalld' | 'ufw';
  source: Evidence;
  /** The kubelet's port. */
  port: number;
  /** Some saved rule lets that port in, from somewhere. */
  admits: boolean;
}

export const firewalls: Fact<Firewall[]> = async ({ host, get }) => {
  const { kubelet, clustered } = await get(thisNode);
  if (!clustered) throw new NotApplicable('no API server connects to this kubelet');
  const port = kubelet.get<number>('port').value;
  const found: Firewall[] = [];

  const unit = await get(optional(unitNamed('firewalld.service')));
  const isOn =
    unit?.state === 'found' &&
    ((await get(enabledUnits)).has(unit.name) || (await get(optional(unitState(unit.name))))?.active === 'active');
  if (isOn)
    found.push({ name: 'firewalld', source: { path: unit.path ?? '' }, port, admits: firewalldAdmits(host, port) });

  const ufw = optionalLines(host, '/etc/ufw/ufw.conf').find(({ text }) => /^ENABLED=["']?yes/.test(text));
  if (ufw && (await get(enabledUnits)).has('ufw.service'))
    found.push({ name: 'ufw', source: ufw, port, admits: ufwAdmits(host, port) });
  return found;
};

/** `ports` is a list such as `80,10250:10259` or `10250-10259`. */
function covers(ports: string, port: number): boolean {
  return ports.split(',').some((range) => {
    const [first = Number.NaN, last = first] = range.split(/[-:]/).map(Number);
    return first <= port && port <= last;
  });
}

const OPEN_ZONE = /target="ACCEPT"|<service name="(?:kubelet|kube-worker|kube-control-plane(?:-secure)?)"|<accept/;

function firewalldAdmits(files: Files, port: number): boolean {
  if (optionalLines(files, '/etc/firewalld/firewalld.conf').some(({ text }) => text === 'DefaultZone=trusted'))
    return true;
  return ['/etc/firewalld/zones', '/etc/firewalld/services']
    .flatMap((directory) => files.list(directory).map((name) => `${directory}/${name}`))
    .filter((path) => path.endsWith('.xml'))
    .map((path) => files.read(path).text ?? '')
    .some(
      (xml) =>
        OPEN_ZONE.test(xml) || [...xml.matchAll(/ port="([\d-]+)"/g)].some(([, ports = '']) => covers(ports, port)),
    );
}

function ufwAdmits(files: Files, port: number): boolean {
  if (optionalLines(files, '/etc/default/ufw').some(({ text }) => /^DEFAULT_INPUT_POLICY="?ACCEPT/.test(text)))
    return true;
  const rules = ifCaptured(() => files.read('/etc/ufw/user.rules').text) ?? '';
  return [...rules.matchAll(/^### tuple ### allow\S* (?:tcp|any) (\S+) /gm)].some(
    ([, ports = '']) => ports === 'any' || covers(ports, port),
  );
}
