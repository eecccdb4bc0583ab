import { readFileSync } from 'node:fs';

// Inlined by the bundler, apart from the assets, which a check has no need to load.
export const agentVersion: string = JSON.parse(
  readFileSync(new URL('../package.json', import.meta.url), 'utf8'),
).version;
