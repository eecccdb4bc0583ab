import { type FactContext, optional } from '../../facts/fact.ts';
import { kubeletUnit } from '../../facts/kubelet/launch.ts';
import { earlierWriter } from '../../facts/launch/writers.ts';
import type { UnitSetting } from '../../facts/syntax/unit-file.ts';
import { optionalLines } from '../../facts/system/kernel-files.ts';
import { NSSWITCH } from '../../facts/system/nsswitch.ts';
import type { Service } from '../../facts/systemd/service.ts';
import { dependenciesOf, dropInFiles, isOn, lastSetting, listSetting, unitNamed } from '../../facts/systemd/unit.ts';
import { type Digest, type Files, type Host, ifCaptured } from '../../host/host.ts';
import { type Evidence, place } from '../../model/evidence.ts';
import { type Fix, run } from '../../model/fix.ts';
import { type Unmet, withoutSetting } from './problem.ts';

const DATABASES = { user: 'passwd', group: 'group' } as const;
type Kind = keyof typeof DATABASES;

/** systemd itself knows these. Any other number needs an entry, as a name does. */
const NEEDS_NO_ENTRY = /^(?:0|65534|root|nobody|nogroup)$/;
const MAKES_ACCOUNTS = ['useradd', 'adduser', 'groupadd', 'addgroup', 'sysusers'];
const USERDB_DIRECTORIES = ['/etc/userdb', '/run/userdb', '/run/host/userdb', '/usr/lib/userdb'];
const SYSUSERS_DIRECTORIES = ['/etc/sysusers.d', '/run/sysusers.d', '/usr/lib/sysusers.d'];

/** A digest, since the file names every account of the host. A line that starts with `+` takes entries from NIS. */
const lacksEntry: Digest<{ path: string; name: string }, boolean> = {
  id: 'lacks-account',
  compute(files, { path, name }) {
    const lines = files.read(path).text?.split('\n');
    const isEntry = (line: string): boolean => line.startsWith(`${name}:`) || line.split(':')[2] === name;
    return lines !== undefined && !lines.some((line) => isEntry(line) || line.startsWith('+'));
  },
};

/** LDAP, SSSD and their like may know a name that no file shows. */
function hasOnlyLocalSources(files: Files, database: string): boolean {
  const line = optionalLines(files, NSSWITCH).findLast(({ text }) => text.split(':')[0]?.trim() === database);
  const sources = line?.text.replace(/^[^:]*:|\[[^\][]*\]|#.*/g, ' ').match(/\S+/g) ?? [];
  return sources.every((source) => ['files', 'compat', 'systemd'].includes(source));
}

function isKnownToSystemd(files: Files, kind: Kind, name: string): boolean {
  const records = [
    ...USERDB_DIRECTORIES.map((directory) => `${directory}/${name}.${kind}`),
    `/var/lib/systemd/home/${name}.identity`,
  ];
  return (
    records.some((path) => ifCaptured(() => files.stat(path).type) === 'file') ||
    dropInFiles(files, SYSUSERS_DIRECTORIES).some((path) =>
      optionalLines(files, path).some(({ text }) => text.split(/\s+/).slice(1, 3).includes(name)),
    )
  );
}

function isAbsent(host: Host, kind: Kind, name: string): boolean {
  if (NEEDS_NO_ENTRY.test(name) || !/^[\w.-]+$/.test(name)) return false;
  const database = DATABASES[kind];
  return (
    Boolean(ifCaptured(() => host.digest(lacksEntry, { path: `/etc/${database}`, name }))) &&
    hasOnlyLocalSources(host, database) &&
    !isKnownToSystemd(host, kind, name)
  );
}

/** The settings that name accounts, in the service and in the sockets that it cannot start without. */
async function accountSettings({ get }: FactContext, { unit, settings }: Service): Promise<UnitSetting[]> {
  const required = (await get(dependenciesOf(unit.name))).filter(
    ({ kind, name }) => kind === 'Requires' && name.endsWith('.socket'),
  );
  const sockets = await Promise.all(required.map(({ name }) => get(optional(unitNamed(name)))));
  const isDynamic = isOn(lastSetting(settings, 'Service', 'DynamicUser'));
  return [
    ...(isDynamic ? [] : ['User', 'Group']).map((key) => lastSetting(settings, 'Service', key)),
    ...listSetting(settings, 'Service', 'SupplementaryGroups'),
    ...sockets.flatMap((socket) =>
      ['SocketUser', 'SocketGroup'].map((key) => lastSetting(socket?.settings ?? [], 'Socket', key)),
    ),
  ].flatMap((setting) => setting ?? []);
}

/** A user or group that does not exist ends the start with status 217/USER or 216/GROUP. */
export async function missingAccounts(context: FactContext, service: Service): Promise<Unmet[]> {
  const isKubelet = service.unit.name === (await context.get(kubeletUnit));
  const unmet = (await accountSettings(context, service)).flatMap((setting) => {
    const { key, value, section, source } = setting;
    const kind = key.endsWith('User') ? 'user' : 'group';
    const owner = section === 'Socket' ? 'requires a socket with' : 'has';
    return (value.match(/\S+/g) ?? [])
      .filter((name) => isAbsent(context.host, kind, name))
      .map(
        (name): Unmet => ({
          cause: 'unit-setup-fails',
          reason: `${owner} ${key}=${name}, and that ${kind} does not exist`,
          evidence: [source, { path: `/etc/${DATABASES[kind]}` }],
          fix: key === 'User' ? asRoot(setting, isKubelet) : makeAccount(kind, name, source),
        }),
      );
  });
  for (const maker of unmet.length > 0 ? MAKES_ACCOUNTS : []) {
    const runsIt = service.before.some(({ source }) => source.text?.includes(maker));
    if (runsIt || (await earlierWriter(context, service.unit.name, maker))) return [];
  }
  return unmet;
}

function asRoot(user: UnitSetting, isKubelet: boolean): Fix {
  const text = `Remove User= from ${place(user.source)}, so that the service runs as root.`;
  return {
    ...withoutSetting(user),
    text,
    onlyIf: isKubelet ? undefined : 'it is meant to run as root',
  };
}

function makeAccount(kind: Kind, name: string, source: Evidence): Fix {
  const words = [`${kind}add`, '--system', ...(/^\d+$/.test(name) ? [`--${kind[0]}id`, name, 'NAME'] : [name])];
  return {
    text: `Make the ${kind} with "${words.join(' ')}".`,
    steps: /^[a-z_]/.test(name) ? [run(...words)] : [],
    alternatives: [`Remove ${name} from ${place(source)}.`],
  };
}
