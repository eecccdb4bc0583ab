import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parse } from 'yaml';

/** A script that alters a healthy node. It carries no label: what it does to the node is for the lab to find. */
export interface Change {
  area: string;
  name: string;
  script: string;
}

const FOLDER = join(import.meta.dirname, 'changes');

const changes: Change[] = readdirSync(FOLDER)
  .sort()
  .flatMap((file) => {
    const scripts: Record<string, string> = parse(readFileSync(join(FOLDER, file), 'utf8'));
    return Object.entries(scripts).map(([name, script]) => ({ area: basename(file, '.yaml'), name, script }));
  });

export const containerChanges = changes.filter(({ area }) => area !== 'vm');
export const vmChanges = changes.filter(({ area }) => area === 'vm');
