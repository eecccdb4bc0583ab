import { parseEndpoint } from '../../facts/cluster/endpoint.ts';
import { bypassesProxy } from '../../facts/cluster/no-proxy.ts';
import { hostAndPort } from '../../facts/dns/names.ts';
import type { FactContext, Host } from '../../facts/fact.ts';
import { type ImageSource, imageName } from '../../facts/runtime/image-sources.ts';
import { RUNTIMES } from '../../facts/runtime/index.ts';
import { runtime } from '../../facts/runtime/selection.ts';
import { type Environment, isOpaque } from '../../facts/syntax/argument.ts';
import { type RegistryAnswer, registryAnswer } from '../../host/probes/registry.ts';
import type { Evidence } from '../../model/evidence.ts';

/** Why a runtime cannot pull from a server. */
export interface Unreachable {
  kind: 'name' | 'way' | 'proxy' | 'authority' | 'certificate' | 'plain';
  /** A clause that names the server. */
  reason: string;
  fix: string;
  evidence: (Evidence | undefined)[];
}

const REGISTRY_MS = 3000;
const MOST_SERVERS = 6;

/** Where Go looks. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem',
  '/etc/ssl/cert.pem',
];
const SYSTEM_DIRECTORIES = ['/etc/ssl/certs', '/etc/pki/tls/certs'];
const UNKNOWN_AUTHORITY = /SELF_SIGNED|UNABLE_TO_(?:GET_ISSUER|VERIFY_LEAF)/;
const CONNECTIONS: Readonly<Record<string, string>> = {
  timeout: 'does not answer',
  ENOTFOUND: 'does not resolve',
  ECONNREFUSED: 'refuses the connection',
  ENETUNREACH: 'has no route from this host',
  EHOSTUNREACH: 'has no route from this host',
};

/** Why each server that the runtime would pull the image from is of no use. None if one may be. */
export async function failuresToPull({ host, get }: FactContext, image: string): Promise<Unreachable[]> {
  const { pulling, launch } = RUNTIMES[(await get(runtime)).kind];
  const sources = pulling ? (await get(pulling)).sourcesOf(imageName(image)) : [];
  if (sources.length > MOST_SERVERS) return [];
  const { environment } = await get(launch);
  const tried = await Promise.all(sources.map((one) => tryServer(host, one, environment, REGISTRY_MS)));
  return tried.every((one) => one !== undefined) ? tried : [];
}

/** Undefined if the server answers, or if what happened here need not happen to the runtime. */
export async function tryServer(
  host: Host,
  { url, authorities, insecure, source }: ImageSource,
  environment: Environment,
  timeoutMs: number,
): Promise<Unreachable | undefined> {
  const endpoint = parseEndpoint(url);
  if (!endpoint) return undefined;
  const { port, tls } = endpoint;
  const variable = (name: string) =>
    [name, name.toLowerCase()].map((one) => environment.get(one)).find((one) => one?.value);
  const [setting, exceptions = ''] = [variable(tls ? 'HTTPS_PROXY' : 'HTTP_PROXY'), variable('NO_PROXY')?.value];
  const proxyUrl = bypassesProxy(exceptions, endpoint.host, port) ? undefined : setting?.value;
  const via = proxyUrl ? parseEndpoint(proxyUrl.includes('://') ? proxyUrl : `http://${proxyUrl}`) : undefined;
  if (proxyUrl && (!via || via.tls || isOpaque(proxyUrl) || isOpaque(exceptions))) return undefined;

  const [bundle, directories] = [environment.get('SSL_CERT_FILE')?.value, environment.get('SSL_CERT_DIR')?.value];
  const trusted = [
    ...authorities,
    ...(bundle ? [bundle] : SYSTEM_BUNDLES),
    ...(directories?.split(':') ?? SYSTEM_DIRECTORIES),
  ];
  const proxy = via && { host: via.host, port: via.port };
  const question = { host: endpoint.host, port, tls, authorities: insecure ? undefined : trusted, proxy, timeoutMs };
  const answer = await host.probe(registryAnswer, question);
  // The password stays out of probes. And a runtime that may use plain HTTP goes on to try that, on port 80 too.
  if (answer.status === 407 && proxyUrl?.includes('@')) return undefined;
  if (insecure && tls && (answer.step === 'tls' || (port === 443 && !['lookup', 'proxy'].includes(answer.step))))
    return undefined;
  const found = worded(answer, hostAndPort(endpoint.host, port), proxy && hostAndPort(proxy.host, proxy.port));
  return found && { ...found, evidence: [source, proxy && setting?.lines[0]] };
}

function worded(
  { step, trouble = '', status = 0 }: RegistryAnswer,
  server: string,
  proxy: string | undefined,
): Pick<Unreachable, 'kind' | 'reason' | 'fix'> | undefined {
  const proxyFix =
    "Correct HTTPS_PROXY or NO_PROXY in the runtime's unit and restart it, or have the proxy let it through.";
  const wayFix = `Open the way to ${server}, or give the runtime a mirror or a proxy.`;
  const connection = CONNECTIONS[trouble];
  if (step === 'proxy')
    return connection ? { kind: 'proxy', reason: `its proxy ${proxy} ${connection}`, fix: proxyFix } : undefined;
  if (step === 'tunnel' || status === 407) {
    const answer = status ? `status ${status}` : 'no answer';
    return { kind: 'proxy', reason: `its proxy ${proxy} gives ${answer} for ${server}`, fix: proxyFix };
  }
  if (step === 'lookup' && connection) {
    const fix = "Correct the name or the host's DNS, or give the runtime a mirror or a proxy.";
    return { kind: 'name', reason: `${server.replace(/:\d+$/, '')} does not resolve`, fix };
  }
  if (connection) return { kind: 'way', reason: `${server} ${connection}`, fix: wayFix };
  if (status >= 502 && status <= 504)
    return { kind: 'way', reason: `${server} answers with status ${status}`, fix: wayFix };
  if (UNKNOWN_AUTHORITY.test(trouble)) {
    const fix = `Add the CA of ${server} to the host's trust store, and restart the runtime.`;
    return { kind: 'authority', reason: `the certificate of ${server} is signed by an unknown authority`, fix };
  }
  if (/CERT_HAS_EXPIRED|CERT_NOT_YET_VALID|ALTNAME_INVALID/.test(trouble)) {
    const flaw = trouble.includes('ALTNAME') ? 'does not carry its name' : "is not valid at this host's time";
    const fix = `Issue ${server} a new certificate, unless it is this host's clock that is wrong.`;
    return { kind: 'certificate', reason: `the certificate of ${server} ${flaw}`, fix };
  }
  if (!/^ERR_SSL_(?:WRONG_VERSION|PACKET)/.test(trouble)) return undefined;
  const fix = `Serve ${server} over TLS, or mark it as plain HTTP in the runtime's registry settings.`;
  return { kind: 'plain', reason: `${server} speaks plain HTTP`, fix };
}
