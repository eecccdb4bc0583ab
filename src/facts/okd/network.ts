import { type Digest, ifCaptured } from '../../host/host.ts';
import { NotApplicable } from '../../model/errors.ts';
import { type Evidence, locator, type Sourced } from '../../model/evidence.ts';
import { parseYaml } from '../../model/yaml.ts';
import { type Fact, type FactContext, optional } from '../fact.ts';
import { hostName } from '../system/host-name.ts';
import { environmentOf } from '../systemd/environment.ts';
import { enabledUnits, listSetting, unitNamed } from '../systemd/unit.ts';
import { seen } from './files.ts';
import { okdHost } from './role.ts';

const NODE_IP_UNITS = ['nodeip-configuration.service', 'nodeip-configuration-vsphere-upi.service'];
export const OVS_UNIT = 'ovs-configuration.service';
export const WAIT_UNIT = 'wait-for-node-ip.service';
const NMSTATE_UNIT = 'nmstate-configuration.service';

export const HINT_FILE = '/etc/default/nodeip-configuration';
export const STATES = '/etc/nmstate/openshift';
const APPLIED = `${STATES}/applied`;
const PROFILES = '/etc/NetworkManager/system-connections';

/** Those that set up a node's network, and that this host starts. */
export const networkUnits: Fact<string[]> = async ({ get }) => {
  if ((await get(okdHost)).role === 'bootstrap') throw new NotApplicable('a bootstrap host has no such units');
  const enabled = await get(enabledUnits);
  const names = [...NODE_IP_UNITS, OVS_UNIT, NMSTATE_UNIT, WAIT_UNIT].filter((name) => enabled.has(name));
  const units = await Promise.all(names.map((name) => get(unitNamed(name))));
  const found = units.flatMap(({ name, state }) => (state === 'found' ? name : []));
  if (found.length === 0) throw new NotApplicable("none of OKD's network units is enabled");
  return found;
};

export interface NodeIpHint {
  unit: string;
  /** The variables that the unit passes on, of which the first that is set counts. */
  names: string[];
  hint?: Sourced<string> & { name: string };
  /** A line that was meant as the hint, where none is in force. */
  unread?: Evidence;
}

/** Undefined where no unit chooses the node's address. */
export const nodeIpHint: Fact<NodeIpHint | undefined> = async ({ host, get }) => {
  const unit = (await get(networkUnits)).find((name) => NODE_IP_UNITS.includes(name));
  if (!unit) return undefined;
  const commands = listSetting((await get(unitNamed(unit))).settings, 'Service', 'ExecStart');
  const names = [...new Set(commands.flatMap(({ value }) => value.match(/(?<=\$\{?)\w*NODEIP_HINT\b/g) ?? []))];
  const { variables } = await get(environmentOf(unit));
  for (const name of names) {
    const { value, lines = [] } = variables.get(name) ?? {};
    if (value) return { unit, names, hint: { name, value, source: lines[0] } };
  }
  const text = host.read(HINT_FILE).text ?? '';
  const meant = /^[ \t]*(?:export )?\w{0,40}hint\w{0,40}[ \t]*[=:][ \t]*["']?\w/im.exec(text);
  return { unit, names, unread: meant ? locator(HINT_FILE, text)(meant.index) : undefined };
};

/** A NetworkManager profile of the bridges that configure-ovs.sh builds. */
export interface BridgeProfile {
  id: string;
  source: Evidence;
  /** Its file has the name that the script gives it, so the script replaces it. */
  isScriptsOwn: boolean;
}

const BRIDGE_ID = /^(?:(?:ovs-(?:if|port)-)?br-ex1?|ovs-(?:if|port)-phys[01])$/;

/** A profile may hold a key. */
const bridgeProfile: Digest<string, BridgeProfile | null> = {
  id: 'bridge-profile',
  compute(files, path) {
    const entry = files.stat(path);
    // NetworkManager passes over a file that others may read.
    const text = entry.type === 'file' && (entry.mode & 0o077) === 0 ? (files.read(path).text ?? '') : '';
    const named = /^id[ \t]*=[ \t]*(.*)/m.exec(text);
    const id = named?.[1]?.trim() ?? '';
    if (!named || !(BRIDGE_ID.test(id) || /^interface-name[ \t]*=[ \t]*br-ex\s*$/m.test(text))) return null;
    const isScriptsOwn = BRIDGE_ID.test(path.slice(PROFILES.length + 1).replace(/\.nmconnection$/, ''));
    return { id, source: locator(path, text)(named.index), isScriptsOwn };
  },
};

export const bridgeProfiles: Fact<BridgeProfile[]> = ({ host }) =>
  host
    .list(PROFILES)
    .filter((name) => !/^\.|~$/.test(name))
    .flatMap((name) => host.digest(bridgeProfile, `${PROFILES}/${name}`) ?? []);

export interface StateFile {
  path: string;
  error?: { reason: string; source: Evidence };
  hasBridge: boolean;
}

/** A state may hold a key. Null for a file that is missing or empty. */
const stateFile: Digest<string, StateFile | null> = {
  id: 'nmstate-file',
  compute(files, path) {
    const { text } = files.read(path);
    if (!text) return null;
    const { error, data } = parseYaml(path, text, { version: '1.2', uniqueKeys: false });
    return { path, error, hasBridge: (error ? text : JSON.stringify(data)).includes('br-ex') };
  },
};

export interface NetworkStates {
  /** The one of /etc/nmstate/openshift that this host gets. */
  own?: StateFile;
  /** Those that lie in /etc/nmstate itself. */
  others: StateFile[];
  /** A state has taken over from configure-ovs.sh, or will at the next boot. */
  takesOver?: Evidence;
  /** A file that was meant for this host, and has a name that nothing looks for. */
  misnamed?: { path: string; rightName: string };
}

export const networkStates: Fact<NetworkStates> = async ({ host, get }) => {
  const names = (await get(networkUnits)).includes(NMSTATE_UNIT) ? host.list(STATES) : [];
  const [short = ''] = ((await get(hostName)) ?? '').split('.');
  const stems = [short, 'cluster'].filter(Boolean);
  const [own] = stems.flatMap((stem) =>
    names.includes(`${stem}.yml`) ? (host.digest(stateFile, `${STATES}/${stem}.yml`) ?? []) : [],
  );
  const others = host
    .list('/etc/nmstate')
    .filter((name) => name.endsWith('.yml') && `${STATES}/${name}` !== own?.path)
    .flatMap((name) => host.digest(stateFile, `/etc/nmstate/${name}`) ?? []);
  const [misnamed] = stems.flatMap((stem) =>
    names
      .filter((name) => name.startsWith(`${stem}.`) && /\.ya?ml$/.test(name) && name !== `${stem}.yml`)
      .map((name) => ({ path: `${STATES}/${name}`, rightName: `${STATES}/${stem}.yml` })),
  );
  const takesOver = own ? { path: own.path } : seen(host, APPLIED) ? { path: APPLIED } : undefined;
  return { own, others, takesOver, misnamed: own ? undefined : misnamed };
};

/** A file that tells configure-ovs.sh which interface to put in a bridge. */
export interface Uplink {
  bridge: 'br-ex' | 'br-ex1';
  name: string;
  source: Evidence;
  /** The host's interfaces, where they could be seen. */
  interfaces?: string[];
  /** False where this release's script does not know the file. */
  isRead: boolean;
}

export const uplinks: Fact<Uplink[]> = async (context) => {
  const { host } = context;
  const files = [
    ['br-ex', 'default_bridge'],
    ['br-ex1', 'extra_bridge'],
  ] as const;
  const found: Uplink[] = [];
  for (const [bridge, file] of files) {
    const path = `/etc/ovnk/${file}`;
    const { text } = host.read(path);
    if (text === undefined) continue;
    const name = bridge === 'br-ex' ? text.replace(/\n+$/, '') : (text.split('\n')[0] ?? '');
    const listed = ifCaptured(() => host.list('/sys/class/net'));
    const isRead = await scriptHas(context, '/usr/local/bin/configure-ovs.sh', file);
    found.push({ bridge, name, source: { path, line: 1 }, interfaces: listed?.length ? listed : undefined, isRead });
  }
  return found;
};

const holdsWord: Digest<{ path: string; word: string }, boolean> = {
  id: 'holds-word',
  compute: (files, { path, word }) => Boolean(files.read(path).text?.includes(word)),
};

export async function scriptHas({ get }: FactContext, path: string, word: string): Promise<boolean> {
  return (await get(optional(({ host }) => host.digest(holdsWord, { path, word })))) ?? false;
}
