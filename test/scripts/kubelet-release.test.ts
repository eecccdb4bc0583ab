import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import t from 'tap';
import { stringify } from 'yaml';
import { withRows } from '../../scripts/kubelet-tables/changes.ts';
import { fieldChanges } from '../../scripts/kubelet-tables/published-fields.ts';
import { flagChanges } from '../../scripts/kubelet-tables/published-flags.ts';
import { gateChanges } from '../../scripts/kubelet-tables/published-gates.ts';
import { DEFAULT_EVICTION_HARD, FIELDS } from '../../src/facts/kubelet/tables/fields.ts';
import { FLAGS } from '../../src/facts/kubelet/tables/flags.ts';
import { GATES } from '../../src/facts/kubelet/tables/gates.ts';

const table = (rows) => new Map(Object.entries(rows));
const plain = ({ rows }) => JSON.parse(JSON.stringify(Object.fromEntries(rows)));
const stage = (version, preRelease, on, lockToDefault = false) => ({ default: on, lockToDefault, preRelease, version });
const list = (gates) => stringify(Object.entries(gates).map(([name, versionedSpecs]) => ({ name, versionedSpecs })));

t.test('gates arrive, flip, lock and go', async (t) => {
  const before = table({
    AllAlpha: {},
    Dropped: { since: '1.30' },
    Finished: { flips: ['1.20'], locked: '1.35' },
    Flips: { since: '1.36' },
    Locks: { flips: ['1.30'] },
    Stays: { since: '1.37' },
  });
  const text = list({
    Early: [stage('1.38', 'Alpha', false)],
    Flips: [stage('1.36', 'Alpha', false), stage('1.38', 'Beta', true)],
    Later: [stage('1.39', 'Alpha', false)],
    Locks: [stage('1.30', 'Beta', true), stage('1.38', 'GA', true, true)],
    Ready: [stage('1.38', 'Beta', true)],
    Stays: [stage('1.37', 'Alpha', false)],
  });
  const changes = gateChanges(before, text, '1.38');
  t.same(plain(changes), {
    Early: { since: '1.38' },
    Finished: { flips: ['1.20'], locked: '1.35', before: '1.38' },
    Flips: { since: '1.36', flips: ['1.38'] },
    Locks: { flips: ['1.30'], locked: '1.38' },
    Ready: { since: '1.38', backportable: true, flips: ['1.38'] },
  });
  t.match(changes.questions, [/^Dropped is not listed/]);
  t.equal(
    gateChanges(new Map([...before, ...changes.rows]), text, '1.38').rows.size,
    0,
    'a second run changes nothing',
  );
  t.throws(() => gateChanges(before, '<html>', '1.38'));
});

t.test('what real lists hold: an overlooked gate, two defaults, a pre-release, another project', async (t) => {
  const before = table({ Fresh: { since: '1.38' }, Split: { since: '1.38' }, Stays: { since: '1.37' } });
  const text = list({
    Overlooked: [stage('1.36', 'Alpha', false)],
    Retired: [stage('1.0', 'GA', false), stage('1.37', 'Deprecated', false)],
    Split: [stage('1.38', 'Beta', false), stage('1.38', 'Beta', true)],
    Stays: [stage('1.37', 'Alpha', false)],
  });
  const changes = gateChanges(before, text, '1.38');
  t.same(plain(changes), { Overlooked: { since: '1.36' }, Retired: { since: '1.37', backportable: true } });
  t.match(changes.questions, [/^Fresh .*pre-release/, /^Split has two defaults/]);
  t.throws(
    () => gateChanges(GATES, list({ Queueing: [stage('0.9', 'Beta', true)] }), '1.38'),
    /not that of Kubernetes/,
  );
});

t.test('a flag is ended only where hidden flags are listed too', async (t) => {
  const before = table({ config: { type: 'string' }, old: { type: 'bool' } });
  const help = '      --config string   A file.\n  -w, --wait duration   How long.\n      --quick           Hurry.\n';
  const added = { wait: { type: 'duration', since: '1.38' }, quick: { type: 'bool', since: '1.38' } };
  t.same(plain(flagChanges(before, help, '1.38')), added);
  t.same(plain(flagChanges(before, `${help}I0101 flags.go:64] FLAG: --config=""\n`, '1.38')), {
    ...added,
    old: { type: 'bool', before: '1.38' },
  });
});

t.test('fields are read from the Go types', async (t) => {
  const before = table({
    gone: { type: 'bool' },
    logging: { type: 'object' },
    'logging.format': { type: 'string' },
    port: { type: 'int32' },
  });
  const field = (type, name) => `\tX ${type} \`json:"${name},omitempty"\`\n`;
  const text = `type Mode string\n\ntype KubeletConfiguration struct {\n${field('logs.Config', 'logging')}${field('*int32', 'port')}${field('[]Step', 'steps')}}\n\ntype Step struct {\n${field('Mode', 'mode')}${field('*metav1.Duration', 'wait')}}\n`;
  const changes = fieldChanges(before, text, '1.38');
  t.same(plain(changes), {
    gone: { type: 'bool', before: '1.38' },
    steps: { type: '[]object', since: '1.38' },
    'steps[].mode': { type: 'string', since: '1.38' },
    'steps[].wait': { type: '*duration', since: '1.38' },
  });
  t.same(changes.questions, ['port has the type *int32, and its row says int32']);
});

for (const [name, rows] of Object.entries({ gates: GATES, flags: FLAGS, fields: FIELDS })) {
  t.test(`any rows can be written into the table of ${name}`, async (t) => {
    const source = readFileSync(new URL(`../../src/facts/kubelet/tables/${name}.ts`, import.meta.url), 'utf8');
    const names = fc.oneof(fc.constantFrom(...rows.keys()), fc.stringMatching(/^[a-zA-Z][a-z.-]{1,8}$/));
    const holds = (chosen) => {
      const changed = new Map(chosen.map((one) => [one, { ...rows.get(one), before: '1.99' }]));
      const text = withRows(source, changed);
      const body = text.slice(text.indexOf('>({\n') + 2, text.indexOf('\n});') + 2);
      t.same(
        new Function('DEFAULT_EVICTION_HARD', `return ${body}`)(DEFAULT_EVICTION_HARD),
        Object.fromEntries([...rows, ...changed]),
      );
    };
    fc.assert(fc.property(fc.uniqueArray(names, { maxLength: 30 }), holds), { seed: 1, numRuns: 10 });
  });
}
