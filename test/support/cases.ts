// Reads the modelled hosts in test/cases. The README there gives the format.
import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';

export const CASES = fileURLToPath(new URL('../cases', import.meta.url));

/** The names of a folder's cases, as in `core/runc-not-installed`, without the hosts that are only bases. */
export function casesIn(folder) {
  return readdirSync(`${CASES}/${folder}`)
    .filter((file) => !/^partial: true$/m.test(readFileSync(`${CASES}/${folder}/${file}`, 'utf8')))
    .map((file) => `${folder}/${file.replace(/\.yaml$/, '')}`);
}

export function allCases() {
  const folders = readdirSync(CASES, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return folders.flatMap(({ name }) => casesIn(name));
}

/** Those whose name holds one of the command line's words, or all. */
export function chosenCases() {
  const words = process.argv.slice(2);
  return allCases().filter((name) => words.length === 0 || words.some((word) => name.includes(word)));
}

const parsed = new Map();

/** As its file has it, without its bases. */
export function writtenCase(name) {
  if (!parsed.has(name)) parsed.set(name, parse(readFileSync(`${CASES}/${name}.yaml`, 'utf8')));
  return parsed.get(name);
}

/** The changes of several cases with one base, each on top of the last. Undefined where one does not fit. */
export function combinedCase(names) {
  const [first, ...others] = names.map(writtenCase);
  const spec = others.reduce((base, own) => ({ ...own, base }), first);
  try {
    return { ...spec, assume: loadCase(spec).assume };
  } catch {
    return undefined;
  }
}

/** Takes a case's name or a case as an object, and merges its chain of bases into `files` and `assume`. */
export function loadCase(spec) {
  const own = typeof spec === 'string' ? writtenCase(spec) : spec;
  const base = own.base
    ? loadCase(typeof own.base !== 'string' || own.base.includes('/') ? own.base : `hosts/${own.base}`)
    : { files: new Map(), assume: {} };
  for (const [name, entry] of Object.entries(own.files ?? {})) change(base.files, name, entry);
  const assume = Object.entries({ ...base.assume, ...own.assume }).filter(([, version]) => version !== null);
  return { ...own, files: base.files, assume: Object.fromEntries(assume) };
}

function change(files, name, entry) {
  const key = posix.join(followLinks(files, posix.dirname(name)), posix.basename(name));
  if (entry === null) {
    const gone = [...files.keys()].filter((other) => other === key || other.startsWith(`${key}/`));
    if (gone.length === 0) throw new Error(`${name} is not in the base`);
    for (const other of gone) files.delete(other);
  } else if (typeof entry === 'string') {
    files.set(key, { text: entry });
  } else if (entry.replace || entry.append !== undefined) {
    files.set(key, { ...files.get(key), text: edited(name, files.get(key)?.text, entry) });
  } else {
    files.set(key, entry);
  }
}

function edited(name, original, { replace = [], append = '' }) {
  if (original === undefined) throw new Error(`${name} is not a text file in the base`);
  let text = original;
  for (const [from, to] of replace) {
    if (!text.includes(from)) throw new Error(`${name} does not contain ${JSON.stringify(from)}`);
    text = text.replace(from, () => to);
  }
  return text + append;
}

export function followLinks(files, folder) {
  if (folder === '/') return folder;
  const key = posix.join(followLinks(files, posix.dirname(folder)), posix.basename(folder));
  const link = files.get(key)?.link;
  return link === undefined ? key : followLinks(files, posix.resolve(posix.dirname(key), link));
}
