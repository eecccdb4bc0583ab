import { UsageError } from '../../model/errors.ts';
import { listed } from '../../model/text.ts';

/** How the binary reaches the host: inside the config, fetched by Ignition, or fetched by a unit after the boot. */
export type Carrier = { kind: 'embed' } | { kind: 'fetch' | 'download-unit'; url: URL };

const SCHEMES = {
  fetch: ['http://', 'https://', 'tftp://', 's3://', 'gs://'],
  'download-unit': ['http://', 'https://'],
};

/** Refuses a `source` that the host would fail to fetch. */
export function carrierOf(kind: Carrier['kind'], source: string | undefined, specVersion: string): Carrier {
  if (kind === 'embed') return { kind };
  if (source === undefined)
    throw new UsageError(`say how hosts get the binary: --source URL${kind === 'fetch' ? ' or --embed' : ''}`);
  const url = URL.canParse(source) ? new URL(source) : undefined;
  if (!url?.host || !SCHEMES[kind].includes(`${url.protocol}//`))
    throw new UsageError(`--source must be a URL that starts with ${listed(SCHEMES[kind], 'or')}`);
  if (url.protocol === 's3:' && isGzipped(url))
    throw new UsageError('Ignition cannot unpack a file from S3: serve the plain binary');
  if (url.protocol === 'gs:' && /^3\.[01]\./.test(specVersion))
    throw new UsageError(`gs:// needs Ignition spec 3.2, and the config is in ${specVersion}`);
  return { kind, url };
}

export function isGzipped(url: URL): boolean {
  return url.pathname.endsWith('.gz');
}
