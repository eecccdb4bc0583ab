import type { JoinCommand } from '../../model/join-command.ts';
import { likelyMeant } from '../../model/text.ts';
import { fieldOf, parseYaml, textAt } from '../../model/yaml.ts';
import { apiServerUrl } from '../values.ts';
import { joinArguments, mangled } from './words.ts';

/** What a config holds too, so that kubeadm refuses them beside --config. */
const CONFIG_FLAGS = [
  'apiserver-advertise-address',
  'apiserver-bind-port',
  'certificate-key',
  'discovery-file',
  'discovery-token',
  'discovery-token-ca-cert-hash',
  'tls-bootstrap-token',
  'token',
];
const VALUE_FLAGS = [
  ...CONFIG_FLAGS,
  ...'config cri-socket experimental-patches ignore-preflight-errors log-file log-file-max-size'.split(' '),
  ...'node-name patches rootfs skip-phases v vmodule'.split(' '),
];
const SWITCHES = [
  ...'control-plane experimental-control-plane discovery-token-unsafe-skip-ca-verification dry-run'.split(' '),
  ...'add-dir-header one-output skip-headers skip-log-headers'.split(' '),
];

/** The command's settings before they are validated. An empty text is one that is not set. */
interface Given extends Pick<JoinCommand, 'controlPlane' | 'tunesKubelet' | 'ignored' | 'caHashes'> {
  endpoint: string;
  discoveryFile: string;
  discoveryToken: string;
  bootstrapToken: string;
  unverified: boolean;
  nodeName: string;
  criSocket: string;
}

/** Throws UsageError for a command that kubeadm would refuse. */
export function parseJoinCommand(pasted: string, readConfig: (path: string) => string): JoinCommand {
  const { flags, operands } = parseFlags(joinArguments(pasted));
  const last = (name: string): string => flags.get(name)?.at(-1) ?? '';
  const list = (name: string): string[] => (flags.get(name) ?? []).flatMap((value) => value.split(','));
  const isOn = (name: string): boolean => /^(?:1|t|true)$/i.test(last(name));
  const [, endpoint = '', ...more] = operands;
  if (endpoint === 'phase') throw mangled('this runs one phase of kubeadm join; give the whole command');
  if (more.length > 0)
    throw mangled(
      'the command has more than one word that belongs to no flag; was a token or hash split across lines?',
    );
  const mixed = flags.has('config') && CONFIG_FLAGS.find((name) => flags.has(name));
  if (mixed) throw mangled(`kubeadm does not take --${mixed} beside --config`);

  const given: Given = flags.has('config')
    ? fromConfig(last('config'), readConfig(last('config')))
    : {
        endpoint,
        discoveryFile: last('discovery-file'),
        discoveryToken: last('discovery-token') || (flags.has('discovery-file') ? '' : last('token')),
        bootstrapToken: last('tls-bootstrap-token') || last('token'),
        caHashes: list('discovery-token-ca-cert-hash'),
        unverified: isOn('discovery-token-unsafe-skip-ca-verification'),
        controlPlane: isOn('control-plane') || isOn('experimental-control-plane'),
        tunesKubelet: false,
        nodeName: '',
        criSocket: '',
        ignored: [],
      };
  if (flags.has('certificate-key') && !/^[\da-f]{64}$/i.test(last('certificate-key')))
    throw mangled('the certificate key is not 64 hexadecimal digits; was it cut short?');
  const skipsPreflight = list('skip-phases').includes('preflight') ? ['all'] : [];
  return validated({
    ...given,
    tunesKubelet: given.tunesKubelet || flags.has('patches') || flags.has('experimental-patches'),
    nodeName: last('node-name') || given.nodeName,
    criSocket: last('cri-socket') || given.criSocket,
    ignored: [...given.ignored, ...list('ignore-preflight-errors'), ...skipsPreflight],
  });
}

function parseFlags(words: readonly string[]): { flags: Map<string, string[]>; operands: string[] } {
  const flags = new Map<string, string[]>();
  const operands: string[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = (words[at] ?? '').replace(/^-v(?:=?(?=\d)|$)/, (short) => (short === words[at] ? '--v' : '--v='));
    if (!word.startsWith('-')) {
      operands.push(word);
      continue;
    }
    const [, spelt = '', attached] = /^--([^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    const name = spelt.replaceAll('_', '-');
    if (![...VALUE_FLAGS, ...SWITCHES].includes(name)) {
      // A value may have run into the flag.
      const shown = /^-*[a-z-]{0,50}$/.exec(word.split('=')[0] ?? '')?.[0];
      const meant = likelyMeant(shown?.replace(/^-+/, '') ?? name, [...VALUE_FLAGS, ...SWITCHES]);
      const hint = meant ? `; did you mean --${meant}?` : '; is a space missing?';
      throw mangled(`kubeadm join has no ${shown ? `flag ${shown}` : 'such flag as one of these'}${hint}`);
    }
    const value = attached ?? (SWITCHES.includes(name) ? 'true' : words[++at]);
    if (value === undefined || value.startsWith('--')) throw mangled(`--${name} has no value`);
    const values = flags.get(name) ?? [];
    values.push(value);
    flags.set(name, values);
  }
  return { flags, operands };
}

function fromConfig(path: string, text: string): Given {
  const documents = text.split(/^---.*/m).map((part) => parseYaml(path, part));
  const error = documents.find((one) => one.error)?.error;
  if (error) throw mangled(`${path} is not valid YAML (${error.reason})`);
  const config = documents.find(({ data }) => textAt(data, 'kind') === 'JoinConfiguration')?.data;
  if (!config) throw mangled(`${path} holds no JoinConfiguration`);
  const [byToken, node] = [fieldOf(config, 'discovery', 'bootstrapToken'), fieldOf(config, 'nodeRegistration')];
  const texts = (value: unknown): string[] => [value ?? []].flat().map(String);
  return {
    endpoint: textAt(byToken, 'apiServerEndpoint'),
    discoveryFile: textAt(config, 'discovery', 'file', 'kubeConfigPath'),
    discoveryToken: textAt(byToken, 'token'),
    bootstrapToken: textAt(config, 'discovery', 'tlsBootstrapToken'),
    caHashes: texts(fieldOf(byToken, 'caCertHashes')),
    unverified: fieldOf(byToken, 'unsafeSkipCAVerification') === true,
    controlPlane: Boolean(fieldOf(config, 'controlPlane')),
    tunesKubelet: Boolean(fieldOf(config, 'patches') ?? fieldOf(node, 'kubeletExtraArgs')),
    nodeName: textAt(node, 'name'),
    criSocket: textAt(node, 'criSocket'),
    ignored: [
      ...texts(fieldOf(node, 'ignorePreflightErrors')),
      ...(texts(fieldOf(config, 'skipPhases')).includes('preflight') ? ['all'] : []),
    ],
  };
}

function validated(given: Given): JoinCommand {
  const { endpoint, discoveryFile, discoveryToken, caHashes, controlPlane, tunesKubelet } = given;
  const bootstrapToken = given.bootstrapToken || discoveryToken;
  if ([discoveryToken, bootstrapToken].some((token) => token && !/^[a-z0-9]{6}\.[a-z0-9]{16}$/.test(token)))
    throw mangled('the token is not 6 and 16 lower-case letters or digits with a dot between; was it cut short?');
  const shared = {
    bootstrapToken: bootstrapToken ? () => bootstrapToken : undefined,
    nodeName: given.nodeName.trim().toLowerCase() || undefined,
    criSocket: given.criSocket || undefined,
    controlPlane,
    tunesKubelet,
    ignored: given.ignored.map((name) => name.trim().toLowerCase()),
  };
  if (discoveryFile && discoveryToken) throw mangled('kubeadm takes a discovery file or a discovery token, not both');
  if (discoveryFile) return { ...shared, discoveryFile, caHashes: [] };

  if (!endpoint) throw mangled("the command names no API server; give its HOST:PORT after 'join'");
  if (endpoint.includes('://')) throw mangled("kubeadm takes the API server's address as HOST:PORT, without https://");
  const server = /^(?:\[[\da-f:.]+\]|[\w.-]+):\d{1,5}$/i.test(endpoint) && apiServerUrl(`https://${endpoint}`);
  if (!server) throw mangled("the API server's address is not HOST:PORT; is the port missing?");
  if (!discoveryToken) throw mangled('the command has no token (--token)');
  if (caHashes.length === 0 && !given.unverified)
    throw mangled('the command has no CA hash (--discovery-token-ca-cert-hash); was its second line lost?');
  if (caHashes.some((hash) => !/^sha256:[\da-f]{64}$/i.test(hash)))
    throw mangled('the CA hash is not sha256: and 64 hexadecimal digits; was it cut short?');
  const pins = caHashes.map((hash) => hash.slice('sha256:'.length).toLowerCase());
  return { ...shared, server, discoveryToken: () => discoveryToken, caHashes: pins };
}
