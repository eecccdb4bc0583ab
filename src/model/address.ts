const IPV4 = /^(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?!$)|$)){4}$/;

/** 4, 6, or 0 for no address. Node's own test takes milliseconds to compile, so only what could be IPv6 gets it. */
export function isIP(text: string): number {
  if (!text.includes(':')) return IPV4.test(text) ? 4 : 0;
  return process.getBuiltinModule('node:net').isIP(text);
}
