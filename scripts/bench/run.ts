// npm run bench [-- PART...]: prints the tables of docs/performance.md.
import { statSync } from 'node:fs';
import { cpus } from 'node:os';
import { benchLabNode } from './lab-node.ts';
import { BINARY } from './measure.ts';
import { benchLargeNodes, benchTrees } from './trees.ts';
import { benchWrappers } from './wrappers.ts';

const PARTS: Readonly<Record<string, () => Promise<void>>> = {
  trees: benchTrees,
  large: benchLargeNodes,
  wrappers: benchWrappers,
  lab: benchLabNode,
};

console.log(
  `${cpus().length} x ${cpus()[0]?.model}, Node ${process.version}, binary ${(statSync(BINARY).size / 1e6).toFixed(1)} MB`,
);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
  const part = PARTS[name];
  if (!part) throw new Error(`unknown part "${name}"; the parts are ${Object.keys(PARTS).join(', ')}`);
  await part();
}
