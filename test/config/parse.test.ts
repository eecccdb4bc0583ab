import fc from 'fast-check';
import t from 'tap';
import { parse, stringify } from 'yaml';
import { parseConfig } from '../../src/config/parse.ts';
import { UsageError } from '../../src/model/errors.ts';
import { DEFAULT_SETTINGS } from '../../src/model/settings.ts';

const CLEAN = `mode: enforce
bin_dir: /opt/bin
api_server: api.example.test
skip: [swap]
warn_only:
  - ports
extra_programs: [helm]
extra_dns_names: [registry.example.test]
timeouts:
  check: 30s
  dns: 1
`;
const settingsOf = (text) => parseConfig('/c.yaml', text).settings;

t.has(settingsOf(CLEAN), {
  mode: 'enforce',
  binDir: '/opt/bin',
  apiServer: 'https://api.example.test:6443',
  skip: ['swap'],
  warnOnly: ['ports'],
  extraPrograms: ['helm'],
  extraDnsNames: ['registry.example.test'],
  timeouts: { check: 30_000, run: 30_000, dns: 1000 },
});

const saved = {
  CR: CLEAN.replaceAll('\n', '\r'),
  CRLF: CLEAN.replaceAll('\n', '\r\n'),
  'a byte order mark': `\uFEFF${CLEAN}`,
  'JSON with tabs': JSON.stringify(parse(CLEAN), undefined, '\t'),
  'quotes all over': stringify(parse(CLEAN), { defaultStringType: 'QUOTE_SINGLE' }),
  'document markers and comments': `---\n# site\n${CLEAN}...\n`,
  'no-break spaces': CLEAN.replaceAll(' ', '\u00a0'),
  'a capital in the mode': CLEAN.replace('enforce', 'Enforce'),
  'one name where a list belongs': CLEAN.replace('[swap]', 'swap'),
};
for (const [name, text] of Object.entries(saved)) t.strictSame(settingsOf(text), settingsOf(CLEAN), name);
for (const text of ['', '# nothing\n', 'skip:\ntimeouts:\n'])
  t.has(settingsOf(text), DEFAULT_SETTINGS, JSON.stringify(text));

const refused = {
  'mode: report\nskipp: [a]': '/c.yaml:2: unknown key "skipp"; did you mean "skip"?',
  'binDir: /x': '/c.yaml:1: unknown key "binDir"; did you mean "bin_dir"?',
  'timeouts:\n  chek: 1s': '/c.yaml:2: unknown key "chek"; did you mean "check"?',
  '\nmode: enforcing': '/c.yaml:2: mode must be report or enforce',
  'timeouts:\n  dns: soon': '/c.yaml:2: timeouts.dns must be a duration',
  'bin_dir: bin': '/c.yaml:1: bin_dir must be an absolute path',
  'skip:\n  - a\n  - {b: c}': '/c.yaml:3: skip.1 must be a check id',
  'mode: report\nmode: enforce': '/c.yaml:2: not valid YAML',
  '- mode': '/c.yaml:1: the file must be a map',
  'version: 2': 'may be for a newer release',
  [`skip: ${'['.repeat(5000)}`]: 'nested more than 64 levels',
};
for (const [text, message] of Object.entries(refused)) t.throws(() => settingsOf(text), { message }, message);

t.throws(() => parseConfig('/c.yaml', 'skip:\n  - swap\n  - prots').verifyIds(['swap', 'ports']), {
  message: '/c.yaml:3: unknown check "prots"; did you mean "ports"?',
});

t.test('any damage gives settings or a usage error', async (t) => {
  const edits = fc.sample(fc.tuple(fc.nat(CLEAN.length), fc.nat(5), fc.string({ maxLength: 4 })), {
    seed: 5,
    numRuns: 300,
  });
  const strays = edits.flatMap(([at, cut, text]) => {
    try {
      return settingsOf(CLEAN.slice(0, at) + text + CLEAN.slice(at + cut)).mode ? [] : ['no mode'];
    } catch (error) {
      return error instanceof UsageError ? [] : [error];
    }
  });
  t.same(strays, []);
});

t.test('a limit that is raised alone takes effect, and one that another cuts short is named', async (t) => {
  const parsed = (timeouts) => parseConfig('/c.yaml', `mode: report\ntimeouts: { ${timeouts} }`);
  t.match(parsed('run: 1m'), { settings: { timeouts: { check: 60_000, run: 60_000 } } });
  for (const fine of ['run: 1m', 'check: 1m', 'run: 5s', 'check: 10s, run: 15s, dns: 2s'])
    t.same(parsed(fine).warnings, [], fine);
  t.match(parsed('check: 30s, run: 15s'), {
    settings: { timeouts: { check: 30_000, run: 15_000 } },
    warnings: [/^\/c.yaml:2: timeouts.check is 30 s, but timeouts.run ends every check after 15 s/],
  });
  t.match(parsed('dns: 20s').warnings, [/timeouts.dns is 20 s, but timeouts.check/]);
});
