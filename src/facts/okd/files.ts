import { exists, type Files, ifCaptured } from '../../host/host.ts';

/** False also where that part of the host was not captured. */
export function seen(files: Files, path: string): boolean {
  return ifCaptured(() => exists(files, path)) ?? false;
}

/** Empty where the file is missing or was not captured. */
export function textOf(files: Files, path: string): string {
  return ifCaptured(() => files.read(path).text) ?? '';
}
