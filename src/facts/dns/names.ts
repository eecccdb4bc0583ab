import { isIP } from '../../model/address.ts';

export function isAddress(text: string): boolean {
  return isIP(text) !== 0;
}

export function isLoopback(host: string): boolean {
  return isAddress(host) ? /^(?:127\.|::1$|::ffff:127\.)/.test(host) : /(?:^|\.)localhost\.?$/i.test(host);
}

/** What Go's resolver agrees to look up. */
export function isDnsName(name: string): boolean {
  const labels = name.replace(/\.$/, '').split('.');
  return name.length <= 254 && /[^\d.]/.test(name) && labels.every((label) => /^(?!-)[\w-]{1,63}(?<!-)$/.test(label));
}

/** In lower case, and without the final dot. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/\.$/, '');
}

export function isWithin(name: string, domain: string): boolean {
  return `.${plainName(name)}`.endsWith(`.${plainName(domain)}`);
}

export function hostAndPort(host: string, port: number): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}
