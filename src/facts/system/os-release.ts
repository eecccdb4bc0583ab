import { type Files, ifCaptured } from '../../host/host.ts';
import { parseEnvFile } from '../syntax/env-file.ts';

/** Empty where the host has no such file. */
export function readOsRelease(files: Files): Partial<Record<string, string>> {
  const text =
    ifCaptured(() => files.read('/etc/os-release').text) ?? ifCaptured(() => files.read('/usr/lib/os-release').text);
  return Object.fromEntries(
    [...parseEnvFile('/etc/os-release', text ?? '').variables].map(([name, { value }]) => [name, value]),
  );
}
