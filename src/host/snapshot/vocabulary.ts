import { readdirSync, readFileSync } from 'node:fs';
import { partsOf, wordsOf } from './words.ts';

// The bundler runs this module and puts its export into the binary as plain data.

function codeIn(directory: string): string[] {
  const base = new URL(`../../../${directory}/`, import.meta.url);
  return readdirSync(base, { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.ts'))
    .map((name) => readFileSync(new URL(name, base), 'utf8').replace(/^\s*(?:\/\/|\/?\*|import ).*/gm, ''));
}

/** What nodes commonly say and no check reads. Hidden, it would only make a snapshot hard to read, or mislead a later check. */
const COMMON = `Description Documentation WantedBy RequiredBy Alias Delegate KillMode RestartSec StartLimitInterval
  StartLimitIntervalSec TimeoutStartSec TasksMax OOMScoreAdjust LimitNPROC LimitCORE LimitNOFILE infinity multi
  relatime noatime nosuid nodev seclabel nsdelegate BOOT IMAGE vmlinuz PRETTY LIKE VARIANT CODENAME UNAVAIL NOTFOUND
  SYSTEM RESERVED MEMORY CPU ES VersionTLS12 VersionTLS13 localdomain curl grep sed awk done elif esac fi then`;

const words = [COMMON, ...['checks', 'src/facts', 'src/host'].flatMap(codeIn)].flatMap(wordsOf);

/** The words of the code that judges a host, such as every flag and key that it knows. Being published, none is a secret. */
export const vocabulary = [...new Set(words.flatMap(partsOf))].sort().join(' ');
