// Holds each figure of docs/limits.md to the value in the code, row by row.
import { readdirSync, readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import t from 'tap';
import { INPUT_LIMITS } from '../src/diagnose/input.ts';
import { LIMITS, sizeText as size } from '../src/model/limits.ts';
import { DEFAULT_SETTINGS } from '../src/model/settings.ts';

const at = (path) => new URL(`../${path}`, import.meta.url);
const read = (path) => readFileSync(at(path), 'utf8');
const sources = readdirSync(at('src'), { recursive: true })
  .filter((name) => name.endsWith('.ts'))
  .map((name) => ({ name, text: read(`src/${name}`) }));

/** A limit that its module keeps to itself. */
function constant(name, file = '') {
  const found = sources
    .filter((source) => source.name.endsWith(`${file}.ts`))
    .flatMap(({ text }) => new RegExp(`const ${name} = ([\\d_ *]+);`).exec(text)?.[1] ?? []);
  if (found.length !== 1) throw new Error(`${name} is defined ${found.length} times`);
  return runInNewContext(found[0]);
}

const seconds = (ms) => `${ms / 1000} s`;
const unit = (key) => new RegExp(`^${key}=(\\d+)`, 'm').exec(read('systemd/kubelet-preflight.service'))?.[1];
const figures = (text) => text.replace(/(?<=\d),(?=\d)/g, '').match(/\d+(?: (?:[KMG]iB|s)\b)?/g) ?? [];
const { timeouts } = DEFAULT_SETTINGS;

const ROWS = {
  'A file': [size(LIMITS.fileBytes)],
  'A file in `/proc`': [size(LIMITS.kernelFileBytes)],
  "A YAML file, and the agent's config": [size(LIMITS.yamlBytes)],
  "A runtime's TOML or JSON file": [size(constant('CONFIG_BYTES', 'toml'))],
  'Nesting in YAML, JSON and TOML': [LIMITS.nesting],
  'YAML aliases expanded': [LIMITS.yamlAliases],
  'Links in one path': [LIMITS.links],
  'containerd imports': [LIMITS.imports],
  'Wrappers within wrappers': [LIMITS.wrapperDepth],
  'Scripts read for one unit': [LIMITS.wrapperScripts],
  'A wrapper script': [size(LIMITS.wrapperBytes)],
  'Text read and expanded for one unit': [size(LIMITS.wrapperWork)],
  'The same for all units together': [size(LIMITS.allWrapperWork)],
  'Commands read in one script': [LIMITS.wrapperSteps],
  'An OKD service record': [size(constant('RECORD_BYTES')), constant('MOST_STAGES')],
  'Logins in a pull secret': [constant('MOST_LOGINS')],
  'The static pod directory': [LIMITS.staticPods],
  "The end of a crashed pod's log": [size(LIMITS.podLogBytes)],
  'A check': [seconds(timeouts.check)],
  'All checks of one attempt': [seconds(timeouts.run)],
  'A name server': [seconds(timeouts.dns)],
  'A request to the API server': [seconds(constant('API_ANSWER_MS'))],
  "A connection, or the kubelet's health endpoint": [seconds(constant('CONNECT_MS'))],
  "A program that the agent runs, or the runtime's socket": [seconds(LIMITS.programMs)],
  "A program's output": [size(LIMITS.programOutputBytes)],
  'Journal lines read for one unit': [LIMITS.journalLines],
  'A network or FUSE mount': [seconds(LIMITS.mountMs)],
  "A plugin program's output": [size(LIMITS.pluginOutputBytes)],
  'One step of a plugin module': [seconds(LIMITS.pluginStepMs)],
  'The gate': [seconds(constant('DEADLINE_MS')), `${unit('TimeoutStartSec')} s`, `${unit('MemoryMax')} MiB`],
  'The text that `--join` is given': [size(LIMITS.joinCommandBytes)],
  "An API server's answer": [size(LIMITS.fileBytes)],
  'A snapshot': [size(LIMITS.snapshotBytes)],
  'Replays while a snapshot is made; then it hides the rest': [LIMITS.snapshotTrials],
  "A report given to `summary`, or a host's answer over `ssh`": [size(constant('REPORT_BYTES'))],
  'A `--binary`': [size(constant('BINARY_BYTES'))],
  'An Ignition config given to `--merge`': [size(constant('MERGE_BYTES')), LIMITS.nesting],
  'A `master.ign` given to `--install-config`': [size(LIMITS.fileBytes), constant('MOST_MIRRORS')],
  'An `agent-config.yaml`': [constant('MOST_PLANNED_SERVERS')],
  '`diagnose`': [
    size(constant('LINE_BYTES')),
    size(INPUT_LIMITS.unpackedBytes),
    INPUT_LIMITS.files,
    INPUT_LIMITS.hosts,
    INPUT_LIMITS.nesting,
  ],
};

const page = read('docs/limits.md');
const rows = [...page.matchAll(/^\| (.+?) +\| (.+?) +\|$/gm)].map(([, what, limit]) => [what, figures(limit)]);
t.strictSame(
  Object.fromEntries(rows.filter(([, stated]) => stated.length > 0)),
  Object.fromEntries(Object.entries(ROWS).map(([what, values]) => [what, values.map(String)])),
  'each row with a figure states the value in the code',
);
t.same(
  [constant('TIMEOUT_MS', 'healthz'), constant('ANSWER_MS')],
  [constant('CONNECT_MS'), LIMITS.programMs],
  'limits that share a row are equal',
);

const prose = page.replace(/\s+/g, ' ');
for (const phrase of [
  `${constant('MOST_FINDINGS')} findings of one kind`,
  `${constant('MOST_IGNORED_LINES')} ignored unit lines`,
  `${constant('MOST_FILES', 'cni')} CNI configs`,
  `${constant('MOST_REGISTRIES')} \`hosts.toml\``,
  `${constant('MOST_QUESTIONS')} flags and ${constant('MOST_QUESTIONS')} gates`,
  `${constant('MOST_ASKED')} name servers`,
  `${constant('MOST_SEARCH_DOMAINS')} search domains`,
  `${constant('MOST_ADDRESSES', 'visit')} addresses of a name`,
  `more than ${constant('MOST_ROUNDS')} words`,
])
  t.ok(prose.includes(` ${phrase}`), phrase);
