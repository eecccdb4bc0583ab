import { readdirSync, readFileSync } from 'node:fs';

// The bundler runs this module and puts its exports into the binary as plain data.

function textsIn(folder: string): Readonly<Record<string, string>> {
  const base = new URL(`../${folder}/`, import.meta.url);
  const names = readdirSync(base, { recursive: true, encoding: 'utf8' }).filter((name) => /\.(?!d$)\w+$/.test(name));
  return Object.fromEntries(names.sort().map((name) => [name, readFileSync(new URL(name, base), 'utf8')]));
}

/** By file name, as in `swap.md`. */
export const checkPages = textsIn('docs/checks');

/** By path below `systemd/`. */
export const systemdFiles = textsIn('systemd');
